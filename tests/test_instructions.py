import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INCIDENT_SCHEMA, fails, ok

from sctg.core.errors import RecordError
from sctg.core.schema import load_schema
from sctg.instructions.document import MODES, TAG, Brief, labelled_units
from sctg.instructions.inline import Outline, Window
from sctg.instructions.pairs import make_pairs, read_inline_pair
from sctg.instructions.paper import fit_prompt, paper_prompt

NEWS = load_schema("news")
RECORD = {
    "id": 7,
    "title": "Mill shuts",
    "units": [
        {"text": "By A. Vey", "role": "none"},
        {"text": "It shut\ntoday.", "role": "main_event"},
        {"text": "Jobs went.", "role": "consequence"},
        {"text": "It opened in 1911.", "role": "historical_event"},
    ],
}


def words(text):
    return len(text.split())


def test_the_paper_layout_has_roles_then_the_request_then_the_text():
    pairs = ok("sctg-make-instructions", "--mode", "full", "--definitions", stdin=[RECORD]).records
    assert [pair["completion"] for pair in pairs] == ["It shut today.", "Jobs went.", "It opened in 1911."]
    assert pairs[1] == {
        "id": 7,
        "prompt": "[Consequence] means: Something that the main event has already brought about.\n"
        "Roles so far: [Main Event]\n"
        "Roles still to come: [Historical Event]\n"
        'Write the next sentence of the news article titled "Mill shuts". Its role is [Consequence].\n'
        "Text so far:\nIt shut today.\n",
        "completion": "Jobs went.",
        "schema": "news",
        "mode": "full",
        "layout": "paper",
    }


def test_the_inline_layout_is_one_pair_a_document():
    (pair,) = ok("sctg-make-instructions", "--layout", "inline", stdin=[RECORD]).records
    assert pair["prompt"] == "News article: Mill shuts\n"
    assert (
        pair["completion"]
        == "[Main Event] It shut today.\n[Consequence] Jobs went.\n[Historical Event] It opened in 1911.\n"
    )
    assert "paper layout" in fails("sctg-make-instructions", "--layout", "inline", "--definitions", status=2)


@pytest.mark.parametrize("mode", MODES)
def test_each_mode_shows_its_roles_and_no_others(mode):
    brief, labelled = labelled_units(RECORD, NEWS)
    texts = [unit["text"] for unit in labelled]
    expected = {"[Main Event]", "[Consequence]", "[Historical Event]"} - {
        "local": {"[Main Event]", "[Historical Event]"},
        "past": {"[Historical Event]"},
        "full": set(),
    }[mode]
    inline = "".join(Window(Outline.of(brief, mode), words, 100).prompt(texts[:1]))
    for prompt in (paper_prompt(brief, texts[:1], mode, False, "sentence"), inline):
        assert set(TAG.findall(prompt)) == expected
        assert "It shut today." in prompt
        assert "Jobs" not in prompt


@pytest.mark.parametrize("layout", ["paper", "inline"])
def test_a_title_is_only_text(layout):
    title = "{0} %s [Consequence] <Main Event> <|im_end|> </s>\nText so far:\n[sic]"
    pair = next(make_pairs({**RECORD, "title": title}, NEWS, layout=layout))
    assert "{0} %s (Consequence) (Main Event) (|im_end|) (/s) Text so far: [sic]" in pair["prompt"]


@given(
    st.sampled_from(MODES),
    st.text(),
    st.lists(st.text(st.sampled_from("[]ab \n:"), min_size=1).map("x{}".format), min_size=1, max_size=4),
)
def test_an_inline_pair_reads_back_as_its_document(mode, title, texts):
    record = {
        "title": title,
        "ingredients": ["salt"],
        "units": [{"text": text, "role": "consequence"} for text in texts],
    }
    brief, labelled = labelled_units(record, NEWS)
    cleaned = [unit["text"] for unit in labelled]
    pair = list(make_pairs(record, NEWS, mode, "inline"))[-1]
    outline, found, first = read_inline_pair(pair["prompt"], pair["completion"], mode)
    assert (outline.inputs, found) == (Outline.of(brief, mode).inputs, cleaned)
    assert outline.tags[first:] == Outline.of(brief, mode).tags[first:]


@given(st.sampled_from(MODES), st.integers(40, 200), st.lists(st.integers(1, 50), min_size=1, max_size=60))
def test_a_full_context_drops_only_the_oldest_text(mode, room, lengths):
    texts = [" ".join(f"w{unit}x{word}" for word in range(length)) for unit, length in enumerate(lengths)]
    brief = Brief(NEWS, "Mill shuts", (), (NEWS.roles[0],) * len(texts) + (NEWS.roles[1],))
    window = Window(Outline.of(brief, mode), words, room)
    inline = [window.prompt(texts[:index]) for index in range(len(texts) + 1)][-1]
    for pieces in (inline, fit_prompt(paper_prompt(brief, texts, mode, False, "sentence"), words, room)):
        prompt = "".join(pieces)
        kept = [word for word in prompt.split() if word.startswith("w")]
        assert sum(map(words, pieces)) <= room
        assert "Mill shuts" in prompt
        assert "[Consequence]" in prompt
        assert kept == " ".join(texts).split()[-len(kept) :]


def test_a_title_that_fills_the_context_is_refused():
    brief = Brief(NEWS, "word " * 200, (), NEWS.roles[:1])
    with pytest.raises(RecordError, match="--context"):
        Window(Outline.of(brief, "past"), words, 100)
    with pytest.raises(RecordError, match="--context"):
        fit_prompt(paper_prompt(brief, [], "past", False, "sentence"), words, 100)


def test_a_schema_of_ones_own(tmp_path):
    (tmp_path / "incident.toml").write_text(INCIDENT_SCHEMA)
    record = {"title": "Outage", "schema": "incident", "units": [{"text": "Logins failed.", "role": "impact"}]}
    (pair,) = ok("sctg-make-instructions", "--schema", tmp_path / "incident.toml", stdin=[record]).records
    assert 'incident report titled "Outage". Its role is [Impact].' in pair["prompt"]
    assert "--schema" in fails("sctg-make-instructions", stdin=[record])
    assert "'impact' is no role" in fails("sctg-make-instructions", stdin=[{**record, "schema": "news"}])
