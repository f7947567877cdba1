"""Find a value in a sentence, in its exact form."""

import re

from sctg.english.answers import Answers
from sctg.english.sentences import CLOSERS
from sctg.english.statements import Statement
from sctg.english.words import word_set, words_in

_KEEPS_CASE = word_set("abbreviation name nickname brand model code")


def closed(text: str) -> str:
    return text if text.rstrip(CLOSERS).endswith((".", "!", "?", "…", "。")) else f"{text}."


def is_sentence(text: str) -> bool:
    return closed(text) == text and not text[:1].islower() and sum(word.islower() for word in text.split()) > 2


def spellings(value: str, kind: str = "") -> set[str]:
    """A lone capital may be only a habit of spreadsheets, as in "Red granite"."""
    is_name = kind == "title" or not _KEEPS_CASE.isdisjoint(words_in(kind)[-1:])
    return {value, value.lower()} if len(value) > 2 and value[1:].islower() and not is_name else {value}


def value_pattern(value: str, kind: str = "") -> str:
    """Any value may gain a capital at the start of the sentence."""
    ways = [*map(re.escape, sorted(spellings(value, kind))), f"^{re.escape(value[0].upper() + value[1:])}"]
    return rf"(?<!\w)(?<!\d[.,])(?:{'|'.join(ways)})(?!\w|[.,]\d)"


def values_of(fact: Statement) -> tuple[str, ...]:
    """What a sentence has to copy. A yes or no is put into words instead."""
    return () if fact.is_yes_or_no or not fact.value else fact.items or (fact.value,)


def has_name(text: str, name: str, kind: str = "") -> bool:
    return bool(re.search(value_pattern(name, kind), text))


def tells(text: str, fact: Statement) -> bool:
    """For a yes or no, either answer will do here."""
    if fact.is_yes_or_no:
        return bool(Answers(text).given_to(fact.type))
    return all(has_name(text, value, fact.type) for value in values_of(fact))
