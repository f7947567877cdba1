import copy

import pytest
from support import INCIDENT_SCHEMA, LABELLED, fails, jsonl, read, run

from sctg.labeling.labeler import Labeler
from sctg.labeling.records import label
from sctg.models.catalog import require_folder


@pytest.fixture(scope="module")
def labeler():
    return Labeler(require_folder("news-labeler", "labeler"))


def test_the_shipped_labeller_mostly_agrees_with_the_examples(labeler):
    units = [unit for record in label(read(LABELLED), labeler, relabel=True) for unit in record["units"]]
    assert sum(unit["role"] == unit["gold"] for unit in units) / len(units) > 0.55
    assert all(1 / 9 <= unit["confidence"] <= 1 for unit in units)


def test_a_sentence_is_read_with_its_headline_and_its_neighbours(labeler):
    sentence, other = "The ferry terminal closed on Monday.", "Apple prices doubled."
    documents = [
        ("Ferry terminal closes", [sentence]),
        ("Apples cost more", [sentence]),
        ("Ferry terminal closes", [sentence, other]),
    ]
    assert len({round(roles[0][1], 3) for roles in labeler.predict(documents)}) == 3


def test_the_batch_does_not_change_a_label(labeler):
    together = [unit for record in label(read(LABELLED), labeler, relabel=True) for unit in record["units"]]
    alone = [unit for record in read(LABELLED) for unit in next(label([record], labeler, relabel=True))["units"]]
    assert [unit["role"] for unit in together] == [unit["role"] for unit in alone]
    assert [unit["confidence"] for unit in together] == pytest.approx([unit["confidence"] for unit in alone], abs=0.002)


def test_only_units_without_a_role_are_labelled(labeler):
    record = {
        "units": [{"text": "It shut.", "role": "anecdotal_event"}],
        "labeler": "earlier",
        "generated": {
            "units": [{"text": "", "planned": "main_event"}, {"text": "Half \ud83d " * 999, "planned": "main_event"}]
        },
    }
    before = copy.deepcopy(record)
    (done,) = label([record], labeler)
    assert record == before
    assert (done["units"], done["labeler"], done["schema"]) == (before["units"], "earlier", "news")
    assert done["generated"]["labeler"] == "news-labeler"
    assert all(unit.keys() == {"text", "planned", "role", "confidence"} for unit in done["generated"]["units"])


def test_relabelling_twice_keeps_the_first_role(labeler):
    record = {"units": [{"text": "The mill shut on Monday.", "role": "anecdotal_event"}]}
    (done,) = label(label([record], labeler, relabel=True), labeler, relabel=True)
    assert done["units"][0]["gold"] == "anecdotal_event" != done["units"][0]["role"]


def test_the_ranker_prefers_the_sentence_that_has_the_role(labeler):
    follower = labeler.follow("Orley mill shuts")
    written, candidates = ["The Orley mill shut on Monday."], ["It was built in 1911.", "It will be sold next year."]
    past, future = (follower.fit(written, candidates, role) for role in ("historical_event", "future_consequences"))
    assert past[0] > past[1]
    assert future[1] > future[0]


def test_bad_records_inside_a_batch_are_named_in_order():
    good = {"units": [{"text": "It shut."}]}
    lines = (
        jsonl([{"id": 1, **good}, {"id": 2}, {"id": 3, "units": []}])
        + b"oops\n"
        + jsonl([{"id": 5, "schema": "recipe", **good}, {"id": 6, **good}])
    )
    result = run("sctg-label", "--on-error", "skip", stdin=lines)
    assert (result.status, [record["id"] for record in result.records]) == (3, [1, 3, 6])
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == ["line 2 (id 2)", "line 4", "line 5 (id 5)"]


def test_a_shipped_model_is_never_used_for_another_schema(tmp_path):
    (tmp_path / "news.toml").write_text(INCIDENT_SCHEMA.replace('"incident"', '"news"'))
    for schema in ("recipe", tmp_path / "news.toml"):
        assert "no labeler ships" in fails("sctg-label", "--schema", schema, LABELLED)
        assert "trained for the schema news" in fails(
            "sctg-label", "--schema", schema, "--model", "news-labeler", LABELLED
        )
