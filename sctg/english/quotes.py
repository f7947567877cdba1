"""Quotation marks of a unit that stands alone."""

import re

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
