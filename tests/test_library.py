"""One function a command."""

import copy
import csv
import gc
import inspect
import logging
import os
import random
import re
import shutil
import sys
import warnings
from itertools import count, islice
from keyword import iskeyword
from types import MappingProxyType
from typing import is_typeddict

import click
import numpy as np
import pytest
import torch
import transformers
from support import RELEASED, ROOT, all_commands, jsonl, ok, read, run

import sctg

pytestmark = pytest.mark.usefixtures("tiny_defaults")

COMMANDS = {path[1:]: command for path, command in all_commands() if not isinstance(command, click.Group)}
ARTICLES, LABELLED, DRAFTS, JUDGED, OBJECTS, ENTRIES = (
    read(RELEASED / f"{name}.jsonl") for name in ("articles", "labelled", "drafts", "judged", "objects", "entries")
)
GENERATOR, LABELER = RELEASED / "generator", RELEASED / "labeler"
STAGES = {
    "clean": (ARTICLES, {"off": ["length", "emoji"]}),
    "split": (ARTICLES, {"sample": 2, "seed": 3}),
    "segment": (ARTICLES, {"unit": "paragraph"}),
    "label": (DRAFTS, {"relabel": True}),
    "plan": (ARTICLES, {"length": 5, "seed": 2}),
    "order_facts": (OBJECTS, {"first": "price", "before": ["maker,kind"], "explain": True}),
    "make_instructions": (LABELLED, {"mode": "full", "layout": "inline"}),
    "generate": (LABELLED, {"mode": "past", "seed": 1, "temperature": 0.9}),
    "check": (ENTRIES, {"strict": True}),
    "annotate": (LABELLED, {"to": "doccano"}),
    "review": (LABELLED, {"reorder": True}),
    "profile": (LABELLED, {"by": "title", "bins": 4}),
    "score": (JUDGED, {"metric": ["accuracy", "bleu"], "seed": 1}),
    "render": (JUDGED, {"format": "markdown"}),
}
TRAINERS = {
    "train_labeler": (LABELLED, {"base": LABELER, "steps": 2, "readers": 1, "precision": "fp32"}),
    "train_generator": (LABELLED, {"base": GENERATOR, "steps": 2, "mode": ["past", "full"], "precision": "fp32"}),
    "train_planner": (LABELLED, {"validation": RELEASED / "train.jsonl"}),
    "train_orderer": (OBJECTS, {"method": "majority"}),
}


def function_name(path):
    name = "_".join(path).replace("-", "_")
    return name + "_" * iskeyword(name)


def command_line(name, options):
    line = ["sctg", *(name.split("_") if name in TRAINERS else [name.replace("_", "-")])]
    for key, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            line += [f"--{key.replace('_', '-')}", *([] if value is True else [value])]
    return line


def call(name, records=None):
    own, options = STAGES[name]
    return list(getattr(sctg, name)(own if records is None else records, **options))


def untouched():
    pytest.fail("a record was read")
    yield


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_the_keywords_are_the_flags_with_the_same_defaults(path):
    parameters = inspect.signature(getattr(sctg, function_name(path))).parameters.values()
    keywords = {one.name: one.default for one in parameters if one.kind == one.KEYWORD_ONLY}
    flags = {}
    for option in COMMANDS[path].params:
        if isinstance(option, click.Option) and option.name != "version":
            name = function_name([next(flag[2:] for flag in option.opts if flag.startswith("--"))])
            flags[name] = inspect.Parameter.empty if option.required else option.default
    assert flags == keywords
    assert function_name(path) in sctg.__all__


def test_every_function_is_tried():
    elsewhere = {"train_writer", "train_verifier", "train_checker", "train_style"}  # Each has a file of tests.
    assert {*STAGES, *TRAINERS, *elsewhere, "import_", "models"} == set(map(function_name, COMMANDS))


