"""Text to units with offsets."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sctg.core.keeping import without_scores, would_lose
from sctg.core.records import DEFAULT_FIELDS, Fields, Record, Unit
from sctg.core.resuming import without
from sctg.segmentation.sentences import sentence_ends

_PLACE = ("text", "paragraph", "start", "end")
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
    units = []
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


def segment(
    record: Record,
    unit: str = "sentence",
    lines: bool | None = None,
    fields: Fields = DEFAULT_FIELDS,
    overwrite: bool = False,
) -> Record:
    """Return the record with `units`. By default only a record with `ingredients` has a step on each line.

    Units that come out as they were keep their roles and notes. It takes `overwrite` to lose any.
    """
    if lines is None:
        lines = record.get("ingredients") is not None
    units, earlier = split_text(fields.text(record), unit, lines), record.get("units")
    if earlier in (None, []):
        return {**record, "units": units}
    if not overwrite:
        if not isinstance(earlier, list) or not all(isinstance(one, dict) for one in earlier):
            raise would_lose('what "units" holds')
        if [str(one.get("text")).split() for one in earlier] == [one["text"].split() for one in units]:
            return {**record, "units": [old | new for old, new in zip(earlier, units, strict=True)]}
        if any(value is not None for one in earlier for value in without(one, *_PLACE).values()):
            raise would_lose('the text splits into other "units" than it has, so their roles and notes')
    return without_scores(without(record, "labeler"), "labels", "divergence") | {"units": units}
