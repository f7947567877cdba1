import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INCIDENT_SCHEMA, LABELLED, ROOT, fails, jsonl, ok, read

import sctg
from sctg.english.cohesion import ties_to_previous
from sctg.labeling.anchoring import anchored
from sctg.labeling.moving import moved_order
from sctg.runtime.catalog import SHIPPED

ROLES = {
    "M": "main_event",
    "C": "current_context",
    "H": "historical_event",
    "E": "journalist_evaluation",
    "F": "future_consequences",
    "-": "none",
    "i": "impact",
    "c": "cause",
}


def story(letters, confidence=None, **changes):
    """`changes` are more keys for particular units, such as u3={"text": …}."""
    units = [{"text": f"Line {n} stands.", "role": ROLES[one], "paragraph": n} for n, one in enumerate(letters)]
    sure = {} if confidence is None else {"confidence": confidence}
    return {"title": "Mill shuts", "units": [unit | sure | changes.get(f"u{n}", {}) for n, unit in enumerate(units)]}


def found(record, **flags):
    (done,) = sctg.review([record], **flags)
    return [(one["kind"], one["role"], one["units"]) for one in done["findings"]]


def proposal(record):
    return next(sctg.review([record], reorder=True))["generated"]


def order_of(record):
    return [unit["source"] for unit in proposal(record)["units"]]


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        ("MCEHCEF", []),
        ("---MCEHCEF", []),
        ("HMCECEF", []),
        ("--", []),
        ("", []),
        ("MEEFEH", [("missing", "current_context", [])]),
        ("CEHCEF", [("missing", "main_event", [])]),
        ("-CEHCEMMF", [("late", "main_event", [6, 7])]),
        ("MCEEEE-EEEEF", [("run", "journalist_evaluation", [2, 3, 4, 5, 7, 8, 9, 10])]),
    ],
)
def test_the_shipped_norm_finds_each_kind_and_nothing_in_a_usual_story(letters, expected):
    assert found(story(letters)) == found(story(letters, 0.9)) == expected
    assert found(story(letters, 0.35)) == []


def test_a_finding_needs_the_labels_that_it_rests_on_to_be_sure():
    unsure = {"confidence": 0.3}
    assert found(story("CEHCEMF", 0.9, u5=unsure)) == []
    assert found(story("MEHCEMF", 0.9, u0=unsure)) == []
    assert found(story("MCEEEEEEEEF", 0.9, u5=unsure)) == []


def test_a_message_names_the_label_and_counts_sentences_from_one():
    (done,) = sctg.review([story("-CEHCEMF")])
    assert done["findings"][0]["message"].startswith('"Main Event" first comes in sentence 7, where')
    assert (done["norm"]["name"], done["norm"]["roles"][0], len(done["norm"]["roles"])) == (
        "news-planner",
        "main_event",
        7,
    )
    assert list(sctg.review([done])) == [done]


def test_a_desks_own_archive_or_planner_is_the_norm_for_any_schema(tmp_path):
    (schema := tmp_path / "incident.toml").write_text(INCIDENT_SCHEMA)
    archive = [story(letters) for letters in ("icc", "iicc", "icic", "icc", "iccc")]
    sctg.train_planner(archive, schema=schema, output=tmp_path / "planner")
    for flags in ({"schema": schema, "reference": archive}, {"planner": tmp_path / "planner"}):
        assert found(story("ccci"), **flags) == [("late", "impact", [3])]
        assert found(story("ii"), **flags) == [("missing", "cause", [])]
    assert found(story("CEHCEMF"), reference=[story("CEHCEMF")] * 5) == []
    with pytest.raises(sctg.SctgError, match="at least 5 documents with roles, and the reference has 4"):
        found(story("ic"), schema=schema, reference=archive[:4])
    assert "give --reference FILE" in fails("sctg-review", "--schema", schema, stdin=[story("ic")])


