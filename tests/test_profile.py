import random

import pytest
from support import LABELLED, fails, jsonl, ok, read

import sctg

MAIN, CONTEXT, VIEW = "main_event", "current_context", "journalist_evaluation"


def document(*roles, **keys):
    return {"units": [{"text": "It shut.", "role": role} for role in roles], **keys}


def corpus(seed, views, size=40, **keys):
    draw = random.Random(seed)
    return [document(MAIN, *draw.choices([CONTEXT, VIEW], [1 - views, views], k=9), **keys) for _ in range(size)]


def by_metric(lines):
    return {line["metric"]: line for line in lines}


def test_shares_positions_and_transitions_leave_out_none():
    lines = by_metric(sctg.profile([document("none", MAIN, CONTEXT, "none", CONTEXT, VIEW), document(MAIN, VIEW)]))
    expected = {
        "length": 3,
        f"share/{MAIN}": 2 / 6,
        "share/consequence": 0,
        f"position/{CONTEXT}": 0.5,
        f"position/{VIEW}": (7 / 8 + 3 / 4) / 2,
        f"transition/{MAIN}/{VIEW}": 0.5,
        f"transition/{CONTEXT}/{CONTEXT}": 0.5,
    }
    assert {name: lines[name]["value"] for name in expected} == pytest.approx(expected, abs=1e-6)
    assert (lines[f"share/{MAIN}"]["low"], lines[f"share/{MAIN}"]["high"]) == (0.25, 0.5)
    assert not lines.keys() & {"position/consequence", f"transition/{VIEW}/{MAIN}", "divergence"}
    assert all(line["documents"] == 2 and "system" not in line for line in lines.values())


def test_corpora_that_differ_are_told_from_chance_and_the_roles_are_ranked():
    first, second = corpus(0, 0.2), corpus(1, 0.7)
    compared = [line for line in sctg.profile(first, second, system=["wire", "blog"]) if "baseline" in line]
    divergence, halves, *differences = compared
    assert (divergence["metric"], divergence["system"], divergence["baseline"]) == ("divergence", "blog", "wire")
    assert divergence["p"] < 0.002 and divergence["low"] > halves["high"]
    assert divergence["value"] == sctg.score(second, metric="divergence", reference=first)[0]["value"]
    largest = {line["metric"]: line["value"] for line in differences[:2]}
    assert largest == pytest.approx({f"difference/{VIEW}": 0.45, f"difference/{CONTEXT}": -0.45}, abs=0.07)


def test_p_is_about_uniform_for_corpora_from_one_source():
    values = [
        by_metric(sctg.profile(corpus(n, 0.5, 8), corpus(99 + n, 0.5, 20)))["divergence"]["p"] for n in range(1, 16)
    ]
    assert sum(p < 0.05 for p in values) <= 2 and 0.3 < sum(values) / len(values) < 0.7


def test_by_gives_what_files_do_and_compares_each_pair(tmp_path):
    parts = {
        "wire": corpus(0, 0.2, 6, desk="wire"),
        "2021": corpus(1, 0.7, 6, desk=2021),
        "$x": corpus(2, 0.5, 1, desk="$x"),
    }
    for name, records in parts.items():
        (tmp_path / name).write_bytes(jsonl(records))
    lines = ok("sctg-profile", *parts, "--plot", "roles.svg", cwd=tmp_path).records
    assert lines == sctg.profile([record for records in parts.values() for record in records], by="desk")
    pairs = [(line["baseline"], line["system"]) for line in lines if line["metric"] == "divergence"]
    assert pairs == [("wire", "2021"), ("wire", "$x"), ("2021", "$x")]
    assert "$x (1)" in (tmp_path / "roles.svg").read_text()
    for form in ("text", "html"):
        assert "2021 against wire" in "".join(sctg.render(lines, format=form))


def test_drafts_can_be_profiled_and_mixed_labellers_are_pointed_out(caplog):
    records = [document(MAIN) | {"generated": document(VIEW, labeler=name)} for name in "ab"]
    assert by_metric(sctg.profile(records[:1], records[1:], generated=True))[f"share/{VIEW}"]["value"] == 1
    assert "different labellers" in caplog.text


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "is empty"),
        ([document("none", desk="a")], "has no role"),
        ([document(MAIN)], 'line 1: no "desk" to group by'),
        ([document(MAIN, desk=["a"])], '"desk" is a list'),
        ([document(MAIN, desk=number) for number in range(21)], "over 20 corpora"),
        ([{"desk": "a", "units": [{"text": "It shut."}]}], "run sctg-label first"),
    ],
)
def test_bad_input_is_named(records, message):
    assert message in fails("sctg-profile", "--by", "desk", stdin=records)


def test_score_takes_the_units_of_a_record_with_no_draft():
    records = read(LABELLED)
    stories = [[unit for unit in record["units"] if unit["role"] != "none"] for record in records]
    drafts = [{"generated": {"units": units}} for units in stories]
    own, drafted = (by_metric(sctg.score(some, reference=records)) for some in (records, drafts))
    assert own.keys() == {"divergence", "repetition", "repetition/4grams", "novelty"}
    assert all(
        line["value"] == drafted[name]["value"] and "text:units" in line["signature"] for name, line in own.items()
    )
    assert "use sctg-profile" in fails("sctg-score", "--metric", "divergence", LABELLED)
    assert 'no "generated"' in fails("sctg-score", "--metric", "bleu", LABELLED)
