"""What a short value means: yes, no, that there is none, or just itself. Its type decides, as "NO" may be Norway."""

import re

from sctg.english.words import PREPOSITIONS, word_set, words_in

# The values of these types are names or codes, whatever they spell.
_NAMING = word_set(
    """country countries nation nationality citizenship origin region continent state province territory market language
    lang locale currency code iso id symbol formula element abbreviation initials name surname nickname title word
    answer band artist album song film brand model grade size"""
)
_MEASURED = word_set("height width length depth thickness diameter dimensions weight mass volume price date year")
_ASKS = word_set("is are was were has have can")
_PROPERTY = re.compile(r"(?:[^e]ed|..[ai]ble|safe|proof|free|resistant|ready|friendly)$")
# Matches the filled cells of a row of totals, joined by tabs.
TOTALS_ROW = r"(?i:(?:grand |sub-?)?totals?):?\t[\W\d]+"
_ANSWERS = {"yes": True, "true": True, "y": True, "no": False, "false": False, "n": False}
_BLANK = re.compile(r"[-‐-―−?. ]+|null|NULL|NaN|nan|(?i:#?n ?/ ?a\.?|n\.a\.?|not applicable|no data|\(blank\))")
# These are told as they stand, but are nobody's name: a jug is not "made by unknown".
NO_THING = re.compile(
    r"(?i)(?:none|nil|unknown|unrecorded|undated|tb[acd]|not (?:known|recorded|given|stated|available))\.?"
)


def _nouns(kind: str) -> list[str]:
    """Without an aside, as in "height (cm)"."""
    return words_in(kind.partition("(")[0] or kind)


def answer_in(value: str, kind: str) -> bool | None:
    """Return the yes or no that the value is, if it is one. What could be a code needs a type that asks a question."""
    words = _nouns(kind)
    if not words or words[-1] in _NAMING or (words[-1] in PREPOSITIONS and value.isupper()):
        return None
    asks = kind.endswith("?") or words[0] in _ASKS | PREPOSITIONS or _PROPERTY.search(words[-1])
    return _ANSWERS.get(value.lower()) if asks or not (value == "NO" or len(value) == 1) else None


def is_blank(value: str, kind: str = "") -> bool:
    """Whether the value only says that there is none. "NA" may be Namibia, and "None" a list of allergens."""
    noun = "".join(_nouns(kind)[-1:])
    if value in ("NA", "na"):
        return bool(noun) and noun not in _NAMING
    if value.lower() in ("none", "nil"):
        return noun in _MEASURED
    return bool(_BLANK.fullmatch(value)) and not (len(value) == 1 and noun in ("symbol", "sign", "polarity"))
