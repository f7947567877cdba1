"""What some source texts say, and which numbers, dates, names and quotations of another text they lack."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from sctg.core.text import one_line
from sctg.grounding.dates import MONTHS, WEEKDAYS, Dated, Day, Timed, blank, find_dates, find_times
from sctg.grounding.names import KnownNames, Name, find_names
from sctg.grounding.numbers import VAGUE, Number, find_numbers
from sctg.grounding.words import FUNCTION_WORDS, words_in

QUOTATION = re.compile(
    r"“(?P<curly>[^“”]+)”|(?<![\w\"])\"(?P<straight>[^\s\"][^\"]*)\"|«(?P<angle>[^«»]+)»"
    r"|(?<![\w'’])['‘](?P<single>[^\W\d](?:[^'‘’]|(?<=\w)['’](?=\w))*)['’](?!\w)"
)
_LEFT_OUT = re.compile(r"\.\.\.|…|\. \. \.|\[[^\]]*\]")
_RELATIVE_DAYS = re.compile(r"\b(?:yesterday|tomorrow|tonight)\b", re.IGNORECASE)
_MONTH_NUMBERS = {month.lower(): number for number, month in enumerate(MONTHS, 1)}
_WEEKDAYS = {day.lower() for day in WEEKDAYS}


class Claim(NamedTuple):
    start: int
    text: str
    kind: str


class Reading(NamedTuple):
    """A text's parts. Each character belongs to one date, time or number at most."""

    dates: list[Dated]
    times: list[Timed]
    numbers: list[Number]
    rest: str


def read(text: str) -> Reading:
    dates = find_dates(text)
    text = blank(text, [one[:2] for one in dates])
    times = list(find_times(text))
    text = blank(text, [one[:2] for one in times])
    numbers = list(find_numbers(text))
    return Reading(dates, times, numbers, blank(text, [one[:2] for one in numbers]))


def _spaced(text: str) -> str:
    return f" {' '.join(words_in(text))} "


def _frame(text: str, number: Number) -> tuple[str, str]:
    """The words on each side."""
    before, after = words_in(text[max(0, number.start - 40) : number.start]), words_in(text[number.end :][:40])
    return "".join(before[-1:]), "".join(after[:1])


class Evidence:
    def __init__(self, sources: Iterable[str] = ()) -> None:
        self.names = KnownNames()
        self._wordings: list[str] = []
        self._days: set[Day] = set()
        self._times: set[int] = set()
        self._measures: dict[Fraction, set[str]] = defaultdict(set)
        self._frames: dict[Fraction, set[tuple[str, str]]] = defaultdict(set)
        self._framed: set[tuple[str, str]] = set()
        for source in sources:
            self.add(source)

    def add(self, source: str) -> None:
        text = one_line(source)
        reading = read(text)
        self.names.add(text)
        self.names.words.update(words_in(reading.rest))
        self._wordings.append(_spaced(text))
        self._days.update(day for dated in reading.dates for day in dated.readings)
        self._times.update(time for timed in reading.times for time in timed.readings)
        for number in reading.numbers:
            self._measures[number.value].add(number.measure)
            self._frames[number.value].add(_frame(text, number))
            self._framed.add(_frame(text, number))
        # In "5 to 10 million" and "between 5 and 10 May" the first number leans on the second.
        for first, second in zip(reading.numbers, reading.numbers[1:], strict=False):
            scale = re.search(r"(?i)illion|thousand", text[second.start : second.end])
            if scale and text[first.end : second.start].strip() in ("to", "and", "or", "-", "–"):
                self._measures[first.value * 1000 ** ((len(str(int(second.value))) - 1) // 3)].add("")

    def unsupported(self, text: str) -> list[Claim]:
        """`text` is on one line."""
        reading = read(text)
        claims = [*self._figures(text, reading), *self._names(reading.rest), *self._quotations(text)]
        return sorted(claims)

    def has_figures(self, text: str) -> bool:
        return not any(self._figures(text, read(text)))

    def _figures(self, text: str, reading: Reading) -> Iterator[Claim]:
        wrong: list[tuple[int, int, str]] = []
        wrong += [(*one[:2], "date") for one in reading.dates if not any(map(self._has_day, one.readings))]
        wrong += [(*one[:2], "date") for one in reading.times if self._times.isdisjoint(one.readings)]
        wrong += [
            (*one[:2], "number") for one in reading.numbers if not self._has_number(one) or self._displaces(text, one)
        ]
        for pattern, kind in ((VAGUE, "number"), (_RELATIVE_DAYS, "date")):
            wrong += [(*one.span(), kind) for one in pattern.finditer(text) if one[0].lower() not in self.names.words]
        return (Claim(start, text[start:end], kind) for start, end, kind in wrong)

    def _has_day(self, day: Day) -> bool:
        if any(known.covers(day) for known in self._days):
            return True
        # A source may give the year in one place, and the day or the month in another.
        has_rest = Day(0, day.month, day.day) in self._days or (
            not day.day and 0 < day.month <= len(MONTHS) and self._has_lone_month(day.month)
        )
        return has_rest and (Fraction(day.year) in self._measures or any(one.year == day.year for one in self._days))

    def _has_lone_month(self, month: int) -> bool:
        return MONTHS[month - 1].lower() in self.names.words and not any(day.month == month for day in self._days)

    def _has_number(self, number: Number) -> bool:
        if measures := self._measures.get(number.value):
            return not number.measure or not measures.isdisjoint((number.measure, ""))
        if number.measure:
            return False
        if number.form == "decade":
            years = {*map(int, self._measures), *(day.year for day in self._days)}
            return any(
                1000 < year < 3000 and number.value in (year // 10 * 10, year % 100 // 10 * 10) for year in years
            )
        return any(number.value == (day.day if number.form == "ordinal" else day.year) != 0 for day in self._days)

    def _displaces(self, text: str, number: Number) -> bool:
        """Whether it stands between the very words that the sources have around another number, and never around it."""
        frame = _frame(text, number)
        is_telling = all(frame) and not FUNCTION_WORDS.issuperset(frame)
        own = self._frames.get(number.value, ())
        return is_telling and frame in self._framed and not any(one[1] == frame[1] for one in own)

    def _names(self, rest: str) -> Iterator[Claim]:
        for name in find_names(rest):
            if not self.names.supports(name) and not self._has_calendar_word(name):
                is_date = name.words[-1] in _MONTH_NUMBERS.keys() | _WEEKDAYS
                yield Claim(name.start, rest[name.start : name.end], "date" if is_date else "name")

    def _has_calendar_word(self, name: Name) -> bool:
        word = name.words[-1] if len(name.words) == 1 + name.doubtful or len(name.words) == 1 else ""
        return any(
            day.month == _MONTH_NUMBERS.get(word) or (day.weekday() or "?").lower() == word for day in self._days
        )

    def _quotations(self, text: str) -> Iterator[Claim]:
        for found in QUOTATION.finditer(text):
            group = str(found.lastgroup)
            parts = [_spaced(part) for part in _LEFT_OUT.split(found[group]) if words_in(part)]
            if not all(any(part in wording for wording in self._wordings) for part in parts):
                yield Claim(found.start(group), found[group], "quotation")
