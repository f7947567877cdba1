"""How far a sentence may depart from a note, which is a fact in the user's own words."""

import re

from sctg.english.evidence import QUOTATION, Evidence
from sctg.english.realization.values import closed
from sctg.english.words import stems_in, word_set

_KEPT_SHARE = 0.75
_SMALL_WORDS = word_set("a an the and is are was were")


def fills_out(written: str, note: str) -> bool:
    """Whether the text is on its way to being the note, with nothing added but small words outside its quotations."""
    text, ended, _ = written.lstrip(" ").partition("\n")
    waiting, (*words, last) = closed(note).split(" "), text.split(" ")
    is_quoting = False
    for at, word in enumerate([*words, last]):
        wanted = {waiting[0], *(() if at else [waiting[0][0].upper() + waiting[0][1:]])} if waiting else set()
        small = set() if is_quoting or not waiting else _SMALL_WORDS if at else {"The", "A", "An"}
        if at == len(words) and not ended:
            return any(one.startswith(word) for one in wanted | small)
        if word in wanted:
            is_quoting ^= len(re.findall('["“”]', waiting.pop(0))) % 2 == 1
        elif word not in small:
            return False
    return not waiting


def keeps_note(text: str, note: str) -> bool:
    """Whether the text has every figure, name and quotation of the note, and most of its other words."""
    stems = stems_in(note)
    is_quoted_alike = len(QUOTATION.findall(text)) == len(QUOTATION.findall(note))
    has_words = len(stems & stems_in(text)) >= _KEPT_SHARE * len(stems)
    return is_quoted_alike and has_words and not Evidence([text], exact=True).unsupported(note)
