"""What every command does alike."""

import json
import os
import re
import select
import signal
import sys

import pytest
from support import CASES, ROOT, SCRIPTS, fails, jsonl, ok, read, run, start

from sctg import __version__
from sctg.cli.main import COMMANDS

HEAVY = {"torch", "transformers", "sklearn", "nltk", "numpy", "scipy", "matplotlib", "openai", "huggingface_hub"}
FILTERS = ("segment", "label", "plan", "order-facts", "make-instructions", "generate", "check", "review", "render")
GOOD = {"id": "a7", "title": "Mill shuts", "text": "It shut.", "units": [{"text": "It shut.", "role": "main_event"}]}
GOOD |= {"facts": [], "generated": {"text": "It shut.", "units": [{"text": "It shut."}], "model": "earlier"}}
NAMES = [*COMMANDS, "train labeler", "train generator", "train orderer", "train planner"]
LIGHT_RUNS = [f"{name} {flag}" for name in NAMES for flag in ("--help", "--version", "--nonsense")]
WATCH_IMPORTS = """
import json, sys, support
for line in sys.argv[1:]:
    result = support.run("sctg", *line.split())
    print(json.dumps({"line": line, **vars(result), "modules": [name for name in sys.modules if "." not in name]}))
"""


@pytest.fixture(scope="module")
def imported():
    """One fresh process runs each command line in turn, and notes what it has imported by then."""
    runs = ok(sys.executable, "-c", WATCH_IMPORTS, *LIGHT_RUNS, *FILTERS, "clean", cwd=ROOT / "tests").records
    return {one["line"]: one for one in runs}


@pytest.mark.parametrize("name", NAMES)
def test_help_version_and_a_wrong_flag_import_nothing_heavy(name, imported):
    for flag, status, shown in (("--help", 0, "Example:"), ("--version", 0, __version__), ("--nonsense", 2, "")):
        result = imported[f"{name} {flag}"]
        assert result["status"] == status
        assert shown in result["stdout"]
        assert "click" in result["modules"]
        assert not HEAVY.intersection(result["modules"])


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_entry_point_and_a_launcher(name, tmp_path):
    link = tmp_path / "elsewhere"
    link.symlink_to(ROOT / "bin" / f"sctg-{name}")
    assert os.access(SCRIPTS / f"sctg-{name}", os.X_OK)
    assert ok(f"sctg-{name}", "--version").stdout == ok("sctg", name, "--version").stdout
    assert f"Usage: sctg {name} " in ok(link, "--help", cwd=tmp_path).stdout


def test_a_launcher_gives_the_version_that_is_installed():
    assert ok("sctg-plan", "--version", process=True).stdout == ok(ROOT / "bin" / "sctg-plan", "--version").stdout


@pytest.mark.parametrize("name", [*FILTERS, "clean"])
def test_empty_input_gives_empty_output_and_loads_no_model(name, imported):
    assert (imported[name]["status"], imported[name]["stdout"]) == (0, "")
    assert "torch" not in imported[name]["modules"]


def test_train_and_score_refuse_empty_input(tmp_path):
    assert "empty" in fails("sctg-score")
    for kind in ("labeler", "generator", "orderer", "planner"):
        assert "empty" in fails("sctg-train", kind, "-o", tmp_path / kind)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", [*FILTERS, "score"])
def test_a_json_array_gets_one_message_even_when_skipping(name):
    compact = json.dumps(json.loads((CASES / "one-array.json").read_bytes())).encode()
    for data in ((CASES / "one-array.json").read_bytes(), compact):
        message = fails(f"sctg-{name}", "--on-error", "skip", stdin=data)
        assert message.startswith(f"sctg-{name}: this is a JSON array, not JSON Lines")
        assert "jq -c" in message


@pytest.mark.parametrize("name", [*FILTERS, "score"])
def test_a_missing_file_is_named(name):
    assert fails("sctg", name, "absent.jsonl") == f"sctg-{name}: absent.jsonl: No such file or directory\n"


def test_a_record_from_too_early_in_the_pipeline_names_the_missing_step():
    early = b"\n" * 11 + jsonl([{"id": "a7", "title": "Mill shuts", "text": "It shut."}])
    assert fails("sctg-label", stdin=early) == 'sctg-label: line 12 (id a7): no "units"; run sctg-segment first\n'
    unlabelled = [{"title": "Mill shuts", "units": [{"text": "It shut."}]}]
    for name in ("sctg-generate", "sctg-make-instructions"):
        assert "run sctg-label first" in fails(name, stdin=unlabelled)
    assert "run sctg-generate first" in fails("sctg-score", "--metric", "accuracy", stdin=unlabelled)


