import os
import pty
import subprocess

import pytest
from support import ENVIRONMENT, LABELLED, fails, jsonl, ok, run


def written(*pairs, **more):
    units = [{"text": "It shut.", "planned": planned, "role": role} for planned, role in pairs]
    return {"title": "Mill shuts", "generated": {"units": units, "labeler": "judge", "ranker": "picker", **more}}


HIT, MISS = ("main_event", "main_event"), ("consequence", "none")


def test_accuracy_pools_units_and_resamples_documents():
    lines = ok(
        "sctg-score", "--metric", "accuracy", stdin=[written(HIT), written(HIT, MISS, MISS, MISS), written()]
    ).records
    assert [(line["metric"], line["value"], line["documents"]) for line in lines] == [
        ("accuracy", 0.4, 2),
        ("accuracy/consequence", 0, 1),
        ("accuracy/main_event", 1, 2),
    ]
    assert (lines[0]["low"], lines[0]["high"]) == (0.25, 1)
    assert lines[0]["signature"].startswith("labeler:judge|ranker:picker|")


def test_the_interval_has_the_width_that_theory_gives():
    line = ok("sctg-score", stdin=[written(HIT), written(MISS)] * 200).records[0]
    assert (line["low"], line["high"]) == pytest.approx((0.5 - 0.049, 0.5 + 0.049), abs=0.008)


def test_several_files_are_several_systems(tmp_path):
    (tmp_path / "a").write_bytes(jsonl([written(HIT)]))
    (tmp_path / "b").write_bytes(jsonl([written(MISS)]))
    lines = ok("sctg-score", "a", "b", cwd=tmp_path).records
    assert {line["system"]: line["value"] for line in lines if line["metric"] == "accuracy"} == {"a": 1, "b": 0}


def test_a_labeller_that_scores_its_own_choices_gets_a_warning():
    result = run("sctg-score", stdin=[written(HIT, ranker="judge")])
    assert result.status == 0
    assert "judge both picked the candidates and labelled them" in result.stderr


def test_unlabelled_or_no_units_are_not_scored():
    assert "run sctg-label first" in fails("sctg-score", stdin=[written(("main_event", None))])
    assert "nothing to score" in fails("sctg-score", stdin=[written()])


def test_generated_text_is_always_marked_as_machine_written():
    record = {**written(HIT, MISS, text="It shut. It shut."), "text": "The source."}
    shown = ok("sctg-render", stdin=[record]).stdout
    assert shown.endswith("\n\nMain Event   It shut.\nConsequence  It shut. [reads as: none]\n\n")
    prose = ok("sctg-render", "--no-roles", stdin=[record]).stdout
    assert prose.endswith("\n\nIt shut. It shut.\n\n")
    assert all(text.startswith("Mill shuts\n[Machine-written.") for text in (shown, prose))
    assert ok("sctg-render", "--source", stdin=[record]).stdout == "Mill shuts\n\nThe source.\n\n"


def test_text_cannot_steer_the_terminal():
    record = {"title": "A\x1b]0;x\x07", "schema": "own", "units": [{"text": "B\x1b[2J\x9b\u202e\rC", "role": "r\x1b"}]}
    assert ok("sctg-render", stdin=[record]).stdout == "A]0;x\n\nr  B[2J C\n\n"


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_is_for_terminals(no_color, coloured):
    ours, theirs = pty.openpty()
    first = LABELLED.read_bytes().splitlines()[0]
    subprocess.run(["sctg-render"], input=first, stdout=theirs, env={**ENVIRONMENT, "NO_COLOR": no_color}, check=True)
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"Main Event" in shown
    assert (b"\x1b[31mMain Event" in shown and b"\x1b[32mConsequence" in shown) == coloured
