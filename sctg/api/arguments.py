"""The keywords of the public functions. An annotation says what one takes, both in Python and as a flag."""

import csv
import inspect
import math
import numbers
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, fields
from functools import wraps
from typing import Annotated, Any, Literal, ParamSpec, TypeVar, get_args, get_origin

from sctg.core.errors import SctgError, UsageError
from sctg.core.text import one_line

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Range:
    low: float
    high: float | None = None
    open: bool = False  # Whether `low` itself is refused.

    def __contains__(self, value: float) -> bool:
        above = value > self.low if self.open else value >= self.low
        return above and value < math.inf and (self.high is None or value <= self.high)

    def __str__(self) -> str:
        return f"{'above' if self.open else 'from'} {self.low}" + (f" up to {self.high}" if self.high else "")


FilePath = str | os.PathLike[str]
Records = Iterable[Mapping[str, Any]]
Names = str | Sequence[str]
Positive = Annotated[int, Range(1)]
Share = Annotated[float, Range(0, 1)]
Rate = Annotated[float, Range(0, open=True)]
Seed = Annotated[int, Range(0, 2**63 - 1)]
Context = Annotated[int, Range(32, 2**17)]
Device = Literal["auto", "cpu", "cuda", "mps"]
Precision = Literal["auto", "fp32", "bf16", "int8"]
UnitKind = Literal["sentence", "paragraph"]
Mode = Literal["local", "past", "full", "none"]
Layout = Literal["paper", "inline"]

# The keywords that the running function was called with, from which a model's card gets its command.
given_keywords: ContextVar[Mapping[str, Any]] = ContextVar("given_keywords")
_NOUNS = {bool: "True or False", str: "a string", int: "a whole number", float: "a finite number"}


def _parts(annotation: Any) -> Iterator[Any]:
    origin = get_origin(annotation)
    yield annotation if origin in (None, Literal) else origin
    for inner in get_args(annotation) if origin not in (Literal, Iterable) else ():
        yield from _parts(inner)


class ValueType:
    """What an annotation allows."""

    def __init__(self, annotation: Any) -> None:
        self._parts = list(_parts(annotation))
        self.choices = [choice for part in self._parts if get_origin(part) is Literal for choice in get_args(part)]
        self.range = next((part for part in self._parts if isinstance(part, Range)), None)
        self.types = [kind for kind in _NOUNS if kind in self._parts]

    def convert(self, name: str, value: Any) -> Any:
        """Return the value as its flag would give it."""
        value = os.fspath(value) if isinstance(value, os.PathLike) else value
        if isinstance(value, list | tuple) and Sequence in self._parts:
            return tuple(self.convert(name, item) for item in value)
        if type(value) in self._parts and not self.range:
            return value
        if value is None and type(None) in self._parts:
            return None
        if isinstance(value, str) and value in self.choices:
            return value
        if isinstance(value, Iterable) and Iterable in self._parts:
            return value
        for kind, wider in ((int, numbers.Integral), (float, numbers.Real)):
            is_number = kind in self.types and isinstance(value, wider) and not isinstance(value, bool)
            if is_number and (not self.range or kind(value) in self.range):
                return kind(value)
        wanted = " or ".join([*map(repr, self.choices), *map(_NOUNS.__getitem__, self.types)])
        raise UsageError(f"{name} is {value!r}, but it must be {wanted} {self.range or ''}".rstrip())


def public(*groups: type) -> Callable[[Callable[Parameters, Result]], Callable[Parameters, Result]]:
    """Check a function's keywords at the call. The fields of `groups` are keywords too, and arrive in `**shared`."""

    def decorate(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
        own = inspect.signature(function)
        listed = [one for some in (own, *map(inspect.signature, groups)) for one in some.parameters.values()]
        places = [one for one in own.parameters.values() if one.kind < one.KEYWORD_ONLY]
        keywords = [one for one in listed if one not in places and one.kind != one.VAR_KEYWORD]
        signature = own.replace(parameters=[*places, *(one.replace(kind=one.KEYWORD_ONLY) for one in keywords)])
        annotations = {one.name: one.annotation for one in keywords}

        @wraps(function)
        def call(*args: Any, **given: Any) -> Result:
            try:
                signature.bind(*args, **given)
            except TypeError as error:
                raise UsageError(f"{function.__name__}() {error}") from None
            for name in given.keys() & annotations.keys():
                given[name] = ValueType(annotations[name]).convert(name, given[name])
            given_keywords.set({name: value for name, value in given.items() if name in annotations})
            try:
                return function(*args, **given)
            except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
                raise SctgError(f"{error.filename}: {error.strerror}") from error

        call.__signature__ = signature  # type: ignore[attr-defined]
        return call

    return decorate


def pick(group: type[Result], shared: Mapping[str, Any]) -> Result:
    """Make the dataclass from those of the keywords that are its fields."""
    return group(**{one.name: shared[one.name] for one in fields(group) if one.name in shared})  # type: ignore[arg-type]


def refuse(wrong: object, message: str) -> None:
    if wrong:
        raise UsageError(message)


def listed(value: Any) -> list[Any]:
    """A flag that can be repeated takes one value or several."""
    return list(value) if isinstance(value, list | tuple) else [value]


def name_list(flag: str, value: Names) -> list[str]:
    """A string is read as a row of CSV, so a name that holds a comma goes in double quotes."""
    cells = next(csv.reader([one_line(value)], skipinitialspace=True), []) if isinstance(value, str) else value
    names = [name for name in map(one_line, cells) if name]
    refuse(not names, f"{flag} holds no name")
    return names