@pytest.mark.parametrize("name", STAGES)
def test_a_function_gives_what_its_command_writes_and_leaves_its_input_alone(name, tmp_path):
    records, options = STAGES[name]
    before = copy.deepcopy(records)
    sctg.write(call(name), tmp_path / "written")
    assert records == before
    assert list(getattr(sctg, name)(records, **options, output=tmp_path / "output")) == []
    result = run(*command_line(name, options), stdin=records)
    assert (result.status, bool(result.stdout)) == (0, True), result.stderr
    assert (tmp_path / "written").read_text() == (tmp_path / "output").read_text() == result.stdout


@pytest.mark.parametrize("name", TRAINERS)
def test_a_function_trains_what_its_command_trains(name, tmp_path):
    def steady(reports):
        return [{**report, "tokens_per_second": 0} for report in reports]

    def weights(folder):
        return {file.name: file.read_bytes() for file in folder.iterdir() if file.stem not in ("README", "sctg")}

    records, options = TRAINERS[name]
    before = copy.deepcopy(records)
    reports = getattr(sctg, name)(iter(records), output=tmp_path / "a", **options)
    assert steady(reports) == steady(ok(*command_line(name, options), "-o", tmp_path / "b", stdin=records).records)
    assert weights(tmp_path / "a") == weights(tmp_path / "b") != {}
    assert records == before


def test_import_and_models_give_what_their_commands_write():
    sheet = ROOT / "examples" / "catalogue.csv"
    written = ok("sctg-import", "--from", "csv", "--facts", sheet).records
    assert list(sctg.import_(sheet, from_="csv", facts=True)) == written != []
    assert sctg.models() == ok("sctg-models").records != []


def with_nulls(record):
    """A row of a table, such as a datasets.Dataset, has the keys of every other row, with None where it has none."""

    def filled(holder, keys):
        return dict.fromkeys(keys.split()) | holder

    row = filled(record, "headline ingredients schema units plan facts orders labeler generated scores ratings")
    if row["generated"]:
        row["generated"] = filled(row["generated"], "labeler guide ground skipped unsupported omitted")
    for holder in (row, row["generated"] or {}):
        if holder.get("units"):
            holder["units"] = [filled(unit, "role confidence gold facts fallback") for unit in holder["units"]]
    return row


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(inner) for key, inner in value.items() if inner is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("name", STAGES)
def test_any_iterable_of_mappings_will_do_and_none_is_an_absent_key(name):
    rows = (MappingProxyType(with_nulls(record)) for record in STAGES[name][0])
    assert without_nulls(call(name, rows)) == without_nulls(call(name))


RECIPE = {"title": "Soup", "ingredients": ["2 leeks"], "text": "Boil the leeks."}
ONLY_TEXT = {"title": "Mill shuts", "text": "The mill shut.", "generated": {"text": "The mill burned."}}


@pytest.mark.parametrize(
    ("name", "record", "nulls", "options"),
    [
        ("label", LABELLED[0], {}, {"relabel": True}),
        ("render", LABELLED[0], {}, {"format": "html"}),
        ("generate", OBJECTS[0], {}, {"model": GENERATOR, "max_tokens": 8}),
        ("check", ONLY_TEXT, {"units": None}, {}),
        ("score", RECIPE, {}, {"metric": "ingredients"}),
        *((name, ONLY_TEXT, {"units": None}, {}) for name in ("score", "render")),
    ],
)
def test_a_draft_or_its_units_may_be_none(name, record, nulls, options):
    row, function = with_nulls(record), getattr(sctg, name)
    row["generated"] = row["generated"] and row["generated"] | nulls
    assert without_nulls(list(function([row], **options))) == without_nulls(list(function([record], **options)))


