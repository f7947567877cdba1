import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CASES, ok

from sctg.segmentation.punkt import train_parameters
from sctg.segmentation.units import split_sentences, split_text

PIECES = [
    *"Aa1.!?…\"“”'()[]•:-。 \n\r\t\xa0\u2028\u2029\x1c",
    "Mr.",
    "U.S.",
    "The ",
    " . . .",
    "\n\n",
    "2) ",
    "I",
    "a.m",
]


def test_the_cases_give_their_sentences():
    records = ok("sctg-segment", CASES / "sentences.jsonl").records
    assert len(records) == 12
    for record in records:
        assert [unit["text"] for unit in record["units"]] == record["sentences"]


@pytest.mark.parametrize(
    "marked",
    [
        "The U.S. Navy left the U.K.| It will not be back.",
        "J. R. Vey and A. Okoro met Dr. Lind at St. Anne's.| Nobody came.",
        'She said, "Stop. | Go home."| He stayed.'.replace(". |", ".|"),
        "“Why now?” Ms. Vey asked.| “We had no choice,” he said.",
        "He waited ... and waited.| Then... nothing.",
        "It ended there . . . .| Nobody objected.",
        "Kestrel Inc. bought Orley Co. in May.| Shares rose 3.5 percent.",
        "The vote (it was close. Very close.) passed.| (Two abstained.)| Work starts soon.",
        "1. Close the valve.| 2. Drain the tank.",
        "It opened in 1911.[3]| It shut in May.",
        "The score was 2.| The crowd left.",
        "Tired of waiting, they left.| eBay said nothing.",
        "Crews at the pier| Photo: Mira Tollen.",
        "It was sold in\n1987. Three firms bid.".replace(". T", ".| T"),
    ],
)
def test_sentences_end_at_the_marks(marked):
    assert split_sentences(marked.replace("|", "")) == [sentence.strip() for sentence in marked.split("|")]


def test_paragraphs_and_lines():
    record = {"text": "One. Two\r\nlines.\r\n \r\n\r\nThree"}

    def units(*flags):
        return [
            (unit["text"], unit["paragraph"]) for unit in ok("sctg-segment", *flags, stdin=[record]).records[0]["units"]
        ]

    assert units("--unit", "paragraph") == [("One. Two\r\nlines.", 0), ("Three", 1)]
    assert units("--lines") == [("One.", 0), ("Two", 0), ("lines.", 0), ("Three", 1)]


@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(),
    st.sampled_from(["sentence", "paragraph"]),
    st.booleans(),
)
def test_nothing_but_white_space_is_lost(text, unit, lines):
    units = split_text(text, unit, lines)
    assert "".join("".join(found["text"] for found in units).split()) == "".join(text.split())
    for found in units:
        assert found["text"] == text[found["start"] : found["end"]] == found["text"].strip() != ""
        assert not lines or len(found["text"].splitlines()) == 1


def test_training_learns_abbreviations_and_starters():
    text = "The crew met at 4 qrs. past noon and rested. However, the boats, however old, sailed with Orley aboard. "
    learned = train_parameters([text] * 30)
    assert learned["abbreviations"] == ["qrs"]
    assert "however" in learned["sentence_starters"]
    assert "orley" not in learned["sentence_starters"]
