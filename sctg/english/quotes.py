"""Quotation marks of a unit that stands alone."""

import re
from collections.abc import Iterator, Sequence

_CLOSING = {"“": "”", '"': '"'}
_OPENING = {"”": "“", '"': '"'}


def balance_quotes(text: str) -> str:
    """Add the mark that is missing when a quotation begins before this unit or runs on after it."""
    missing_opener, open_mark = "", ""
    for number, found in enumerate(re.finditer('["“”]', text)):
        mark, before = found[0], text[max(0, found.start() - 1) : found.start()]
        if mark == "“" or (mark == '"' and not open_mark and before in " (—"):
            open_mark = mark
        elif open_mark:
            open_mark = ""
        elif number == 0 and not before.isdigit():  # 12" is inches.
            missing_opener = _OPENING[mark]
    return missing_opener + text + _CLOSING.get(open_mark, "")


def with_whole_quotations(units: Sequence[str]) -> Iterator[str]:
    """Close and reopen a quotation that runs over several units, so that each part of it is checked."""
    inside = False
    for index, unit in enumerate(units):
        text = f"“{unit}" if inside else unit
        marks = re.findall(r'“|”|(?<![\w.,!?])"(?=\S)|(?<=[^\s\d])"', text)
        opens = re.search(r'(?:“|(?<![\w.,!?])"(?=\S))[^“”"]*$', text) and len(marks) % 2
        later = re.search(r'[“”"]', " ".join(units[index + 1 : index + 12]))
        inside = bool(opens and later and later.start() and not later.string[later.start() - 1].isspace())
        if opens:
            text = re.sub(r'[“"]([^“”"]*)$', r"“\1”", text)
        yield re.sub(r'^“([^“”"]*)"', r"“\1”", text)
