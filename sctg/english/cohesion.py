"""Tell whether a sentence would lose its sense away from the one before it."""

import re
from collections.abc import Iterator, Sequence

from sctg.english.realization.standalone import REFERS_BACK

_LEANS = re.compile(
    r"(?:But|And|Yet|So|Or|Nor|Then|However|Meanwhile|Still|Also|Instead|Moreover|Furthermore|Nevertheless|Nonetheless"
    r"|Therefore|Thus|Otherwise|Indeed|Besides|Likewise|Similarly|Afterwards?|Another|Neither|There,|Here,|Next,|Later,"
    r"|In (?:addition|response|turn|contrast|fact|other words)|For (?:example|instance)|As a result|Even so"
    r"|By (?:then|contrast)|Since then|After that|At the (?:same )?time,|The (?:latter|same))(?!\w)"
    # A pronoun behind an opening phrase, as in "On Monday she resigned".
    r"|(?:On|In|At|By|After|Last|Later|Earlier|Now|Yesterday|Today)\b[\w ]{0,24},? (?:he|she|they|it|his|her|their)\b"
    # A quotation is about what has just been told, and often names no speaker.
    r"|[\"“‘«(]"
)
_MARK = re.compile(r'(?P<opens>[“«]|(?<![^\s(\[—])"(?=\S))|[”»]|(?<=[^\s\d])"')
# A quotation that has not been closed after this many sentences is taken for a slip.
_LONGEST_QUOTATION = 12


def _quoted(texts: Sequence[str]) -> set[int]:
    """Return the sentences that start inside a quotation."""
    inside, opened = set[int](), None
    for number, text in enumerate(texts):
        for mark in _MARK.finditer(text):
            if opened is not None and not mark["opens"] and number - opened <= _LONGEST_QUOTATION:
                inside.update(range(opened + 1, number + 1))
            # A quotation of several paragraphs opens again in each, and closes once.
            goes_on = opened is not None and not mark.start()
            opened = (opened if goes_on else number) if mark["opens"] else None
    return inside


def ties_to_previous(texts: Sequence[str]) -> Iterator[bool]:
    quoted = _quoted(texts)
    for number, text in enumerate(map(str.strip, texts)):
        leans = text.partition(" ")[0].islower() or _LEANS.match(text) or REFERS_BACK.search(text)
        yield bool(number and (leans or number in quoted or texts[number - 1].rstrip().endswith(":")))
