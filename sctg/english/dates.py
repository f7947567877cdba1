"""Dates and times of day, however they are written."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import product
from typing import NamedTuple

from sctg.english.numbers import ORDINALS

MONTHS = "January February March April May June July August September October November December".split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_DAY_WORDS = [*ORDINALS, *(f"twenty-{word}" for word in ORDINALS[:9]), "thirtieth", "thirty-first"]

_SHORT = "|".join(month[:3] for month in MONTHS) + "|Sept"
_MONTH = rf"(?P<month>(?i:{'|'.join(MONTHS).replace('May|', '').replace('March|', '')})\b|(?:March|{_SHORT})\b\.?)"
_ANY_CASE_MONTH = rf"(?P<month>(?i:{'|'.join(MONTHS)}|{_SHORT})\b\.?)"
_DAY = rf"(?P<day>(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?|{'|'.join(reversed(_DAY_WORDS))})\b"
_YEAR = r"(?P<year>[12]\d{3})(?![\d,.]\d|\d)"
_SHORT_YEAR = r"(?P<year>\d\d)(?!\w|[-/.,:]\d)"
# What may follow a number that counts nothing.
_ENDS = r"(?:$|[.,;)]| (?:in|at|on|and|with|for)\b)"
# A date is no part of a longer code, but may be joined to the date before it.
_START = r"(?:(?<![\w.,/:-])|(?<=\d{4}-\d\d-\d\d[-/])|(?<=[./]\d{4}-))"
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"{_START}(?P<year>\d{{4}})(?P<mark>[-/.])(?P<month>1[0-2]|0?[1-9]|(?i:{_SHORT}))(?P=mark)"
        r"(?P<day>3[01]|[12]\d|0?[1-9])(?!\d|\.\d|-(?!\d{4}-))",
        rf"{_START}(?P<day>\d\d?)(?P<mark>[-/.])(?P<either>\d\d?)(?P=mark)(?P<year>\d{{4}})\b",
        rf"{_START}(?=\d\d?/|\d\d.\d\d)(?P<day>[0-3]?\d)(?P<mark>[-/.])(?P<either>[0-3]?\d)(?P=mark){_SHORT_YEAR}",
        rf"\b(?P<day>[0-3]?\d)(?P<mark>[-/.]?)(?P<month>(?i:{'|'.join(MONTHS)}|{_SHORT}))(?P=mark)(?P<year>\d\d|\d{{4}})\b",
        rf"(?<![\w.,:]){_DAY}(?: of |[ -]){_ANY_CASE_MONTH}(?:,? |-| of ){_YEAR}",
        rf"(?<![\w.,:]){_DAY} {_ANY_CASE_MONTH} (?:['’]|(?=\d\d{_ENDS})){_SHORT_YEAR}",
        rf"\b{_ANY_CASE_MONTH}[ /-](?:the )?{_DAY}(?:,? ?|[/-]){_YEAR}",
        rf"(?<![\w.,:]){_DAY}[ -](?:of )?{_MONTH}",
        rf"\b{_MONTH}(?:,? (?:of )?|-){_YEAR}",
        rf"{_START}(?P<month>1[0-2]|0[1-9])/{_YEAR}",
        rf"\b{_MONTH} (?:the )?{_DAY}(?![.,:]\d)",
        rf"\b{_MONTH}-(?P<day_or_year>\d\d)\b",
    )
]
_TO = (
    r"(?: ?[-‐-―] ?|,? (?:to|until|till|through|and|or|&) )"
    rf"(?:(?:{'|'.join(day[:3] for day in WEEKDAYS)})[a-z]*,? )?(?:the )?"
)
# The shortened end of a range: "14" in "14–16 June", "16" in "June 14–16", "18" in "1914–18".
_JOINED = re.compile(_TO)
_OPENING = re.compile(rf"(?<![\w.,:/£$€-])(?P<own>{_DAY}|{_MONTH})(?:{_TO}|(?P<comma>, ))$")
_CLOSING = re.compile(rf"(?:[-–]|{_TO}(?=\w+(?:{_ENDS}| \d{{4}})))(?P<own>{_DAY}(?![.,:]\d|%)(?:,? {_YEAR})?)")
_AFTER_A_YEAR = re.compile(r"(?<![\w.,/£$€-])(?P<year>[12]\d{3})[-–/](?P<own>\d\d)(?!\w|[-/.,:]\d)")
_ZONE = r"(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d(?!:))?"
# What a program adds to a date: the time in an ISO timestamp, or midnight after any date.
TIME_STAMP = re.compile(
    rf"(?:(?<=\d{{4}}-\d\d-\d\d)(?:T\d\d:\d\d(?::\d\d)?| \d\d:\d\d:\d\d)|(?<=\d) (?:0?0:00(?::00)?|12:00:00 AM))"
    rf"{_ZONE}(?: UTC| GMT)?$"
)
_CLOCK = re.compile(
    r"(?<![\d.,:])(?P<hour>2[0-3]|[01]?\d)(?:"
    r"(?:[:.](?P<minute>[0-5]\d)(?::00)?)? ?(?P<half>[ap])\.?m\b"
    rf"|:(?P<sharp>[0-5]\d)(?::(?P<second>[0-5]\d){_ZONE})?(?!\d))",
    re.IGNORECASE,
)


class Day(NamedTuple):
    """A part that is not given is 0."""

    year: int
    month: int
    day: int

    def vaguer(self) -> set["Day"]:
        """Itself, and itself with any parts left out."""
        return {Day(*parts) for parts in product(*((part, 0) for part in self))}

    def weekday(self) -> str | None:
        try:
            return WEEKDAYS[date(*self).weekday()]
        except ValueError:
            return None


class Dated(NamedTuple):
    """03/05/2021 has two readings, and so has the year in 09-Oct-19."""

    start: int
    end: int
    readings: tuple[Day, ...]


class Timed(NamedTuple):
    """Seconds since midnight. Without am or pm, 9:30 has two readings."""

    start: int
    end: int
    readings: tuple[int, ...]


def blank(text: str, spans: list[tuple[int, int]]) -> str:
    """Mask the spans, so that no other pattern matches them and every offset stays the same."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "\0" * (end - start)
    return "".join(letters)