def test_a_file_saved_on_windows_gives_the_same_output():
    clean = ok("sctg-segment", CASES / "clean.jsonl")
    assert len(clean.records) == 2
    assert ok("sctg-segment", CASES / "saved-on-windows.jsonl").stdout == clean.stdout
    joined = b"\r\n".join([(CASES / "saved-on-windows.jsonl").read_bytes()] * 2)
    ascii_only = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    assert ok("sctg-segment", stdin=joined, env=ascii_only, process=True).stdout == 2 * clean.stdout


def test_a_bad_record_stops_the_run_after_those_before_it():
    result = run("sctg-segment", CASES / "bad-records.jsonl")
    assert (result.status, [record["id"] for record in result.records]) == (1, [2])
    assert re.fullmatch(r"sctg-segment: .*bad-records.jsonl: line 2: not valid JSON.*\n", result.stderr)


def test_skipping_names_each_bad_record_and_keeps_its_bytes(tmp_path):
    data = (CASES / "bad-records.jsonl").read_bytes()
    result = run("sctg-segment", "--on-error", "skip", "--rejects", tmp_path / "bad", stdin=data)
    assert (result.status, [record["id"] for record in result.records]) == (3, [2, 1])
    causes = ["not valid JSON", "not a JSON object", 'no "text"', '"text" is null', '"text" is a number', "not UTF-8"]
    rejects = read(tmp_path / "bad")
    for number, cause, message, reject in zip(range(2, 8), causes, result.stderr.splitlines(), rejects, strict=True):
        assert message.startswith(f"sctg-segment: line {number}")
        assert cause in message
        assert cause in reject["reason"]
        assert reject["raw"].encode("utf-8", "surrogateescape") == data.split(b"\n")[number - 1]


def test_an_endless_line_is_refused_without_being_read():
    assert "16 MB" in fails("sctg-render", "/dev/zero")


def test_skipping_goes_on_after_a_line_over_the_limit():
    result = run("sctg-render", "--on-error", "skip", stdin=jsonl([{"text": "x" * 2**24}, GOOD, {}]))
    assert result.status == 3
    assert "It shut." in result.stdout
    assert re.findall(r"line (\d)", result.stderr) == ["1", "3"]


def test_other_keys_can_hold_the_title_and_the_text():
    record = {"hed": "Mill shuts", "body": "It shut. It burned."}
    assert len(ok("sctg-segment", "--text-field", "body", stdin=[record]).records[0]["units"]) == 2
    shown = ok("sctg-render", "--title-field", "hed", "--text-field", "body", stdin=[record]).stdout
    assert shown == "Mill shuts\n\nIt shut. It burned.\n\n"


def test_output_never_replaces_the_input_or_empties_a_file_in_vain(tmp_path):
    path = tmp_path / "records.jsonl"
    path.write_bytes(jsonl([GOOD]))
    for flag in ("-o", "--rejects"):
        assert "also the input" in fails("sctg-render", path, flag, path, status=2)
    assert "also the input" in fails("bash", "-c", f"sctg-render -o {path} < {path}", status=2)
    assert "no labeler 'absent'" in fails("sctg-label", "--model", "absent", "-o", path, stdin=[GOOD])
    assert read(path) == [GOOD]
    assert ok("sctg-render", path, "-o", tmp_path / "out").stdout == ""
    assert "It shut." in (tmp_path / "out").read_text()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_one_line():
    assert "No space left" in fails("sctg-render", "-o", "/dev/full", stdin=[GOOD], process=True)
    assert "No space left" in fails("bash", "-c", "sctg-render > /dev/full", stdin=[GOOD])


def test_a_closed_pipe_is_silent():
    with start("sctg-make-instructions") as process:
        process.stdout.close()
        process.stdin.write(jsonl([GOOD] * 20))
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_an_interrupt_is_silent(request):
    # A shell's background job ignores SIGINT, and the command would inherit that.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    with start("sctg-plan") as process:
        process.stdin.write(jsonl([GOOD]))
        process.stdin.flush()
        assert b"Mill shuts" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


@pytest.mark.parametrize(
    ("name", "served"),
    [
        *((name, name in ("label", "generate")) for name in FILTERS),
        *(pytest.param(name, False, marks=pytest.mark.slow) for name in ("label", "generate")),
    ],
)
def test_one_line_into_an_open_pipe_gets_its_answer(name, served, server):
    flags = ["--endpoint", server.url, "--model", "mock", *["--candidates", "1"] * (name == "generate")]
    with start(f"sctg-{name}", *flags * served) as process:
        process.stdin.write(jsonl([GOOD]) + b'\n{"half a rec')
        process.stdin.flush()
        assert select.select([process.stdout], [], [], 400)[0]
        assert b"Mill shuts" in process.stdout.readline()
        process.kill()
