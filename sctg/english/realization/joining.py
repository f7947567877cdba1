"""Make one sentence of two that have the same subject."""

import re
from itertools import takewhile

from sctg.english.words import PREPOSITIONS

_LONGEST_WORDS = 32
_SAME_VERB = re.compile(r"\b((was born|died) (on|in) (?:(?! and ).)+?),? and \2 (?!\3)(?=(?:on|in) )")


def tightened(text: str) -> str:
    """Drop a repeated verb, as in "was born on 3 May and was born in Orley"."""
    return _SAME_VERB.sub(r"\1 ", text)


def join(first: str, second: str, subject: str, same_type: bool, is_person: bool = False) -> str | None:
    """Both sentences name the subject in full. Return None where they are better left apart."""
    name = rf"(?:[Tt]he )?(?i:{re.escape(subject)})"
    opening = re.match(rf"{name} (?=[a-z])", first)
    head = re.sub(r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})\.$", "", first)
    is_long = len(f"{first} {second}".split()) > _LONGEST_WORDS + len(subject.split())
    if not subject or not opening or is_long or head.endswith(("?", "!", '."')):
        return None
    possession = rf"(?:The (?P<thing>[\w ()-]*?) of {name}|{name}'s (?P<own>[\w ()-]*?))(?= (?:is|are) )"
    if owned := re.match(possession, second):
        return None if is_person else f"{head}, and its {owned['thing'] or owned['own']}{second[owned.end() :]}"
    rest = re.match(rf"{name} (?=[a-z])", second)
    if not rest or (is_person and ", and its " in first + second):
        return None
    one, other = first[opening.end() :].split(), second[rest.end() :].split()
    shared = [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))]
    cut = max((at for at, word in enumerate(shared, 1) if word in PREPOSITIONS or (same_type and at == 1)), default=0)
    if cut and (same_type or shared[cut - 1] in ("in", "from")):
        if not same_type and first.endswith(f", {' '.join(other[cut:])}"):
            return first
        # "is led by A and B", but "is in Orley, Norland".
        return f"{head}{' and' if same_type else ','} {' '.join(other[cut:])}"
    return f"{head}{',' if ',' in head or ' and ' in head else ''} and {' '.join(other)}"