def test_a_planner_from_before_norms_still_plans_and_says_what_a_review_needs(tmp_path):
    old = shutil.copytree(SHIPPED / "news-planner", tmp_path / "old", ignore=shutil.ignore_patterns("norm.json"))
    assert next(sctg.plan([{"title": "Mill shuts"}], model=old))["plan"]
    assert "train it again" in fails("sctg-review", "--planner", old, stdin=[story("MC")])


def test_a_recipe_is_held_against_recipes():
    steps = [{"text": "Stir.", "role": "mixing"}] * 9
    assert ("missing", "cooking", []) in found({"ingredients": ["salt"], "units": steps})


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"units": [{"text": "It shut."}]}, "run sctg-label first"),
        ({"text": "It shut."}, "run sctg-segment first"),
        (story("MC", "high"), '"confidence" is a string'),
        (story("MC", 80), "not from 0 to 1"),
        (story("Mi"), "'impact' is no role"),
        (story("MC") | {"findings": "The pump failed."}, "would be lost"),
    ],
)
def test_a_bad_record_is_named(record, message):
    assert message in fails("sctg-review", stdin=[record])


def test_a_buried_lead_comes_first_with_its_paragraph_and_below_the_byline():
    record = story("-CEHEMCF", u6={"paragraph": 5})
    draft = proposal(record)
    assert order_of(record) == [0, 5, 6, 1, 2, 3, 4, 7]
    assert [unit["source"] for unit in draft["units"] if unit["moved"]] == [5, 6]
    assert draft["text"].startswith("Line 0 stands.\n\nLine 5 stands. Line 6 stands.\n\nLine 1")


def test_a_text_of_one_paragraph_moves_by_sentences_and_keeps_those_that_lean():
    record = story("CEHEMCEF", u5={"text": "But it will not reopen."}, u6={"text": "“We are sad,” said Ana Oke."})
    record["units"] = [unit | {"paragraph": 0} for unit in record["units"]]
    assert order_of(record) == [4, 5, 6, 0, 1, 2, 3, 7]
    assert order_of(story("CEHEMF", u4={"text": "On Monday she shut it."})) == [3, 4, 0, 1, 2, 5]


@pytest.mark.parametrize(
    ("texts", "tied"),
    [
        (['Oke said, "We shut.', "Nobody came.", 'Sales fell."', "Rain fell."], [1, 2]),
        (["Oke said: “We shut.", "Nobody came.", "“Sales fell.”", "Rain fell."], [1, 2]),
        (['The pipe is 12" wide.', "Rain fell.", 'Oke said "no".'], []),
        (["Oke said “never.", "Rain fell.", "Pell said “soon”."], []),
        (["Three mills shut:", "Orley was first.", "He left.", "However, rain fell.", "iPhones sold."], [1, 2, 3]),
        (["It shut.", "Andover flooded.", "There are two mills.", "Sales fell, she said."], [3]),
    ],
)
def test_which_sentences_lean_on_the_one_before(texts, tied):
    assert [number for number, is_tied in enumerate(ties_to_previous(texts)) if is_tied] == tied


def test_a_missing_role_is_a_gap_and_no_text():
    record = story("MEEFEH")
    draft = proposal(record)
    assert draft["gaps"] == [{"role": "current_context", "before": 1}]
    assert [unit["text"] for unit in draft["units"]] == [unit["text"] for unit in record["units"]]


OPENINGS = st.sampled_from(["Rain fell", "But rain fell", "“Rain fell", "Rain fell”", "He left"])