def find_dates(text: str) -> list[Dated]:
    found: list[Dated] = []
    rest = text
    for pattern in _PATTERNS:
        new = [Dated(one.start(), one.start() + len(one[0].rstrip(".")), _read(one)) for one in pattern.finditer(rest)]
        rest = blank(rest, [one[:2] for one in new]) if new else rest
        found += new
    whole: list[Dated] = []
    for dated in sorted(found, reverse=True):
        whole += _with_its_range(dated, whole[-1] if whole else None, text, rest)
    return sorted([*whole, *_after_years(rest)])


def _with_its_range(dated: Dated, later: Dated | None, text: str, rest: str) -> Iterator[Dated]:
    """Yield the date and the shortened dates that take its year or month, from right to left."""
    first = dated.readings[0]
    closing = _CLOSING.match(rest, dated.end, later.start if later else len(rest))
    if closing and not first.year and not text[dated.start].isdigit() and _day(closing["day"]) > first.day:
        later = Dated(*closing.span("own"), (Day(int(closing["year"] or 0), first.month, _day(closing["day"])),))
        yield later
    if later and not first.year and _JOINED.fullmatch(text, dated.end, later.start):
        dated = dated._replace(readings=tuple(_before(end, first.month, first.day) for end in later.readings))
    yield dated
    is_list = False
    while opening := _OPENING.search(rest, max(0, dated.start - 40), dated.start):
        end, day = dated.readings[0], _day(opening["day"])
        fits = day < end.day and text[dated.start].isdigit() if day else not end.day
        if not fits or (opening["comma"] and not is_list):
            return
        month = _month(opening["month"]) if opening["month"] else 0
        readings = tuple(_before(one, month or one.month, day) for one in dated.readings)
        yield (dated := Dated(*opening.span("own"), readings))
        is_list = is_list or bool(re.search("and|or|&", opening[0]))


def _before(end: Day, month: int, day: int) -> Day:
    """A range that starts in December may end in January."""
    return Day(end.year and end.year - (month > end.month), month, day)


def _after_years(text: str) -> Iterator[Dated]:
    """The "10" of 2009-10 is October or 2010."""
    for found in _AFTER_A_YEAR.finditer(text):
        year, own = int(found["year"]), int(found["own"])
        span = (own - year) % 100
        readings = [Day(year, own, 0)] * (0 < own <= len(MONTHS))
        readings += [Day(year + span, 0, 0)] * (own > year % 100 or 0 < span < 20)
        if readings:
            yield Dated(*found.span("own"), tuple(readings))


def _day(written: str | None) -> int:
    return _DAY_WORDS.index(written) + 1 if written in _DAY_WORDS else int((written or "0").rstrip("stndrh"))


def _month(written: str) -> int:
    return int(written) if written.isdigit() else [month[:3] for month in MONTHS].index(written[:3].title()) + 1


def _read(found: re.Match[str]) -> tuple[Day, ...]:
    parts = found.groupdict()
    written, day = parts.get("year") or parts.get("day_or_year") or "0", _day(parts.get("day"))
    years = [2000 + int(written), 1900 + int(written)] if len(written) == 2 else [int(written)]
    if either := parts.get("either"):
        return tuple(Day(year, *rest) for year in years for rest in ((int(either), day), (day, int(either))))
    days = tuple(Day(year, _month(parts["month"]), day) for year in years)
    return (*days, Day(0, days[0].month, int(written))) if "day_or_year" in parts else days


def find_times(text: str) -> Iterator[Timed]:
    for found in _CLOCK.finditer(text):
        hour = int(found["hour"])
        rest = 60 * int(found["minute"] or found["sharp"] or 0) + int(found["second"] or 0)
        if found["half"]:
            hours = [hour % 12 + 12 * (found["half"].lower() == "p")]
        else:
            hours = [hour] if hour > 12 or found["hour"][0] == "0" else [hour % 12, hour % 12 + 12]
        yield Timed(found.start(), found.end(), tuple(3600 * one + rest for one in hours))
