"""What was written for the last release, or by it, goes on working. See released/README.md."""

import inspect
import json
import re
import shutil
import sys
from importlib import import_module
from operator import attrgetter

import pytest
from support import RELEASED, Scripted, all_commands, ok, read, run

import sctg
from sctg.core.generation_config import DEFAULT_BATCH_SIZE
from sctg.moved import MOVED

COMMANDS = {" ".join(path): command for path, command in all_commands()}
EXAMPLE = (RELEASED / "example.txt").read_text()


@pytest.mark.parametrize("name", dict.fromkeys(flag["command"] for flag in read(RELEASED / "flags.jsonl")))
def test_each_flag_takes_what_it_took(name):
    options = {flag: option for option in COMMANDS[name].params for flag in option.opts + option.secondary_opts}
    for old in (flag for flag in read(RELEASED / "flags.jsonl") if flag["command"] == name):
        new = options[old["flag"]]
        assert (0 if new.is_flag else new.nargs, new.multiple) == (old["values"], "multiple" in old), old
        default = new.default if isinstance(new.default, int | float | str) and new.default is not False else None
        if (name, old["flag"]) == ("sctg generate", "--batch-size"):  # Only on CUDA is it sized to the memory.
            default = default or DEFAULT_BATCH_SIZE
        assert default == old.get("default"), old
        assert set(getattr(new.type, "choices", ())) >= set(old.get("choices", ())), old
        assert "range" not in old or [new.type.min, new.type.max, new.type.min_open] == old["range"], old


@pytest.mark.parametrize("old", read(RELEASED / "names.jsonl"), ids=lambda old: old["name"])
def test_each_name_is_at_its_old_path_with_its_old_parameters(old):
    found = attrgetter(old["name"])(import_module(old["module"]))
    if old["name"].endswith("Error"):
        assert found is getattr(sctg, old["name"])
        return
    parameters = list(inspect.signature(found).parameters.values())
    kept = parameters[: len(old["parameters"])]
    assert [one.name for one in kept if one.kind == one.POSITIONAL_OR_KEYWORD] == old["parameters"]
    assert all(one.default is not one.empty for one in parameters[old["required"] :])
    assert {one.name: one.default for one in kept if one.name in old["defaults"]} == old["defaults"]


def test_a_parameter_that_was_renamed_takes_its_old_keyword(news):
    from sctg.generation.grounded.author import GroundedAuthor
    from sctg.generation.grounded.draft import Manner
    from sctg.generation.settings import Wishes, settle, settle_grounded

    assert settle(wishes=Wishes(seed=7), model="any", schema=news, can_rank=False).seed == 7
    settings, manner = (
        settle_grounded(wishes=Wishes(seed=8), model="any", schema=news, chat=False),
        Manner(strict=False),
    )
    author = GroundedAuthor(backend=Scripted([""]), settings=settings, manner=manner)
    assert (isinstance(author, GroundedAuthor), author.settings.seed, author.options) == (True, 8, manner)


@pytest.mark.parametrize("module", MOVED)
def test_each_moved_module_imports(module):
    assert import_module(f"sctg.{module}").__spec__.name == f"sctg.{module}"


def test_the_old_example_runs(tiny_defaults, capsys):
    exec(EXAMPLE, {})
    assert capsys.readouterr().out.strip().endswith(".")


@pytest.mark.slow
def test_the_old_example_runs_with_the_shipped_models(capsys):
    exec(EXAMPLE, {})
    assert capsys.readouterr().out.strip()


def test_models_is_a_function_and_still_the_old_package():
    script = """
import sctg.models.catalog
from sctg.models import folder
import sctg
assert isinstance(sctg.models.catalog.require_folder("news-planner", "planner"), folder.ModelFolder)
print(len(sctg.models()))
"""
    assert ok(sys.executable, "-c", script).stdout == f"{len(sctg.models())}\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """An adapter names its base by a path, which is another one here."""
    copy = shutil.copytree(RELEASED, tmp_path_factory.mktemp("released"), dirs_exist_ok=True)
    description = copy / "adapter" / "sctg.json"
    description.write_text(json.dumps(json.loads(description.read_text()) | {"base": str(copy / "generator")}))
    return copy


def steady(text):
    """Leave out what is newer than the release, and the confidences, whose last digit depends on the CPU."""
    text = re.sub(r', "decoding": \{.*?\}|version:[\w.]+', "", text)
    text = re.sub(r'(?m)^\{"metric": "novelty["/].*\n', "", text)
    if '"fallback": true' in text:  # Only the values are promised of a fallback, and not the words around them.
        values = re.compile("Zoë O'Neill|bowl(?!'s)|£[\\d,.]*\\d|\\bB\\b")
        text = re.sub(r'"text": "[^"]*"', lambda told: str(sorted(set(values.findall(told[0])))), text)
    confidence = r'"confidence": ([\d.]+)'
    return re.sub(confidence, "", text), [float(figure) for figure in re.findall(confidence, text)]


@pytest.mark.parametrize("old", read(RELEASED / "runs.jsonl"), ids=lambda old: old["output"])
def test_old_files_and_models_give_the_output_that_they_gave(old, folder):
    result = run("sctg", *old["command"].split(), cwd=folder)
    assert result.status == 0, result.stderr
    text, confidences = steady((folder / old["output"]).read_text())
    assert steady(result.stdout) == (text, pytest.approx(confidences, abs=0.002))
