"""Whether a number is a right conversion of another, or a rounding that says so."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from sctg.core.sequences import grouped
from sctg.english.numbers import Number
from sctg.english.units import in_base_units

_HEDGE = re.compile(
    r"(?i)(?:\b(?P<near>about|around|roughly|approximately|approx\.|some|circa|close to|an estimated)|~"
    r"|\b(?P<below>nearly|almost|under|less than|fewer than)|\b(?P<above>over|more than|at least|above)) ?$"
)
_ROUNDED, _CONVERTED = 0.1, 0.03  # The most by which each may be out.
_LARGEST = 10**60


def _step(value: Fraction) -> Fraction:
    """The place of the last digit that counts: 1,000 for 5,000, and 0.1 for 12.4."""
    steps = (Fraction(10) ** power for power in range(15, -7, -1))
    return next((step for step in steps if value and value % step == 0), Fraction(0))


class _Span(NamedTuple):
    """What a number may stand for, in SI units. Unless it is called a rounding, only a number in another unit."""

    kind: str
    least: float
    most: float
    other_than: str | None


def _spans_of(number: Number, text: str) -> list[_Span]:
    if number.form or abs(number.value) >= _LARGEST:
        return []
    hedge = _HEDGE.search(text[max(0, number.start - 16) : number.start])
    value, step = float(number.value), float(_step(number.value))
    is_bound = hedge is not None and hedge.lastgroup in ("below", "above")
    room = min(step if is_bound else step / 2, (_ROUNDED if hedge else _CONVERTED) * abs(value)) + 1e-9 * abs(value)
    least, most = value - room * (not (hedge and hedge["above"])), value + room * (not (hedge and hedge["below"]))
    if not (hedge or number.measure):
        return []
    (kind, low), (_, high) = (in_base_units(end, number.measure) for end in (least, most))
    # A bare number may have its unit elsewhere, as in the name of a column.
    return (
        [_Span(kind, low, high, None), _Span("", least, most, None)]
        if hedge
        else [_Span(kind, low, high, number.measure)]
    )


def _size_of(number: Number) -> tuple[str, float]:
    return (
        ("none", 0)
        if number.form or abs(number.value) >= _LARGEST
        else in_base_units(float(number.value), number.measure)
    )


class Quantities:
    """A source's numbers, in the order of their size within each thing that they measure."""

    def __init__(self, numbers: Iterable[Number]) -> None:
        sizes = sorted({(*_size_of(number), number.measure) for number in numbers})
        self._sizes = grouped((kind, (size, unit)) for kind, size, unit in sizes)

    def account_for(self, number: Number, text: str) -> bool:
        """Whether the number, as it stands in the text, is one of them in another unit or avowedly rounded."""
        for kind, least, most, other_than in _spans_of(number, text):
            sizes = self._sizes[kind]
            first, last = bisect_left(sizes, (least, "")), bisect_left(sizes, (most, "~"))
            if any(sizes[at][1] != other_than for at in range(first, last)):
                return True
        return False


class Spans:
    """The same question the other way round: whether a draft's numbers stand for one that is given."""

    def __init__(self, numbers: Iterable[tuple[Number, str]]) -> None:
        self._spans = grouped((span.kind, span) for number, text in numbers for span in _spans_of(number, text))

    def hold(self, number: Number) -> bool:
        kind, size = _size_of(number)
        return any(one.least <= size <= one.most and one.other_than != number.measure for one in self._spans[kind])
