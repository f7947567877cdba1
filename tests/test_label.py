import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from labeling import calibration_error
from mock_server import completion
from support import INCIDENT_SCHEMA, LABELLED, RELEASED, fails, jsonl, read, run

from sctg.core.schema import load_schema
from sctg.labeling.asked import parse_role
from sctg.labeling.inputs import windows
from sctg.labeling.loading import ZERO_SHOT_LABELER, default_labeler, load_labeler
from sctg.labeling.records import label
from sctg.labeling.training import fit_temperature
from sctg.runtime.catalog import require_folder


@pytest.fixture(
    scope="module", params=[pytest.param(name, marks=pytest.mark.slow) for name in ("news-labeler", "news-ranker")]
)
def shipped(request):
    return load_labeler(require_folder(request.param, "labeler"), None)


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(str(RELEASED / "labeler"), id="tiny"),
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("news-labeler", "news-ranker")),
    ],
)
def labeler(request):
    return load_labeler(require_folder(request.param, "labeler"), None)


def test_the_shipped_labeller_mostly_agrees_with_the_examples(shipped):
    units = [unit for record in label(read(LABELLED), shipped, relabel=True) for unit in record["units"]]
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
    assert done["generated"]["labeler"] == labeler.name
    assert all(unit.keys() == {"text", "planned", "role", "confidence"} for unit in done["generated"]["units"])


def test_relabelling_twice_keeps_the_first_role(labeler):
    record = {"units": [{"text": "The mill shut on Monday.", "role": "anecdotal_event"}]}
    (done,) = label(label([record], labeler, relabel=True), labeler, relabel=True)
    assert done["units"][0]["gold"] == "anecdotal_event" != done["units"][0]["role"]


def test_the_ranker_prefers_the_sentence_that_has_the_role(shipped):
    follower = shipped.follow("Orley mill shuts")
    written, candidates = ["The Orley mill shut on Monday."], ["It was built in 1911.", "It will be sold next year."]
    past, future = (follower.fit(written, candidates, role) for role in ("historical_event", "future_consequences"))
    assert past[0] > past[1]
    assert future[1] > future[0]


def test_bad_records_inside_a_batch_are_named_in_order(tiny_defaults):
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
    assert default_labeler(load_schema(str(tmp_path / "news.toml"))) == ZERO_SHOT_LABELER
    for schema in ("recipe", tmp_path / "news.toml"):
        assert "trained for the schema news" in fails(
            "sctg-label", "--schema", schema, "--model", "news-labeler", LABELLED
        )


@pytest.mark.parametrize(
    ("reply", "role"),
    [
        ("**Main Event**.", "main_event"),
        ("future_consequences", "future_consequences"),
        ("The role is Future Consequences.\nIt is no Main Event.", "future_consequences"),
        ("Main Event or Previous Event", None),
        ("It is not a Consequence", None),
        ("", None),
    ],
)
def test_a_reply_is_one_role_or_none(news, reply, role):
    assert parse_role(reply, news) == role


def test_a_server_labels_from_the_definitions(server, tmp_path):
    (tmp_path / "incident.toml").write_text(INCIDENT_SCHEMA)
    server.usual = lambda body: completion(body, ["Impact" if "1 of 2" in str(body) else "Who knows?"])
    flags = ["--schema", tmp_path / "incident.toml", "--endpoint", server.url, "--model", "mock"]
    result = run("sctg-label", *flags, stdin=[{"units": [{"text": "Mail was down."}, {"text": "A disk filled."}]}])
    assert [(unit["role"], unit["confidence"]) for unit in result.records[0]["units"]] == [("impact", 1), ("none", 0)]
    assert "1 replies named no role" in result.stderr
    assert "What went wrong." in str(server.seen[0].body)


@given(st.lists(st.integers(1, 25), min_size=1, max_size=40))
def test_windows_fit_and_hold_each_unit_once_beside_the_title_and_the_lead(lengths):
    found, rows = list(windows(lengths, 100)), list(range(len(lengths)))
    assert all(window[:2] == rows[:2] and sum(lengths[row] for row in window) <= 100 for window in found)
    assert [row for window in found for row in window[2:]] == rows[2:]


def test_calibration_brings_confidence_to_accuracy():
    chances, labels = np.tile([0.9, 0.1], (200, 1)), np.array([0, 0, 0, 1] * 50)
    assert calibration_error(chances[:, 0], labels == 0) == pytest.approx(0.15)
    assert fit_temperature(chances, labels) == pytest.approx(2, abs=0.01)
