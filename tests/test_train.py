import json
import shutil
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file
from support import INCIDENT_SCHEMA, LABELLED, fails, ok, read, run, start

from sctg.api.generation_options import GenerationOptions, resolve_config
from sctg.core.errors import ModelError, TrainingError
from sctg.generation.corpus import CorpusReader
from sctg.generation.examples import ExampleMaker
from sctg.generation.training import PromptSettings, train_generator
from sctg.generation.writer import Writer
from sctg.instructions.document import MODES, labelled_units
from sctg.instructions.inline import Outline
from sctg.instructions.pairs import make_pairs
from sctg.labeling.corpus import read_labelled
from sctg.labeling.labeler import Labeler
from sctg.labeling.records import label
from sctg.labeling.training import HeadSettings, train_labeler
from sctg.runtime.backends.loading import load_backend
from sctg.runtime.catalog import find_folder
from sctg.runtime.folder import read_folder
from sctg.runtime.language_modelling import GeneratorTask
from sctg.runtime.networks import load_network
from sctg.runtime.tokens import Codec
from sctg.runtime.training_config import Schedule, Tuning
from sctg.runtime.workspace import Workspace

SHORT = {
    "title": "Mill shuts",
    "units": [{"text": "The mill shut.", "role": "main_event"}, {"text": "Forty jobs went.", "role": "consequence"}],
}
INCIDENTS = [
    {
        "units": [
            {"text": f"Users lost {thing}.", "role": "impact"},
            {"text": f"A bad deploy broke {thing}.", "role": "cause"},
        ][::step]
    }
    for thing in ("mail", "search", "login")
    for step in (1, -1)
]


def train_on(records, schema, folder, base, method="lora", steps=2, rate=1e-2, report=None, workspace=None, **prompts):
    reader = CorpusReader(schema)
    items = [reader.read(record) for record in records]
    schedule = Schedule(rate, steps=steps, batch_size=2, report_every=1 if report else 999, checkpoint_every=2)
    settings = PromptSettings(**{"layout": reader.layout, **prompts})
    place = Workspace(folder, **(workspace or {}))
    return train_generator(items, items, schema, place, base, Tuning(method), schedule, settings, "cpu", report)


def write_with(folder, schema):
    settings = resolve_config(GenerationOptions(temperature=0, max_tokens=12), folder, schema, can_rank=False)
    return next(Writer(load_backend(folder, settings), settings).generate([SHORT]))["generated"]


@pytest.mark.usefixtures("no_subnormals")
@pytest.mark.parametrize(
    ("base", "layout"),
    [("llama", "inline"), *(pytest.param(base, "paper", marks=pytest.mark.slow) for base in ("gpt2", "t5"))],
)
def test_a_fully_trained_generator_writes_what_it_learned(tiny, news, tmp_path, base, layout):
    pairs = list(make_pairs(SHORT, news, "past", layout))
    folder = train_on(pairs, news, tmp_path, tiny(base), "full", steps=80, rate=2e-2)
    assert (folder.layout, folder.modes) == (layout, ("past",))
    assert write_with(folder, news)["text"] == "The mill shut. Forty jobs went."
    assert {path.suffix for path in tmp_path.iterdir()} <= {".json", ".md", ".safetensors", ".jinja", ".txt"}
    with pytest.raises(ModelError, match="mode past, not full"):
        resolve_config(GenerationOptions(mode="full"), folder, news, can_rank=False)


@pytest.mark.parametrize("base", ["llama", "gpt2", "t5"])
def test_an_adapter_learns_and_can_be_trained_further(tiny, news, tmp_path, base):
    first, second = [], []
    train_on([SHORT], news, tmp_path / "a", tiny(base), steps=6, report=first.append)
    assert first[-1]["validation_loss"] < first[0]["validation_loss"]
    folder = train_on([SHORT], news, tmp_path / "b", str(tmp_path / "a"), steps=1, rate=1e-9, report=second.append)
    assert second[0]["validation_loss"] == pytest.approx(first[-1]["validation_loss"], abs=0.02)
    shutil.rmtree(tmp_path / "a")
    assert len(write_with(folder, news)["units"]) == 2


@pytest.mark.parametrize("layout", ["paper", "inline"])
@pytest.mark.parametrize("mode", MODES)
def test_pairs_and_records_teach_the_same(tiniest, news, tmp_path, mode, layout):
    from_records = train_on([SHORT], news, tmp_path / "a", tiniest, steps=1, rate=1e-9, layout=layout, modes=(mode,))
    from_pairs = train_on(make_pairs(SHORT, news, mode, layout), news, tmp_path / "b", tiniest, steps=1, rate=1e-9)
    assert from_records.training["validation_loss"] == pytest.approx(from_pairs.training["validation_loss"], abs=2e-4)


