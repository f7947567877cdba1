"""sctg-check --entail: finding the evidence, judging a claim here or on a server, and training a checker."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mock_server import reply
from support import fails, ok

import sctg
from sctg.checking.retrieval import PREMISE_WORDS, SPARE_WORDS, SourceIndex
from sctg.english.realization.plain import describe
from sctg.english.sources import source_of

FILLER = "The weather stayed mild all over the county. " * 300
SOURCE = f"Orley mill shut in May.\r\n\r\n{FILLER}Ada Okafor bought the  kiln. She paid in <b>cash</b>. {FILLER}"
RECORD = {"text": SOURCE, "generated": {"text": "Okafor stole the kiln. It rained."}}


def premise(record, claim):
    return SourceIndex(source_of(record), describe).premise(claim)


def found(*flags, record=RECORD):
    (done,) = ok("sctg-check", "--entail", *flags, stdin=[record]).records
    return done["generated"]["unsupported"]


def test_a_premise_joins_passages_from_far_apart_in_a_long_source():
    text, evidence = premise(RECORD, "The mill shut, and she paid cash.")
    assert [one.text for one in evidence] == ["Orley mill shut in May.", "She paid in <b>cash</b>."]
    assert "Ada Okafor bought the kiln. She paid" in text


WORDS = st.sampled_from(["mill", "kiln.", "Pier", "ferry\n", "shut.\n\n", "1841", "Zoë", " "])


@given(st.lists(WORDS, max_size=600).map(" ".join), st.lists(WORDS, max_size=8).map(" ".join))
def test_a_premise_is_short_and_its_evidence_stands_at_its_offsets(source, claim):
    text, evidence = premise({"text": source}, claim)
    assert len(text.split()) <= PREMISE_WORDS + SPARE_WORDS
    for passage, place in evidence:
        assert source[place["start"] : place["end"]].split() == passage.split()
        assert passage in text


def test_a_fact_is_evidence_by_its_index():
    record = {"title": "Varn ewer", "facts": {"colour": None, "maker": "Teo Lind", "height": "15 cm"}}
    assert [one.place for one in premise(record, "Its height is 15 cm.").evidence] == [{"fact": 2}]


def test_the_threshold_decides_and_each_entry_has_confidence_and_evidence(tiny_nli):
    first, second = found("--model", tiny_nli, "--threshold", "0.5")
    assert (first["unit"], first["text"], first["kind"]) == (0, "Okafor stole the kiln.", "claim")
    assert first["confidence"] == pytest.approx(2 / 3, abs=0.05)
    assert [SOURCE[one["start"] : one["end"]] for one in first["evidence"]] == ["Ada Okafor bought the  kiln."]
    assert (second["unit"], second["evidence"]) == (1, [])
    assert found("--model", tiny_nli, "--threshold", "0.9") == []


def test_a_fault_that_the_rules_find_stays_and_gains_evidence(tiny_nli):
    record = {"text": "The kiln has 4 doors.", "generated": {"text": "The kiln has 5 doors."}}
    for threshold in ("0", "1"):
        (entry,) = found("--model", tiny_nli, "--threshold", threshold, record=record)
        assert (entry["text"], entry["evidence"][0]["text"]) == ("5", record["text"])


@pytest.mark.parametrize("form", ["text", "markdown", "html", "csv"])
def test_a_report_shows_the_evidence_with_the_claim(tiny_nli, form):
    record = {"text": "Ada Okafor paid in <b>cash</b>.", "generated": {"text": "Okafor paid by card."}}
    checked = list(sctg.check([record], entail=True, model=tiny_nli, threshold=0))
    shown = ok("sctg-render", "--format", form, stdin=checked).stdout
    if form == "csv":
        assert next(csv.DictReader(io.StringIO(shown)))["evidence"] == record["text"]
    else:
        assert "Ada Okafor paid in" in shown.partition("(confidence 0.")[2]
        assert form == "text" or "<b>cash" not in shown


@pytest.mark.parametrize(("answer", "units"), [("Yes.", []), ("**No**, it does not.", [0, 1]), ("Answer: no", [0, 1])])
def test_a_server_may_judge(server, answer, units):
    server.usual = reply(answer)
    assert [one["unit"] for one in found("--endpoint", server.url, "--model", "judge")] == units
    assert any("Ada Okafor bought the kiln." in seen.body["messages"][-1]["content"] for seen in server.seen)


def test_a_reply_that_is_no_answer_passes_nothing(server):
    server.usual = reply("Nobody knows.")
    message = fails("sctg-check", "--entail", "--endpoint", server.url, "--model", "judge", stdin=[RECORD])
    assert "neither yes nor no" in message


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--threshold 0.5", "needs --entail"),
        ("--entail --threshold 50", "--threshold"),
        ("--entail --endpoint http://127.0.0.1:9/v1", "needs --model"),
    ],
)
def test_wrong_flags_are_named(flags, message):
    assert message in fails("sctg-check", *flags.split(), stdin=[RECORD], status=2)


def test_a_tiny_checker_learns_its_drafts(tiny_nli, tmp_path):
    drafts = [
        {"text": "The mill shut.", "generated": {"text": f"The mill {verb}."}, "faithful": verb == "closed"}
        for verb in ("closed", "opened")
    ]
    options = {"base": tiny_nli, "tune": "full", "steps": 80, "learning_rate": 0.005, "precision": "fp32"}
    sctg.train_checker(drafts, output=tmp_path / "checker", **options)
    checked = sctg.check(drafts, entail=True, model=tmp_path / "checker")
    assert [len(one["generated"]["unsupported"]) for one in checked] == [0, 1]
    for records, message in ((drafts[:1], "some with false"), ([drafts[0] | {"faithful": "no"}], "true or false")):
        assert message in fails("sctg-train", "checker", "--base", tiny_nli, "-o", tmp_path / "other", stdin=records)


@pytest.mark.parametrize("length", [1, 7, 40])
def test_deberta_gives_the_same_from_the_near_positions_alone(length):
    import torch
    from transformers import AutoConfig, AutoModel

    from sctg.runtime.attention import use_near_positions

    sizes = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2, "vocab_size": 50}
    relative = {"relative_attention": True, "position_buckets": 16, "pos_att_type": ["c2p", "p2c"]}
    torch.manual_seed(0)
    network = AutoModel.from_config(AutoConfig.for_model("deberta-v2", initializer_range=1.0, **sizes, **relative))
    ids = torch.randint(1, 50, (2, length))
    whole = network.eval()(ids).last_hidden_state
    use_near_positions(network)
    torch.testing.assert_close(network(ids).last_hidden_state, whole, atol=1e-4, rtol=1e-4)


@pytest.mark.slow
def test_the_shipped_checker_finds_a_negation_a_swap_and_an_addition():
    source = "Orley beat Varn in the final. The council approved the plan."
    draft = """The plan was approved by the council. The council did not approve the plan.
        Orley lost the final to Varn. The council approved the plan because it was cheap."""
    entries = found(record={"text": source, "generated": {"text": draft}})
    assert [(one["unit"], one["kind"]) for one in entries] == [(1, "claim"), (2, "claim"), (3, "claim")]