@pytest.mark.parametrize("name", [name for name in STAGES if name not in ("profile", "score", "split")])
def test_a_stage_reads_nothing_until_asked_and_then_only_a_little(name):
    records, options = STAGES[name]
    options = options | {"clean": {"off": ["length", "duplicates"]}, "generate": {"batch_size": 2}}.get(name, {})
    taken = count()
    results = getattr(sctg, name)((records[0] for _ in taken), **options)
    assert next(taken) == 0
    assert len(list(islice(results, 2))) == 2
    assert next(taken) < 100


def test_a_bad_record_is_named_after_those_before_it_or_skipped(tmp_path):
    records = [ARTICLES[0], {"id": "a7"}, "It shut.", ARTICLES[1]]
    results = sctg.label(sctg.segment(records))
    assert next(results)["id"] == 0
    with pytest.raises(sctg.RecordError, match=r'record 2 \(id a7\): no "text"'):
        next(results)
    assert [one["id"] for one in sctg.segment(records, on_error="skip", rejects=tmp_path / "bad")] == [0, 1]
    assert [reject["line"] for reject in read(tmp_path / "bad")] == [2, 3]


def test_a_file_is_written_over_only_once_it_has_been_read(tmp_path):
    path = tmp_path / "articles.jsonl"
    sctg.write(map(MappingProxyType, ARTICLES), path)
    with pytest.raises(sctg.UsageError, match="also the input"):
        sctg.plan(sctg.label(sctg.segment(sctg.read(path))), output=path)
    with pytest.raises(sctg.RecordError):
        sctg.write(sctg.check(sctg.read(path)), path)
    assert path.read_bytes() == jsonl(ARTICLES)
    sctg.write(sctg.segment(sctg.read(path)), path)
    assert read(path) == read(RELEASED / "segmented.jsonl")


def test_importing_the_package_imports_nothing_slow():
    modules = ok(sys.executable, "-c", "import sys, sctg; print(*sys.modules)").stdout.split()
    assert "sctg.api.generate" in modules
    assert not {"torch", "transformers", "numpy", "nltk", "huggingface_hub", "click"}.intersection(modules)


def test_a_model_is_loaded_once_until_it_is_trained_again(tmp_path, weights_read):
    generator, labeler = (shutil.copytree(folder, tmp_path / folder.name) for folder in (GENERATOR, LABELER))
    for seed, mode in enumerate(("past", "full")):
        drafts = sctg.generate(LABELLED, model=generator, ranker=labeler, mode=mode, seed=seed)
        assert len(list(sctg.label(drafts, model=str(labeler)))) == len(LABELLED)
    assert weights_read == [str(generator), str(labeler)]
    for _ in range(2):
        sctg.score(DRAFTS, metric="perplexity", perplexity_model=generator)
    assert len(weights_read) == 3

    sctg.train_labeler(LABELLED, output=labeler, overwrite=True, **TRAINERS["train_labeler"][1])
    weights_read.clear()
    assert list(sctg.label(DRAFTS, model=labeler)) != JUDGED
    assert len(weights_read) == 1


@pytest.mark.parametrize("precision", ["int8", "fp32"])
def test_two_calls_can_take_turns_on_one_model(precision):
    # Plans of several lengths leave documents half written each time that a call yields.
    records = [{"id": n, "title": "Mill shuts", "plan": ["main_event", *["consequence"] * n]} for n in range(3)]

    def calls():
        options = {"temperature": 1.5, "candidates": 1, "max_tokens": 12, "precision": precision}
        return [sctg.generate(records, seed=seed, mode=mode, **options) for seed, mode in enumerate(("past", "local"))]

    in_turns = [list(drafts) for drafts in zip(*zip(*calls(), strict=True), strict=True)]
    assert in_turns == list(map(list, calls()))


def global_settings():
    root, own = logging.getLogger(), logging.getLogger("sctg")
    return {
        "random": (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()),
        "torch": (torch.is_grad_enabled(), torch.get_num_threads(), torch.get_default_dtype()),
        "transformers": (transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()),
        "logging": (root.level, list(root.handlers), own.level, list(own.handlers)),
        "process": (dict(os.environ), os.getcwd(), gc.get_threshold(), csv.field_size_limit(), np.geterr()),
        "warnings": list(warnings.filters),
    }


