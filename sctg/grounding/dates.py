"""Dates and times of day, however they are written."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

MONTHS = "January February March April May June July August September October November December".split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_DAY_WORDS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
_DAY_WORDS += [*(f"twenty-{word}" for word in _DAY_WORDS[:9]), "thirtieth", "thirty-first"]

_SHORT = "|".join(month[:3] for month in MONTHS) + "|Sept"
_MONTH = rf"(?P<month>(?i:{'|'.join(MONTHS).replace('May|', '').replace('March|', '')})\b|(?:March|{_SHORT})\b\.?)"
_ANY_CASE_MONTH = rf"(?P<month>(?i:{'|'.join(MONTHS)}|{_SHORT})\b\.?)"
_DAY = rf"(?P<day>(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?|{'|'.join(reversed(_DAY_WORDS))})\b"
_YEAR = r"(?P<year>[12]\d{3})(?![\d,.]\d|\d)"
_START = r"(?<![\w.,/:-])"
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"{_START}(?P<year>\d{{4}})[-/](?P<month>1[0-2]|0?[1-9])[-/](?P<day>3[01]|[12]\d|0?[1-9])(?:T|(?![\d-]))",
        rf"{_START}(?P<day>\d\d?)(?P<mark>[-/.])(?P<either>\d\d?)(?P=mark)(?P<year>\d{{4}})\b",
        rf"(?<![\w.,:]){_DAY}(?: of |[ -]){_ANY_CASE_MONTH}(?:,? |-| of ){_YEAR}",
        rf"\b{_ANY_CASE_MONTH} (?:the )?{_DAY},? ?{_YEAR}",
        rf"(?<![\w.,:]){_DAY} (?:of )?{_MONTH}",
        rf"\b{_MONTH},? (?:of )?{_YEAR}",
        rf"\b{_MONTH} (?:the )?{_DAY}(?![.,:]\d)",
    )
]
_CLOCK = re.compile(
    r"(?<![\d.,:])(?P<hour>2[0-3]|[01]?\d)(?:"
    r"(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap])\.?m\b|:(?P<sharp>[0-5]\d)(?::(?P<second>[0-5]\d))?(?!\d))",
    re.IGNORECASE,
)


class Day(NamedTuple):
    """A part that is not given is 0."""

    year: int
    month: int
    day: int

    def covers(self, other: "Day") -> bool:
        return all(part in (0, own) for own, part in zip(self, other, strict=True))

    def weekday(self) -> str | None:
        try:
            return WEEKDAYS[date(*self).weekday()]
        except ValueError:
            return None


class Dated(NamedTuple):
    """03/05/2021 has two readings."""

    start: int
    end: int
    readings: tuple[Day, ...]


class Timed(NamedTuple):
    """Seconds since midnight. Without am or pm, 9:30 has two readings."""

    start: int
    end: int
    readings: tuple[int, ...]


def blank(text: str, spans: list[tuple[int, int]]) -> str:
    """Rub out what has been read, and keep every offset."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "\0" * (end - start)
    return "".join(letters)


def find_dates(text: str) -> list[Dated]:
    found: list[Dated] = []
    for pattern in _PATTERNS:
        new = [Dated(one.start(), one.start() + len(one[0].rstrip(".T")), _read(one)) for one in pattern.finditer(text)]
        text = blank(text, [one[:2] for one in new]) if new else text
        found += new
    return sorted(found)


def _read(found: re.Match[str]) -> tuple[Day, ...]:
    parts = found.groupdict()
    year, written = int(parts.get("year") or 0), parts.get("day") or "0"
    day = _DAY_WORDS.index(written) + 1 if written in _DAY_WORDS else int(written.rstrip("stndrh"))
    if either := parts.get("either"):
        return Day(year, int(either), day), Day(year, day, int(either))
    name = parts["month"]
    month = int(name) if name.isdigit() else [month[:3] for month in MONTHS].index(name[:3].title()) + 1
    return (Day(year, month, day),)


def find_times(text: str) -> Iterator[Timed]:
    for found in _CLOCK.finditer(text):
        hour = int(found["hour"])
        rest = 60 * int(found["minute"] or found["sharp"] or 0) + int(found["second"] or 0)
        if found["half"]:
            hours = [hour % 12 + 12 * (found["half"].lower() == "p")]
        else:
            hours = [hour] if hour > 12 or found["hour"][0] == "0" else [hour % 12, hour % 12 + 12]
        yield Timed(found.start(), found.end(), tuple(3600 * one + rest for one in hours))
