import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CASES, ok
from train_punkt import train_parameters

from sctg.english.punkt import Punkt
from sctg.english.splitting import split_sentences, split_text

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
    *("**", "## ", "[^k]", "```", "??", "> ", "---", "Mill", "![", "](a)"),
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
        "**The ferry is cancelled.**| Buses run instead.",
        "_It shut._| *Nobody came!*| ~~It burned.~~| ***“Why?”***| <b>It is gone.</b>| So it goes.",
        "*Who Shut the Mill?* is a play by **Dr.** Vey.| Nobody came.",
        "[The mill shut.](https://orley.example/a.Html)| See [the report. Part two](b.md) for more.",
        "The kiln closed in spring.[^k]| It reopened later. [^2][^3]| It shut.^[Ask Vey. She knows.]| It burned.",
        "It shut.[1, 2]| It burned.[citation needed]| It fell.¹²| It rose.<sup>3</sup>| It sank.†| It is gone.",
        "The kiln closed in spring.12| It reopened.\\cite{vey}| It shut.**[^a]| It fell.",
        "The mill [check this. Ask Vey] shut. <!-- Is it so? Ask. -->| Run `mill. Stop` first.",
        "It shut.[^k]|\n[^k]: Vey says so|\n[^l]: So does Lind.",
        "## Background|\nOrley mill shut.",
        "It shut|\r\n### 1. Why? Nobody knows ###|\r\nthe owners left.",
        "Background\n==========|\nOrley mill shut.",
        "**Background**|\nOrley mill shut.",
        "They sold the\n**Orley mill**\nin May.",
        "Vey wrote:|\n> The mill shut.|\n> Nobody was\n> told.",
        "Losses:|\n+ the mill|\n+ the kiln",
        "**1.** Close the valve.| **2.** Drain the tank.",
        "Run this|\n```sh\nmill. Stop\n```|\nThen wait.",
        "![The bridge. On Friday.](bridge.jpg)|\nIt fell.",
        '"It shut [...] for good [...]" (Vey 12).| Nobody came.',
        "#1 fans came\nearly.",
        "The mill shut on Monday.|Nobody was told.",
        "It shut in 1911.|I was there!|Why?|Émile knows.|“Ask him.”|Nobody did.",
        "See orley.Example.org, Orley.Com, ada.Vey@orley.example, ASP.NET, notes.PDF and mill.Open() now.",
        "Mr.Vey of St.Anne's has a Ph.D in U.S.History.",
        "See Fig. ?? for the rest.",
        "See Table ?? and Eq. (??), or Fig.~??.| It shut.",
        "See Fig. S1, Fig. B, Sect. IV, Ref. [3] and Fig. \\ref{mill} for more.| He ate a fig.| Vey did not.",
        "Is it shut??| Nobody knows.",
    ],
)
def test_sentences_end_at_the_marks(marked):
    assert split_sentences(marked.replace("|", "")) == [sentence.strip() for sentence in marked.split("|")]


def test_each_row_of_a_table_is_a_unit():
    rows = ["| Mill | Fate |", "|---|---|", "| Orley | Shut. Sold. |"]
    assert split_sentences("\n".join([*rows, "It burned."])) == [*rows, "It burned."]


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


def test_the_shortcut_for_abbreviations_gives_punkts_own_verdict():
    punkt = Punkt()
    for before in punkt._abbreviations:
        for after in ("The", "the", "Oke", "I", "deal"):
            verdict = punkt.tokenizer.text_contains_sentbreak(f"{before.title()}. {after}")
            assert punkt.breaks_between(before.title(), after) == verdict
