"""A style's note on a sentence that it wrote, by which the check knows approved wording without the style's file."""

from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from sctg.core.records import JsonObject, Record
from sctg.core.seeds import fingerprint

_DIGITS = 12


class Approved(NamedTuple):
    """`wordings` has, under the key of each fact that the sentence tells, the words that stand for its value."""

    text: str
    wordings: Mapping[str, str]


def _digest(title: str, text: object, wordings: Mapping[str, object]) -> str:
    return fingerprint(title, text, sorted(wordings.items()))[:_DIGITS]


def approve(title: str, text: str, wordings: Mapping[str, str]) -> JsonObject:
    """An empty text approves leaving the facts out. The digest shows an edit, but is no guard against forgery."""
    return {"text": text, "wordings": dict(wordings), "digest": _digest(title, text, wordings)}


def approved_in(record: Record, title: str, fact_keys: Set[str]) -> Iterator[Approved]:
    """Yield the notes that still hold: neither they, nor the title, nor their facts have changed."""
    notes = record["generated"].get("approved")
    for note in notes if isinstance(notes, list) else ():
        text, wordings = (note.get("text"), note.get("wordings")) if isinstance(note, dict) else (None, None)
        if isinstance(wordings, dict) and note.get("digest") == _digest(title, text, wordings):
            yield from [Approved(str(text), wordings)] if wordings.keys() <= fact_keys or not text else []
