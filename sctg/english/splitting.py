"""Text to units with offsets."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sctg.core.records import Unit
from sctg.english.abbreviations import CONNECTIVES, TITLES
from sctg.english.sentences import CLOSERS, sentence_ends

_BREAK = r"(?>\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028])"
_LINE_BREAK = re.compile(_BREAK)
_PARAGRAPH_BREAK = re.compile(rf"{_BREAK}[^\S\n\r\v\f\x1c-\x1e\x85\u2028]*+{_BREAK}|\u2029")


def _pieces(text: str, start: int, end: int, cuts: list[int]) -> Iterator[tuple[int, int]]:
    """Yield the spans between the cuts, without the white space around each."""
    for left, right in pairwise([start, *cuts, end]):
        piece = text[left:right]
        if stripped := piece.strip():
            left += len(piece) - len(piece.lstrip())
            yield left, left + len(stripped)


def split_text(text: str, unit: str = "sentence", lines: bool = False) -> list[Unit]:
    """Split into sentences or paragraphs. With `lines`, every line break ends a unit too."""
    units: list[Unit] = []
    paragraphs = _pieces(text, 0, len(text), [gap.end() for gap in _PARAGRAPH_BREAK.finditer(text)])
    for number, (first, last) in enumerate(paragraphs):
        line_ends = [gap.end() for gap in _LINE_BREAK.finditer(text, first, last)] if lines else []
        for left, right in _pieces(text, first, last, line_ends):
            cuts = [left + end for end in sentence_ends(text[left:right])] if unit == "sentence" else []
            for start, end in _pieces(text, left, right, cuts):
                units.append({"text": text[start:end], "paragraph": number, "start": start, "end": end})
    return units


def split_sentences(text: str) -> list[str]:
    return [unit["text"] for unit in split_text(text)]


def is_whole_sentence(sentence: str) -> bool:
    found = re.fullmatch(rf"(?P<body>.*[^.\s…])(?:\.|[!?]+|[。！？])[{re.escape(CLOSERS)}]*", sentence)
    if found is None or not re.search(r"[^\W\d_]", sentence) or sentence.count("(") != sentence.count(")"):
        return False
    last_word = found["body"].split()[-1]
    is_title = last_word[0].isupper() and last_word.lower() in TITLES
    return not (is_title or last_word in CONNECTIVES)