@given(st.lists(st.tuples(st.sampled_from("MCHEF-"), OPENINGS, st.booleans()), max_size=25))
def test_reordering_loses_no_word_and_splits_no_block(parts):
    units, paragraph = [], 0
    for number, (letter, text, breaks) in enumerate(parts):
        paragraph += breaks
        units.append({"text": f"{text} w{number}.", "role": ROLES[letter], "paragraph": paragraph})
    draft, texts = proposal({"units": units}), [unit["text"] for unit in units]
    order = [unit["source"] for unit in draft["units"]]
    assert sorted(order) == list(range(len(units)))
    assert draft["text"].split() == " ".join(texts[number] for number in order).split()
    has_paragraphs = len({unit["paragraph"] for unit in units if unit["role"] != "none"}) > 1
    for number, is_tied in enumerate(ties_to_previous(texts)):
        if is_tied or (number and has_paragraphs and not parts[number][2]):
            assert order.index(number) == order.index(number - 1) + 1


def test_a_proposal_does_not_replace_a_persons_draft_and_passes_the_strict_check():
    record = story("CEHCEMF")
    assert "would be lost" in fails("sctg-review", "--reorder", stdin=[record | {"generated": {"text": "Mine."}}])
    done = ok("sctg-review", "--reorder", stdin=[record]).records
    assert ok("sctg-check", "--strict", stdin=done).records[0]["generated"]["unsupported"] == []
    assert ok("sctg-review", "--reorder", stdin=done).records == done


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_findings_doubts_moves_and_gaps_are_shown(form):
    record = story("EHEFEM", 0.9, u1={"confidence": 0.4, "text": "<b>Old</b> mill."})
    shown = "".join(sctg.render(sctg.review([record], reorder=True), format=form))
    assert all(
        part in shown for part in ("first comes in sentence 6", "Nothing has the role", "doubtful", "moved", "Gap:")
    )
    assert "Machine-written" not in shown
    assert form == "text" or "<b>Old" not in shown


def test_the_strips_and_the_sheet_and_a_story_with_no_finding():
    shown = "".join(sctg.render(sctg.review([story("-MHHEFC")])))
    assert "This text  MHHJFU\nUsual      M" in shown and "U=Current Context" in shown
    assert "found nothing unusual" in "".join(sctg.render(sctg.review([story("MCEF")])))
    assert "first comes in sentence 6" in "".join(sctg.render(sctg.review([story("CEHCEMF")]), format="csv"))


@pytest.mark.usefixtures("tiny_defaults")
def test_labelling_again_drops_the_findings():
    (done,) = sctg.label(sctg.review(read(LABELLED)[:1]), relabel=True)
    assert not done.keys() & {"findings", "norm"}


def test_the_reference_is_not_overwritten(tmp_path):
    (archive := tmp_path / "archive.jsonl").write_bytes(jsonl([story("MC")] * 5))
    assert "also the input" in fails("sctg-review", "--reference", archive, "-o", archive, stdin=[story("M")], status=2)
    assert json.loads(archive.read_text().splitlines()[0]) == story("MC")


@pytest.mark.slow
def test_the_shipped_labeller_shows_a_buried_lead_and_a_lack_of_background():
    library, bridge = sctg.review(sctg.label(sctg.segment(read(ROOT / "examples" / "stories.jsonl"))), reorder=True)
    assert [(one["kind"], one["role"]) for one in library["findings"]] == [("late", "main_event")]
    assert library["generated"]["text"].startswith("Orley council voted on Tuesday night")
    assert [(one["kind"], one["role"]) for one in bridge["findings"]] == [("missing", "current_context")]


def test_an_anchor_favours_the_likeliest_unit_and_leaves_later_ones_alone():
    probs = np.array([[0.25, 0.75], [0.3, 0.7], [0.2, 0.8]], np.float32)
    assert anchored(probs, 0)[:, 0] == pytest.approx([0.1, 0.72, 0.2])
    assert "no role of the schema" in fails(
        "sctg-train", "labeler", LABELLED, "--anchor", "lead", "-o", "unmade", status=2
    )


@given(st.lists(st.sampled_from("MCE"), min_size=1, max_size=12), st.randoms(use_true_random=False))
def test_moving_units_for_training_loses_none(roles, draw):
    assert sorted(moved_order(roles, draw)) == list(range(len(roles)))
