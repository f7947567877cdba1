"""What some source texts say, and which numbers, dates, names and quotations of another text they lack."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from sctg.core.concordance import Concordance
from sctg.core.text import one_line
from sctg.english.dates import MONTHS, WEEKDAYS, Dated, Day, Timed, blank, find_dates, find_times
from sctg.english.names import KnownNames, Name, find_names
from sctg.english.numbers import VAGUE, Number, find_numbers
from sctg.english.quantities import Quantities, Spans
from sctg.english.words import FUNCTION_WORDS, words_in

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
    before = words_in(text[max(0, number.start - 40) : number.start])
    after = words_in(text[number.end : number.end + 40])
    return "".join(before[-1:]), "".join(after[:1])


class Evidence:
    """Unless it is `exact`, a right conversion of a number is supported too, and so is a rounding that says so."""

    def __init__(self, sources: Iterable[str] = (), exact: bool = False) -> None:
        self.names, self._is_exact = KnownNames(), exact
        self._numbers: list[tuple[Number, str]] = []
        self._wordings: list[str] = []
        # Each date also stands here with parts left out, so that "May 2021" is one look-up.
        self._days: set[Day] = set()
        self._yearless: set[Day] = set()
        self._weekdays: set[str] = set()
        self._times: set[int] = set()
        self._measures: dict[Fraction, set[str]] = defaultdict(set)
        self._followers: set[tuple[Fraction, str]] = set()
        self._labels: set[tuple[str, Fraction]] = set()
        self._framed: set[tuple[str, str]] = set()
        for source in sources:
            self._add(source)

    @cached_property
    def _wording(self) -> Concordance:
        return Concordance("\n".join(self._wordings))

    @cached_property
    def _quantities(self) -> Quantities:
        return Quantities(number for number, _ in self._numbers)

    @cached_property
    def _spans(self) -> Spans:
        return Spans(self._numbers)

    @cached_property
    def _decades(self) -> set[int]:
        years = {*map(int, self._measures), *(day.year for day in self._days)}
        return {part // 10 * 10 for year in years if 1000 < year < 3000 for part in (year, year % 100)}

    def _add(self, source: str) -> None:
        text = one_line(source)
        reading = read(text)
        self.names.add(text)
        self.names.words.update(words_in(reading.rest))
        self._wordings.append(_spaced(text))
        for start, end, days in reading.dates:
            for day in days:
                self._days |= day.vaguer()
                self._yearless |= set() if day.year else day.vaguer()
                self._weekdays.add((day.weekday() or "").lower())
            # The 4 of "Room 4 – 16 June" only looks like the start of a range.
            if text[start:end].isdigit():
                self._measures[Fraction(text[start:end])].add("")
        self._times.update(time for timed in reading.times for time in timed.readings)
        for number in reading.numbers:
            self._numbers.append((number, text))
            self._measures[number.value].add(number.measure)
            self._framed.add(frame := _frame(text, number))
            self._followers.add((number.value, frame[1]))
            self._labels.update([(frame[0], number.value)] if frame[1] in FUNCTION_WORDS or not frame[1] else [])
        # In "5 to 10 million" the first number takes the scale of the second.
        for first, second in zip(reading.numbers, reading.numbers[1:], strict=False):
            scale = re.search(r"(?i)illion|thousand", text[second.start : second.end])
            if scale and text[first.end : second.start].strip() in ("to", "and", "or", "-", "–"):
                self._measures[first.value * 1000 ** ((len(str(abs(int(second.value)))) - 1) // 3)].add("")

    def unsupported(self, text: str) -> list[Claim]:
        """`text` is on one line."""
        reading = read(text)
        figures = self._figures(text, reading, lambda number: self._quantities.account_for(number, text))
        return sorted([*figures, *self._names(reading.rest), *self._quotations(text)])

    def has_figures(self, text: str) -> bool:
        """Whether the sources tell each figure of the text, if only converted or rounded."""
        return not any(self._figures(text, read(text), lambda number: self._spans.hold(number)))

    def _figures(self, text: str, reading: Reading, is_derived: Callable[[Number], bool]) -> Iterator[Claim]:
        wrong = [(*one[:2], "date") for one in reading.dates if not any(map(self._has_day, one.readings))]
        wrong += [(*one[:2], "date") for one in reading.times if self._times.isdisjoint(one.readings)]
        numbers = (one for one in reading.numbers if not self._has_number(one) or self._displaces(text, one))
        wrong += [(*one[:2], "number") for one in numbers if self._is_exact or not is_derived(one)]
        for pattern, kind in ((VAGUE, "number"), (_RELATIVE_DAYS, "date")):
            wrong += [(*one.span(), kind) for one in pattern.finditer(text) if one[0].lower() not in self.names.words]
        return (Claim(start, text[start:end], kind) for start, end, kind in wrong)

    def _has_day(self, day: Day) -> bool:
        if day in self._days:
            return True
        # A source may give the year in one place, and the day or the month in another.
        month = MONTHS[day.month - 1].lower() if 0 < day.month <= len(MONTHS) and not day.day else None
        has_lone_month = month in self.names.words and Day(0, day.month, 0) not in self._days
        has_rest = day[1:] == (0, 0) or day._replace(year=0) in self._yearless or has_lone_month
        return has_rest and (Fraction(day.year) in self._measures or Day(day.year, 0, 0) in self._days)

    def _has_number(self, number: Number) -> bool:
        if measures := self._measures.get(number.value):
            return not number.measure or not measures.isdisjoint((number.measure, ""))
        if number.measure:
            return False
        if number.form == "decade":
            return number.value in self._decades
        whole = int(number.value)
        as_date = Day(0, 0, whole) if number.form == "ordinal" else Day(whole, 0, 0)
        return number.value == whole != 0 and as_date in self._days

    def _displaces(self, text: str, number: Number) -> bool:
        """Whether the sources have the words on each side of it around another number, and never around this one."""
        frame = _frame(text, number)
        is_telling = all(frame) and not FUNCTION_WORDS.issuperset(frame)
        is_labelled = frame[0] not in FUNCTION_WORDS and (frame[0], number.value) in self._labels
        return is_telling and frame in self._framed and not (is_labelled or (number.value, frame[1]) in self._followers)

    def _names(self, rest: str) -> Iterator[Claim]:
        for name in find_names(rest):
            if not self.names.supports(name) and not self._has_calendar_word(name):
                is_date = name.words[-1] in _MONTH_NUMBERS.keys() | _WEEKDAYS
                yield Claim(name.start, rest[name.start : name.end], "date" if is_date else "name")

    def _has_calendar_word(self, name: Name) -> bool:
        word = name.words[-1] if len(name.words) == 1 + name.doubtful or len(name.words) == 1 else ""
        return bool(word) and (word in self._weekdays or Day(0, _MONTH_NUMBERS.get(word, -1), 0) in self._days)

    def _quotations(self, text: str) -> Iterator[Claim]:
        for found in QUOTATION.finditer(text):
            group = str(found.lastgroup)
            parts = [_spaced(part) for part in _LEFT_OUT.split(found[group]) if words_in(part)]
            if not all(part in self._wording for part in parts):
                yield Claim(found.start(group), found[group], "quotation")