@pytest.mark.parametrize("base", ["llama", "gpt2"])
@pytest.mark.parametrize("context", [1024, 96])
def test_the_local_mask_equals_one_pair_a_unit(tiny, news, base, context):
    network, tokenizer = load_network(tiny(base), writes_text=True)
    brief, labelled = labelled_units(read(LABELLED)[0], news)
    texts = [unit["text"] for unit in labelled]
    makers = (ExampleMaker(Codec(network, tokenizer, context), 256, branching) for branching in (True, False))
    masked, apart = (list(maker.inline(Outline.of(brief, "local"), texts)) for maker in makers)
    assert len(masked) < len(apart) == len(texts)
    assert max(max(example.positions) for example in masked) < context
    task = GeneratorTask(network, torch.device("cpu"))
    with torch.no_grad():
        assert task.metrics(masked)["loss"] == pytest.approx(task.metrics(apart)["loss"], abs=2e-5)


def test_a_resumed_run_ends_where_an_unbroken_one_does(tiny, news, tmp_path):
    def interrupt(figures):
        if figures["step"] == 3:
            raise KeyboardInterrupt

    def go(name, records=(SHORT, {**SHORT, "title": "Other"}, {**SHORT, "title": "Third"}), **more):
        return train_on(records, news, tmp_path / name, tiny("gpt2"), steps=5, **more)

    go("whole")
    with pytest.raises(KeyboardInterrupt):
        go("broken", report=interrupt)
    with pytest.raises(TrainingError, match="--resume"):
        go("broken")
    with pytest.raises(TrainingError, match="other data"):
        go("broken", [SHORT], workspace={"resume": True})
    steps = []
    go("broken", workspace={"resume": True}, report=lambda figures: steps.append(figures["step"]))
    assert steps == [3, 4, 5]
    assert len({(tmp_path / name / "adapter_model.safetensors").read_bytes() for name in ("whole", "broken")}) == 1


def test_a_finished_model_lasts_until_its_replacement_is_done(tiniest, news, tmp_path):
    train_on([SHORT], news, tmp_path, tiniest)
    for flags in ([], ["--resume"]):
        assert "--overwrite" in fails("sctg-train", "generator", LABELLED, "-o", tmp_path, *flags)

    def interrupt(figures):
        if figures["step"] == 3:
            raise KeyboardInterrupt

    again = {"method": "full", "steps": 4}
    with pytest.raises(KeyboardInterrupt):
        train_on([SHORT], news, tmp_path, tiniest, **again, report=interrupt, workspace={"overwrite": True})
    assert len(write_with(find_folder(str(tmp_path)), news)["units"]) == 2
    assert train_on([SHORT], news, tmp_path, tiniest, **again, workspace={"resume": True}).tuning == "full"
    assert not list(tmp_path.glob("adapter*"))


