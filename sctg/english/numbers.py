"""Numbers in figures or in words, each with its currency or measure."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from sctg.english.units import unit_at, unit_named

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
_VALUES = {word: value for value, word in enumerate(_SMALL)} | {word: 10 * ten for ten, word in enumerate(_TENS, 2)}
_VALUES |= {word: value for value, word in enumerate(ORDINALS, 1)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}

_SCALE = "|".join(_SCALES)
_UNDER_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SMALL[1:10] + ORDINALS[:9])})\b)?|{'|'.join(_SMALL)})\b"
_IN_WORDS = (
    rf"\b(?:(?:{_UNDER_100}|(?:half )?an?(?= (?:{_SCALE})\b))(?: and a half)?"
    rf"(?: (?:{_SCALE})\b(?:(?: and)? {_UNDER_100})?){{0,6}}|(?:{'|'.join(ORDINALS[1:])})\b)"
)
_IN_FIGURES = (
    r"(?:(?P<currency>[£$€¥₹]|\b(?:gbp|usd|eur|jpy|inr)) ?(?P<owed>[-−])?)?(?:"
    r"(?:(?P<whole>\d{1,9}) ?)??(?P<fraction>[¼-¾⅐-⅞]|(?<![\d/])[1-7][/⁄][2-8](?![\d/]))"
    r"|(?<![\d,.])(?P<continental>(?:\d{1,3}(?:\.\d{3}){1,12}|\d{1,60}),\d{1,2})(?![\d]|[,.]\d)"
    r"|(?P<figures>\d{1,3}(?:[,\u202f]\d{3}){1,12}(?!\d)(?:\.\d{1,60})?|\d{1,60}(?:\.\d{1,60})?|(?<![\w.])\.\d{1,60}))"
    rf"(?:[ -](?P<scale>{_SCALE})\b|(?P<short>{'|'.join(_SHORT_SCALES)})\b"
    r"|(?P<ordinal>st|nd|rd|th)\b|(?P<decade>['’]?s)\b)?"
)
# Between two numbers a dash makes a range, and "minus" a sum.
_SIGN = (
    r"(?<![\w).%°])(?<!\d )[-–－](?=[\d.£$€¥₹¼-¾])|(?<!\d)− ?"
    r"|(?<!\d )(?<!plus or )(?<!plus.)(?<!tested )\b(?:minus|negative)[ -]"
)
_NUMBER = re.compile(rf"(?P<sign>{_SIGN})?(?:(?P<words>{_IN_WORDS})|{_IN_FIGURES})", re.IGNORECASE | re.ASCII)
_BELOW_ZERO = re.compile(r"(?: ?°| degrees?)? below (?:zero|freezing)\b", re.IGNORECASE)
_NO_COUNT_BEFORE = re.compile(r"\b(?:no|the|this|that|which|each|any|every|only|another|little|loved)[ -]$", re.I)
_NO_COUNT_AFTER = re.compile(r" (?:of|another|can|could|would|might|who|that|is|was|day)\b|[-'’]")
VAGUE = re.compile(r"\b(?:dozens|hundreds|thousands|millions|billions|trillions)\b", re.IGNORECASE)


class Number(NamedTuple):
    """`form` is "ordinal", "decade" or empty."""

    start: int
    end: int
    value: Fraction
    measure: str
    form: str


def find_numbers(text: str) -> Iterator[Number]:
    end = 0
    for found in (found for found in _NUMBER.finditer(text) if found.start() >= end):
        measure, end = ("", found.end()) if found["ordinal"] or found["decade"] else unit_at(text, found.end())
        if found["currency"] and measure != (currency := unit_named(found["currency"])):
            measure, end = currency, found.end()
        below = _BELOW_ZERO.match(text, end)
        span = found.start(), (end := below.end() if below else end)
        sign = -1 if found["sign"] or found["owed"] or below else 1
        if found["words"]:
            if _counts(text, *span):
                form = "ordinal" if re.split("[- ]", found["words"].lower())[-1] in ORDINALS else ""
                yield Number(*span, sign * _from_words(found["words"].lower()), measure, form)
            continue
        value, short = sign * _from_figures(found), (found["short"] or "").lower()
        counts_millions = found["currency"] or text.startswith((" people", " pounds", " dollars"), found.end())
        if short == "m" and not counts_millions:
            measure, end = unit_at(text, found.start("short")) if found["short"] == "m" else ("meter", found.end())
            span = found.start(), max(end, found.end())
        elif short and (short != "b" or found["currency"]):
            value *= _SHORT_SCALES[short]
        form = "ordinal" if found["ordinal"] else "decade" if found["decade"] else ""
        yield Number(*span, value * _SCALES.get((found["scale"] or "").lower(), 1), measure, form)


def _counts(text: str, start: int, end: int) -> bool:
    """Whether the word is used as a number, which it is not in "one of them" or "per second"."""
    word, before = text[start:end].lower(), text[max(0, start - 12) : start]
    if word in ("one", "one day"):
        return not (_NO_COUNT_BEFORE.search(before) or _NO_COUNT_AFTER.match(text, start + 3))
    return word != "second" or not before.endswith(("per ", "split "))


def _from_figures(found: re.Match[str]) -> Fraction:
    if found["fraction"]:
        return int(found["whole"] or 0) + Fraction(unicodedata.normalize("NFKC", found["fraction"]).replace("⁄", "/"))
    if found["continental"]:
        return Fraction(found["continental"].replace(".", "").replace(",", "."))
    return Fraction(re.sub("[,\u202f]", "", found["figures"]))


def _from_words(written: str) -> Fraction:
    total, current = Fraction(0), Fraction(0)
    for word in re.split("[- ]", written.replace("and a half", "half").replace("half a ", "half ")):
        if word in ("dozen", "hundred"):
            current *= _SCALES[word]
        elif word in _SCALES:
            total, current = total + current * _SCALES[word], Fraction(0)
        else:
            current += Fraction(1, 2) if word == "half" else _VALUES.get(word, int(word in ("a", "an")))
    return total + current
