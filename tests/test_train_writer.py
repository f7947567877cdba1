"""Training a fact writer and a verifier, and the constraint under which a local model writes."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mock_server import completion
from support import fails, ok

import sctg
from sctg.core.records import DEFAULT_FIELDS
from sctg.english.realization.subjects import Discourse, with_subjects
from sctg.english.statements import Statement, statements_of
from sctg.writing.alignment import read_aligned
from sctg.writing.constraints import choice_of_end, constraint_for
from sctg.writing.corruption import Corrupter, right_and_wrong

FACTS = {"maker": "Acme Co. Ltd", "has_lid": "N", "height_cm": 31.5, "uses": ["Wine", "oil"]}
TEXT = "Varn ewer is 31.5 cm high and was made by Acme Co. Ltd in Orley. It is for wine and oil, and has no lid."
RECORD = {"title": "Varn ewer", "facts": FACTS, "text": TEXT.replace(" in Orley", "")}
STATEMENTS = with_subjects(statements_of(RECORD), "Varn ewer")


def test_each_fact_goes_to_the_sentence_that_tells_it():
    ((sentences, is_sound, _),) = read_aligned(RECORD | {"references": [TEXT]}, DEFAULT_FIELDS)
    assert [[fact.index for fact in facts] for _, facts in sentences] == [[0, 2], [1, 3]]
    assert is_sound == [False, True]


def test_a_sentence_that_the_editor_changed_is_a_wrong_one_for_the_verifier():
    kept = {"text": "It is for wine and oil, and has no lid.", "facts": [1, 3]}
    changed = {"text": "Varn ewer made Acme Co. Ltd and is 31.5 cm high.", "facts": [0, 2]}
    pairs = right_and_wrong(read_aligned(RECORD | {"generated": {"units": [changed, kept]}}, DEFAULT_FIELDS), seed=0)
    assert pairs[-1] == ("Varn ewer | maker: Acme Co. Ltd; height cm: 31.5.", changed["text"], False)
    assert ("Varn ewer | has lid: no; uses: Wine and oil.", kept["text"], False) not in pairs


def allows_each_prefix(allows, text):
    """As in a model's tokens, a word in lower case comes whole."""
    return all(allows(text[: piece.end()]) for piece in re.finditer("(?s)[a-z]+|.", text))


@pytest.mark.parametrize(
    ("text", "is_allowed"),
    [
        ("3: Varn ewer, by Acme Co. Ltd, is 31.5 cm high and has no lid.\n", True),
        ("1: The Varn ewer was made by Acme Co. Ltd.\n", True),
        ("3: Varn ewer, by Acme Co. Ltd, is 31.5 cm high.\n", False),
        ("1: It was made by Acme Co. Ltd.\n", False),
        ("1: Varn ewer was made by Acme Corp", False),
        ("1: Varn ewer was made in 1", False),
        ("3: Varn ewer is 31.5 inches", False),
        ("3: Varn ewer is 31.6", False),
        ("5: ", False),
    ],
)
def test_the_constraint_allows_only_the_exact_values_and_all_of_them(text, is_allowed):
    assert allows_each_prefix(choice_of_end(STATEMENTS, 0, 4, Discourse("Varn ewer")), text) == is_allowed


@settings(max_examples=200)
@given(st.text(st.characters(categories=("L", "N", "P", "S")), min_size=1, max_size=12))
def test_any_value_can_be_copied(value):
    allows = constraint_for([Statement(0, "code", value)], Discourse(""))
    assert allows_each_prefix(allows, f" The code is {value} here.\n")


@pytest.mark.parametrize(
    ("text", "is_allowed"),
    [
        (' The talks are off "for good", aide said.\n', True),
        (' The talks are off "for the good"', False),
        (" The talks may", False),
        (" The talks are off.\n", False),
    ],
)
def test_a_local_model_only_fills_a_note_out(text, is_allowed):
    note = Statement(0, "note", "", text='talks off "for good", aide said')
    assert allows_each_prefix(constraint_for([note], Discourse("")), text) == is_allowed


def test_a_corrupted_sentence_differs_from_the_right_one():
    (aligned,) = read_aligned(RECORD, DEFAULT_FIELDS)
    corrupter = Corrupter(aligned.sentences, seed=0)
    judged = [pair for sentence in aligned.sentences * 30 for pair in corrupter.corrupt(sentence)]
    assert len({repr(one) for one, is_right in judged if not is_right}) > 5
    assert not any(one in aligned.sentences for one, _ in judged)


def test_a_tiny_writer_learns_its_text_and_keeps_the_guarantee_on_others(tiny, tmp_path, no_subnormals):
    options = {"tune": "full", "steps": 80, "learning_rate": 0.01, "precision": "fp32"}
    reports = sctg.train_writer([RECORD], output=tmp_path / "writer", base=tiny("llama"), **options)
    assert reports[0] == {"records": 1, "texts": 1, "sentences": 2, "sound": 2}
    known = {"title": "Varn ewer", "facts": {kind: FACTS[kind] for kind in ("maker", "height_cm", "has_lid", "uses")}}
    new = {"title": "Orley jug", "facts": {"price": "£1,250.50"}}
    drafts = sctg.generate([known, new], model=tmp_path / "writer", verifier="rules")
    first, second = (one["generated"] for one in sctg.check(drafts, strict=True))
    assert (first["text"], first["model"]) == (RECORD["text"], "writer")
    assert "£1,250.50" in second["text"]
    assert "writes only from facts" in fails("sctg-generate", "--model", tmp_path / "writer", stdin=[{"title": "A"}])


def test_a_tiny_verifier_trains_and_vets(tiny_nli, tmp_path, server):
    options = {"base": tiny_nli, "steps": 2, "validation": [RECORD]}
    *_, report = sctg.train_verifier([RECORD], output=tmp_path / "verifier", **options)
    assert {"validation_right_passed", "validation_wrong_refused"} <= report.keys()
    assert json.loads((tmp_path / "verifier" / "sctg.json").read_text())["kind"] == "verifier"

    # It has hardly learned, so it gives each of its three classes a third, and is convinced of nothing.
    server.usual = lambda body: completion(body, ["Orley jug costs £5."])
    for verifier, is_refused in ((tmp_path / "verifier", True), ("rules", False)):
        (done,) = ok(
            *server.generate, "--verifier", verifier, stdin=[{"title": "Orley jug", "facts": {"price": "£5"}}]
        ).records
        assert done["generated"]["units"][0]["fallback"] == is_refused


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"facts": FACTS}, 'no "references" and no "text"'),
        ({"text": TEXT}, 'no "facts"'),
        ({"facts": {"height": 31.5}, "text": "It is about 30 high."}, "no sentence of the texts has the exact values"),
    ],
)
def test_records_that_teach_nothing_are_named(tiniest, tmp_path, record, message):
    assert message in fails("sctg-train", "writer", "--base", tiniest, "-o", tmp_path / "writer", stdin=[record])
