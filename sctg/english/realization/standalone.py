"""Make a sentence of an article readable out of its context."""

import re
from collections.abc import Sequence

from sctg.core.text import one_line
from sctg.english.evidence import QUOTATION
from sctg.english.names import find_names
from sctg.english.quotes import balance_quotes
from sctg.english.realization.subjects import capitalised
from sctg.english.words import is_common

_CONNECTIVE = re.compile(r"^(?:But|And|Yet|(?:However|Meanwhile|Still|Also|Instead|In addition|Moreover),) (?=\w)")
REFERS_BACK = re.compile(
    r"^(?:He|She|They|It|His|Her|Their|Its|That|This|These|Those|Such|Both|Others?)\b|\b(?:he|she|they) (?:said|added)"
    r"|^[\"“][^\"“”]*[\"”]\Z"  # A quotation with no speaker.
)
_DATELINE = re.compile(r"^[A-Z][A-Z .,'-]{2,30}(?:, [A-Z][\w. ]{1,20})? ?(?:\([\w ]{2,20}\) ?[-–—]*|[–—]|--?) +")


def standing_alone(text: str) -> str:
    return balance_quotes(capitalised(_CONNECTIVE.sub("", _DATELINE.sub("", one_line(text)))))


def with_full_names(text: str, full_names: dict[str, str], told: set[str]) -> str:
    """The sentence that introduced a person may have been left out."""
    quoted = [range(*found.span()) for found in QUOTATION.finditer(text)]
    for name in reversed(list(find_names(text))):
        surname = text[name.start : name.end]
        is_first = surname not in told and text.index(surname) == name.start
        if is_first and surname in full_names and not any(name.start in span for span in quoted):
            text = text[: name.start] + full_names[surname] + text[name.end :]
    return text


def full_names_in(texts: Sequence[str]) -> dict[str, str]:
    found: dict[str, set[str]] = {}
    for text in texts:
        for name in find_names(text):
            words = text[name.start : name.end].split()
            has_first_name = len(words) > 1 and words[-2].istitle() and "." not in words[-2]
            if has_first_name and not any(map(is_common, name.words[-2:])):
                found.setdefault(words[-1], set()).add(" ".join(words[-2:]))
    return {surname: min(names) for surname, names in found.items() if len(names) == 1}
