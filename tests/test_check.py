import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import fails, ok, read, run

from sctg.checking.check import check, find_faults


def faults(source, draft):
    found = find_faults({"text": source, "generated": {"text": draft}}).unsupported
    return [(one["text"], one["kind"]) for one in found]


def drafted(text, **facts):
    return {"title": "Heron jug", "facts": facts, "generated": {"text": text}}


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("It cost 5,000,000.", "It cost 5 million."),
        ("It cost £5.2 million.", "The cost was £5,200,000."),
        ("It has 12 rooms.", "It has twelve rooms."),
        ("The mill shut. Workers left.", "In short:\n\n1. The mill shut.\n2. Workers left."),
        ("opened 2021-05-03", "It opened on 3 May 2021."),
        ("opened 2021-05-03", "It opened on May 3rd, 2021, and 2021 was wet."),
        ("Prices rose 4%.", "Prices rose 4 per cent."),
        ("The owner is Ada Okafor.", "Ms Okafor owns it. Okafor's mill shut."),
        ("The owner is Zoë O’Neill.", "It belongs to Zoë O'Neill."),
        ("The mill shut.", "Workers left. However, the mill stands. Many hope."),
        ('She said: "We tried everything we could."', "“We tried everything,” she said."),
    ],
)
def test_the_same_thing_in_other_words_passes(source, draft):
    assert faults(source, draft) == []


@pytest.mark.parametrize(
    ("source", "draft", "fault"),
    [
        ("It has 15 rooms.", "It has 150 rooms.", ("150", "number")),
        ("It has 15 rooms.", "It has 1.5 rooms.", ("1.5", "number")),
        ("It has 150 rooms.", "It has 15 rooms.", ("15", "number")),
        ("It has 15 rooms.", "It has sixteen rooms.", ("sixteen", "number")),
        ("It cost 5 million.", "It cost 5 billion.", ("5 billion", "number")),
        ("opened 2021-05-03", "It opened on 5 March 2021.", ("5 March 2021", "date")),
        ("It shut on Monday.", "It shut on Friday.", ("Friday", "date")),
        ("Ada Okafor met Tom Lind.", "They met Tom Okafor.", ("Tom Okafor", "name")),
        ("The mill shut.", "Tessick lost its mill.", ("Tessick", "name")),
        ('She said "we tried".', 'She said "we failed".', ("we failed", "quotation")),
    ],
)
def test_a_changed_or_new_thing_is_found(source, draft, fault):
    assert faults(source, draft) == [fault]


@given(st.integers(2, 10**9), st.integers(2, 10**9))
def test_a_number_passes_in_any_grouping_and_no_other_does(known, told):
    assert faults(f"They sold {known} jugs.", f"Sales were {known:,} jugs.") == []
    assert bool(faults(f"They sold {known} jugs.", f"Sales were {told:,} jugs.")) == (told != known)


@given(
    st.lists(st.sampled_from([*" .,\"“”'-/:£%\n", "3", "05", "2021", " May", " Ada", " million", "the "])).map("".join)
)
def test_a_text_supports_itself(text):
    assert faults(text, text) == []


def test_omitted_facts_and_units_are_given_by_index():
    record = drafted("Ms Kerrow made it. It is 15 kg.", maker="Ansa_Kerrow", height="15 cm", material="oak")
    generated = check(record)["generated"]
    assert [(one["unit"], one["kind"]) for one in generated["unsupported"]] == [(1, "number")]
    assert (generated["omitted"], record["generated"].keys()) == ([1, 2], {"text"})


def test_text_that_was_edited_after_its_units_is_checked_too():
    record = drafted("It is 16 cm high.", height="15 cm")
    record["generated"]["units"] = [{"text": "It is 15 cm high."}]
    assert len(find_faults(record).unsupported) == 1


def test_an_unlisted_ingredient_is_found():
    record = {"ingredients": ["2 leeks"], "generated": {"text": "Fry the leeks with bacon."}}
    assert find_faults(record).unsupported == [{"unit": 0, "text": "bacon", "kind": "ingredient"}]


def test_strict_holds_a_draft_back_and_goes_on(tmp_path):
    records = [drafted(f"It is {told} high.", height="15 cm") for told in ("150 cm", "15 cm", "rather")]
    assert [record["generated"]["omitted"] for record in ok("sctg-check", stdin=records).records] == [[0], [], [0]]
    result = run("sctg-check", "--strict", "--rejects", tmp_path / "held", stdin=records)
    assert (result.status, [one["generated"]["text"] for one in result.records]) == (4, ["It is 15 cm high."])
    assert [held["line"] for held in read(tmp_path / "held")] == [1, 3]
    assert "150" in result.stderr.splitlines()[0]
    ok("sctg-check", "--strict", stdin=records[1:2])


def test_bad_records_are_named():
    assert "sctg-generate" in fails("sctg-check", stdin=[{"text": "It shut."}])
    assert "500000" in fails("sctg-check", stdin=[{"text": "word " * 100_001, "generated": {"text": "It shut."}}])


def test_the_score_and_the_report_show_the_faults():
    records = [
        drafted("It is 15 cm high.", height="15 cm"),
        drafted("It is 99 cm <b>high</b>. It is old.", height="15 cm"),
    ]
    scores = {one["metric"]: one["value"] for one in ok("sctg-score", "--metric", "grounding", stdin=records).records}
    assert scores == pytest.approx(
        {"grounding": 0.5, "grounding/unsupported": 1 / 3, "grounding/omitted": 0.5}, abs=1e-3
    )
    page = ok("sctg-render", "--format", "html", stdin=list(map(check, records))).stdout
    assert ">99" in page.partition("<mark")[2].partition("</mark>")[0]
    assert "<b>high" not in page