def test_a_folder_of_other_files_is_never_written_to(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert "not empty" in fails("sctg-train", "labeler", LABELLED, "-o", tmp_path, "--overwrite")


@pytest.mark.slow
def test_the_command_resumes_after_a_kill_with_the_papers_settings(tiny, tmp_path):
    (tmp_path / "pairs").write_text(ok("sctg-make-instructions", "--definitions", LABELLED).stdout)
    (tmp_path / "held").write_text(ok("sctg-make-instructions", stdin=[SHORT]).stdout)
    command = ["sctg-train", "generator", tmp_path / "pairs", "--base", tiny("t5"), "-o", tmp_path / "model"]
    command += ["--tune", "full", "--learning-rate", "3e-5", "--schedule", "constant", "--weight-decay", "0.05"]
    command += ["--validation", tmp_path / "held", "--report-every", "2", "--checkpoint-every", "2", "--resume"]
    with start(*command, "--steps", "200000") as process:
        assert json.loads(process.stdout.readline())["step"] == 2
        process.kill()
    assert "unfinished training" in fails("sctg-generate", "--model", tmp_path / "model", LABELLED)
    reports = ok(*command, "--steps", "20").records
    assert reports[0]["step"] > 2
    assert reports[-1]["validation_loss"] > 0
    folder = read_folder(tmp_path / "model")
    assert (folder.settings["definitions"], folder.training["step"]) == (True, 20)
    assert folder.training["command"].startswith("sctg-train generator ")


@pytest.mark.slow
def test_two_processes_learn_what_one_learns(tiny, tmp_path):
    # Three examples a step, and one in the last of an epoch, so the shares are uneven and one is empty.
    flags = ["train", "generator", LABELLED, "--base", tiny("llama"), "--validation", LABELLED, "--batch-size", "3"]
    flags += ["--epochs", "2", "--learning-rate", "1e-2", "--precision", "fp32", "--device", "cpu"]
    (alone,) = ok("sctg", *flags, "-o", tmp_path / "one").records
    processes = run("torchrun", "--standalone", "--nproc-per-node", "2", "-m", "sctg", *flags, "-o", tmp_path / "two")
    assert processes.status == 0, processes.stderr
    (together,) = processes.records
    for key in ("tokens", "loss", "validation_loss"):
        assert together[key] == pytest.approx(alone[key], abs=2e-4)
    one, two = (load_file(tmp_path / name / "adapter_model.safetensors") for name in ("one", "two"))
    torch.testing.assert_close(one, two, atol=2e-3, rtol=0)


def test_several_processes_cannot_share_stdin(tmp_path):
    assert "stdin" in fails("sctg-train", "generator", "-o", tmp_path / "three", env={"WORLD_SIZE": "2"}, status=2)


@pytest.mark.parametrize(("method", "neighbours"), [("frozen", True), ("lora", True), ("full", False)])
def test_a_labeller_learns_its_examples(tiny, news, tmp_path, method, neighbours):
    documents = [read_labelled(record, news) for record in read(LABELLED)]
    schedule, head = Schedule(3e-3, steps=40, batch_size=32), HeadSettings(neighbours, readers=1, learning_rate=3e-3)
    folder = train_labeler(
        documents, documents, news, Workspace(tmp_path), tiny("bert"), Tuning(method), schedule, head
    )
    predicted = Labeler(folder).predict([(document.title, document.texts) for document in documents])
    hits = [
        found == role
        for roles, one in zip(predicted, documents, strict=True)
        for (found, _), role in zip(roles, one.roles, strict=True)
    ]
    assert sum(hits) / len(hits) == pytest.approx(folder.training["validation_accuracy"], abs=0.04)
    assert sum(hits) / len(hits) > 0.9
    if method == "lora":
        assert all(weight.any() for weight in load_file(tmp_path / "adapter_model.safetensors").values())


def test_a_labeller_carries_its_own_schema(tiny, tmp_path):
    (tmp_path / "incident.toml").write_text(INCIDENT_SCHEMA)
    flags = ["--schema", tmp_path / "incident.toml", "--base", tiny("bert"), "--epochs", "20"]
    ok("sctg-train", "labeler", *flags, "-o", tmp_path / "desk", stdin=INCIDENTS)
    (done,) = ok(
        "sctg-label", "--model", tmp_path / "desk", stdin=[{"units": [{"text": "A bad deploy broke maps."}]}]
    ).records
    assert (done["schema"], done["labeler"], done["units"][0]["role"]) == ("incident", "desk", "cause")


def test_a_damaged_or_newer_folder_is_one_line(tiny, tiniest, news, tmp_path):
    folder = train_on([SHORT], news, tmp_path, tiniest)
    with pytest.raises(ModelError, match="not a labeler"):
        Labeler(folder)
    with pytest.raises(ModelError, match="no such folder"):
        load_network(replace(folder, base=str(tmp_path / "gone")), writes_text=True)
    with pytest.raises(ModelError, match="cannot write text"):
        load_network(tiny("bert"), writes_text=True)
    (tmp_path / "adapter_model.safetensors").rename(tmp_path / "adapter_model.bin")
    with pytest.raises(ModelError, match=r"no adapter_model\.safetensors"):
        load_network(folder, writes_text=True)
    for content, message in (('{"format_version": 2}', "upgrade sctg"), ("{", "damaged")):
        (tmp_path / "sctg.json").write_text(content)
        assert message in fails("sctg-generate", "--model", tmp_path, LABELLED)


def test_a_cut_encoder_that_reads_windows_is_loaded_as_it_was_trained(tiny, tmp_path):
    flags = ["--base", tiny("bert"), "--window", "128", "--depth", "1", "--tune", "lora", "--readers", "1"]
    (report,) = ok("sctg-train", "labeler", LABELLED, "--validation", LABELLED, *flags, "-o", tmp_path).records
    folder = read_folder(tmp_path)
    assert load_network(folder, writes_text=False)[0].config.num_hidden_layers == 1
    relabelled = label(read(LABELLED), Labeler(folder, precision="fp32"), relabel=True)
    hits = [unit["role"] == unit["gold"] for record in relabelled for unit in record["units"]]
    assert sum(hits) / len(hits) == pytest.approx(report["validation_accuracy"], abs=0.04)
