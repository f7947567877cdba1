"""What a short value means: yes, no, that there is none, or just itself. Its type decides, as "NO" may be Norway."""

import re
from functools import lru_cache

from sctg.english.words import PREPOSITIONS, word_set, words_in

# The values of these types are names or codes, whatever they spell.
_NAMING = word_set(
    """country countries nation nationality citizenship origin region continent state province territory market language
    lang locale currency code iso id symbol formula element abbreviation initials name surname nickname title word
    answer band artist album song film brand model grade size"""
)
# A lone letter under one of these is a point of the compass or a label.
_LETTERED = word_set(
    """wing aspect direction dir orientation facing faces side hemisphere heading bearing wind axis chromosome polarity
    zone block gate row section sector line route platform gauge scale type class category group series letter suffix
    prefix status rating"""
)
_MEASURED = word_set("height width length depth thickness diameter dimensions weight mass volume price date year")
_ASKS = word_set("is are was were has have can")
_PROPERTY = re.compile(r"(?:[^e]ed|..[ai]ble|safe|proof|free|resistant|ready|friendly)$")
# Matches the filled cells of a row of totals, joined by tabs.
TOTALS_ROW = r"(?i:(?:grand |sub-?)?totals?):?\t[\W\d]+"
_ANSWERS = {"1": True, "0": False, "yes": True, "true": True, "y": True, "no": False, "false": False, "n": False}
_BLANK = re.compile(r"[-‐-―−?. ]+|null|NULL|NaN|nan|(?i:#?n ?/ ?a\.?|n\.a\.?|not applicable|no data|\(blank\))")
# These are told as they stand, but are nobody's name: a jug is not "made by unknown".
NO_THING = re.compile(
    r"(?i)(?:none|nil|unknown|unrecorded|undated|tb[acd]|not (?:known|recorded|given|stated|available))\.?"
)


@lru_cache(maxsize=4096)
def _nouns(kind: str) -> tuple[str, ...]:
    """Without an aside, as in "height (cm)"."""
    return tuple(words_in(kind.partition("(")[0] or kind))


def answer_in(value: str, kind: str, beside_yes: bool = False) -> bool | None:
    """Return the yes or no that the value is, if it is one. `beside_yes` says that the record also has a YES."""
    words = _nouns(kind)
    if not words or (words[-1] in PREPOSITIONS and value == "NO"):
        return None
    asks = kind.endswith("?") or words[0] in _ASKS
    if words[-1] in _NAMING and not asks:
        return None
    if value.isdigit():
        return _ANSWERS.get(value) if words[0] in _ASKS and (words[0] == "is" or value == "0") else None
    is_code = (value == "NO" and not beside_yes) or (len(value) == 1 and words[-1] in _LETTERED)
    is_answer = asks or words[0] in PREPOSITIONS or _PROPERTY.search(words[-1]) or not is_code
    return _ANSWERS.get(value.lower()) if is_answer else None


def is_blank(value: str, kind: str = "") -> bool:
    """Whether the value only says that there is none. "NA" may be Namibia, and "None" a list of allergens."""
    noun = "".join(_nouns(kind)[-1:])
    if value in ("NA", "na"):
        return bool(noun) and noun not in _NAMING
    if value.lower() in ("none", "nil"):
        return noun in _MEASURED
    return bool(_BLANK.fullmatch(value)) and not (len(value) == 1 and noun in ("symbol", "sign", "polarity"))