def test_nothing_is_printed_and_no_setting_changes(tmp_path, capfd, recwarn):
    def use_everything(place):
        generator, labeler = (shutil.copytree(folder, place / folder.name) for folder in (GENERATOR, LABELER))
        yield from sctg.label(sctg.generate(LABELLED, model=generator, ranker=labeler), model=labeler)
        yield from (call(name) for name in STAGES)
        yield from (getattr(sctg, name)(own, output=place / name, **more) for name, (own, more) in TRAINERS.items())
        yield from sctg.clean([{}, *ARTICLES], stats=True, on_error="skip")
        yield sctg.score(JUDGED, human=True, model=labeler)

    # Some libraries change a setting when they are first imported, which is not our doing.
    list(use_everything(tmp_path / "first"))
    before = global_settings()
    for _ in use_everything(tmp_path / "second"):
        assert global_settings() == before
    assert capfd.readouterr() == ("", "")
    assert [str(one.message) for one in recwarn if not issubclass(one.category, DeprecationWarning)] == []


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("segment", {"units": "sentence"}, "unexpected keyword"),
        ("segment", {"unit": "word"}, "'sentence' or 'paragraph'"),
        ("segment", {"overwrite": "no"}, "True or False"),
        ("segment", {"rejects": "absent/bad.jsonl"}, "No such file"),
        ("segment", {"output": "absent/out.jsonl"}, "No such file"),
        ("segment", {"output": "."}, "Is a directory"),
        ("clean", {"off": "lenght"}, "'length'"),
        ("clean", {"min_words": 9, "max_words": 3}, "above"),
        ("split", {}, "either"),
        ("split", {"into": "parts", "shares": [1, 2]}, "three shares"),
        ("label", {"model": "absent"}, "no labeler"),
        ("label", {"model": "/absent/model"}, "cannot load"),
        ("label", {"model": "news-generator"}, "not a labeler"),
        ("label", {"model": "news-labeler", "schema": "recipe"}, "trained for the schema"),
        ("label", {"model": "rules", "schema": "news"}, "no rules"),
        ("label", {"schema": "absent.toml"}, "absent.toml"),
        ("label", {"batch_size": 0}, "from 1"),
        ("label", {"shard": "3/2"}, "K/N"),
        ("label", {"resume": True}, "needs -o"),
        ("label", {"device": "cuda", "precision": "int8"}, "--device cpu"),
        ("plan", {"template": "ode"}, "no template"),
        ("plan", {"length": 2.5}, "whole number"),
        ("order_facts", {"first": "kind", "last": "kind"}, "contradict"),
        ("order_facts", {"model": LABELER}, "not an orderer"),
        ("make_instructions", {"layout": "inline", "definitions": True}, "paper layout"),
        ("generate", {"mode": "future"}, "'past'"),
        ("generate", {"mode": "none"}, "trained for the mode"),
        ("generate", {"model": RELEASED / "adapter", "mode": "full"}, "trained for the mode"),
        ("generate", {"layout": "paper"}, "inline layout"),
        ("generate", {"candidates": 3, "temperature": 0}, "needs sampling"),
        ("generate", {"plan": ["main_event", "lede"]}, "'lede' is no role"),
        ("generate", {"temperature": float("nan")}, "finite"),
        ("generate", {"seed": True}, "whole number"),
        ("generate", {"model": "/absent/model"}, "cannot load"),
        ("generate", {"ranker": "absent"}, "no labeler"),
        ("generate", {"ranker": "rules", "schema": "news"}, "no rules"),
        ("generate", {"planner": LABELER}, "not a planner"),
        ("generate", {"templates": "absent.toml"}, "absent.toml"),
        ("generate", {"endpoint": "localhost:8000"}, "such as http://"),
        ("check", {"model": LABELER}, "needs --entail"),
        ("check", {"entail": True, "model": "/absent/model"}, "cannot load"),
        ("score", {"metric": "blue"}, "'bleu'"),
        ("score", {"metric": "fluency"}, "--rater"),
        ("score", {"metric": "fluency", "rater": "/absent/model"}, "cannot load"),
        ("score", {"metric": "perplexity", "perplexity_model": "/absent/model"}, "cannot load"),
        ("score", {"reference": "absent.jsonl"}, "absent.jsonl"),
        ("score", {"reference": ARTICLES[0]}, "iterable of dictionaries"),
        ("score", {"ratings": "absent.csv"}, "absent.csv"),
        ("score", {"rating_sheet": RELEASED / "README.md"}, "may hold ratings"),
        ("score", {"schema": "absent"}, "absent"),
        ("score", {"human": True, "model": "absent"}, "no labeler"),
        ("render", {"plot": "roles.doc"}, "must end in"),
        ("train_planner", {}, "output"),
        ("train_planner", {"output": LABELER}, "finished model"),
        *((name, {"output": "new", "validation": "absent.jsonl"}, "absent.jsonl") for name in TRAINERS),
        ("train_labeler", {"output": "new", "base": "/absent/model"}, "cannot load"),
        ("train_generator", {"output": "new", "base": GENERATOR, "schema": "absent"}, "absent"),
    ],
)
def test_a_wrong_argument_is_refused_at_the_call(name, options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(sctg.SctgError, match=cause):
        getattr(sctg, name)(untouched(), **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", STAGES)
@pytest.mark.parametrize("records", ["articles.jsonl", ARTICLES[0], None])
def test_what_is_no_iterable_of_records_is_refused_at_the_call(name, records):
    with pytest.raises(sctg.SctgError, match="iterable of dictionaries"):
        getattr(sctg, name)(records, **STAGES[name][1])


@pytest.mark.parametrize(("file", "cause"), [("/absent", "No such file"), (ROOT, "directory"), (ARTICLES, "names of")])
def test_what_is_no_file_is_refused_at_the_call(file, cause):
    with pytest.raises(sctg.SctgError, match=cause):
        sctg.read(file)
    with pytest.raises(sctg.SctgError, match=cause):
        sctg.import_(file, from_="csv")


def test_a_whole_pipeline_is_four_lines():
    articles = sctg.label(sctg.segment(sctg.read(RELEASED / "articles.jsonl")))
    drafts = sctg.label(sctg.generate(articles, mode="past", seed=1))
    lines = sctg.score(drafts, metric="accuracy")
    assert isinstance(lines, list)
    assert (lines[0]["metric"], lines[0]["value"], lines[0]["documents"]) == ("accuracy", 1, 3)
    assert lines[0]["signature"].startswith("labeler:news-labeler|ranker:news-ranker|")


def test_the_typed_dicts_have_every_documented_key():
    page = (ROOT / "docs" / "record.md").read_text().partition("## Other lines")[0]
    kinds = {"": sctg.Record, "units": sctg.Unit, "facts": sctg.Fact, "generated": sctg.Generated}
    named = {owner: set() for owner in kinds}
    for cell, about in re.findall(r"^\| (`.*?) \| (.*)", page, re.MULTILINE):
        for path in re.findall(r"`(.*?)`", cell):
            *owners, key = path.replace("[]", "").split(".")
            named[owners[-1] if owners else ""].add(key)
            if key in kinds and (inner := re.search(r"`\{(.*?)\}`", about)):
                named[key].update(inner[1].split(", "))
    for owner, kind in kinds.items():
        assert is_typeddict(kind)
        assert named[owner] and named[owner] <= kind.__annotations__.keys()
    assert [kind.__required_keys__ for kind in kinds.values()] == [set(), {"text"}, {"type", "value"}, set()]
