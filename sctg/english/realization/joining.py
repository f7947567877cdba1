"""Make one sentence of two that have the same subject."""

import re
from itertools import takewhile

from sctg.english.words import PREPOSITIONS

_LONGEST_WORDS = 32
_SAME_VERB = re.compile(r"\b((was born|died) (on|in) (?:(?! and ).)+?),? and \2 (?!\3)(?=(?:on|in) )")


def tightened(text: str) -> str:
    """ "was born on 3 May and was born in Orley" needs its verb once."""
    return _SAME_VERB.sub(r"\1 ", text)


def join(first: str, second: str, subject: str, same_type: bool) -> str | None:
    """Both name the subject in full. Return None where they are better left apart."""
    name = rf"(?:[Tt]he )?(?i:{re.escape(subject)})"
    opening, head = (
        re.match(rf"{name} (?=[a-z])", first),
        re.sub(r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})\.$", "", first),
    )
    if (
        not subject
        or head.endswith(("?", "!", '."'))
        or len(f"{first} {second}".split()) > _LONGEST_WORDS + len(subject.split())
    ):
        return None
    if owned := re.match(
        rf"(?:The (?P<thing>[\w ()-]*?) of {name}|{name}'s (?P<own>[\w ()-]*?))(?= (?:is|are) )", second
    ):
        return f"{head}, and its {owned['thing'] or owned['own']}{second[owned.end() :]}" if opening else None
    rest = re.match(rf"{name} (?=[a-z])", second)
    if not opening or not rest:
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
