"""The keys of a record, and checked access to them. Input is not checked until a stage reads the key."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Number
from typing import Any, NotRequired, Required, TypedDict

from sctg.core.errors import RecordError

JsonObject = dict[str, Any]


class Unit(TypedDict, total=False):
    text: Required[str]
    paragraph: int
    start: int
    end: int
    role: str
    confidence: float
    gold: str
    planned: str | None
    forced: bool
    facts: list[int]
    fallback: bool
    source: int
    moved: bool


class Fact(TypedDict):
    type: str
    value: Any
    subject: NotRequired[str]
    text: NotRequired[str]
    role: NotRequired[str]


class Finding(TypedDict):
    kind: str
    role: str
    units: list[int]
    message: str


class Generated(TypedDict, total=False):
    text: str
    units: list[Unit]
    model: str
    mode: str
    seed: int
    ranker: str | None
    guide: str
    labeler: str
    decoding: JsonObject
    ground: str
    skipped: list[str]
    blank: list[int]
    unsupported: list[JsonObject]
    omitted: list[int]
    entailer: str
    style: str
    approved: list[JsonObject]
    gaps: list[JsonObject]


class Record(TypedDict, total=False):
    id: str | int | float
    title: str
    headline: str
    text: str
    ingredients: list[str]
    schema: str
    units: list[Unit]
    labeler: str
    plan: list[str]
    facts: list[Fact]
    orders: list[list[str]]
    order_reasons: list[str]
    references: list[str]
    findings: list[Finding]
    norm: JsonObject
    generated: Generated
    scores: dict[str, float]
    ratings: dict[str, float]


def describe_type(value: object) -> str:
    if value is None:
        return "null"
    names = {bool: "true or false", str: "a string", list: "a list", dict: "an object"}
    return names.get(type(value), "a number" if isinstance(value, Number) else f"of type {type(value).__name__}")


def wrong_type(key: str, value: object, wanted: str) -> RecordError:
    return RecordError(f'"{key}" is {describe_type(value)}, not {wanted}')


def string_at(holder: Mapping[str, object], key: str, path: str = "") -> str:
    if key not in holder:
        raise RecordError(f'no "{path}{key}"')
    value = holder[key]
    if not isinstance(value, str):
        raise wrong_type(path + key, value, "a string")
    return value


def checked_list(values: object, path: str, wanted: str, kind: type, each: str) -> list[Any]:
    """`wanted` and `each` say in a message what the list and its items must be."""
    if not isinstance(values, list):
        raise wrong_type(path, values, wanted)
    for index, value in enumerate(values):
        if not isinstance(value, kind):
            raise wrong_type(f"{path}[{index}]", value, each)
    return values


def strings_at(holder: Mapping[str, object], key: str) -> list[str]:
    """Return a list of strings; a key that is absent or null gives an empty one."""
    values = holder.get(key)
    return [] if values is None else checked_list(values, key, "a list of strings", str, "a string")


@dataclass(frozen=True)
class Fields:
    """The keys that hold the title and the text. By default the title is `title`, else `headline`."""

    title_key: str | None = None
    text_key: str = "text"

    def text(self, record: Record) -> str:
        return string_at(record, self.text_key)

    def title(self, record: Record, required: bool = False) -> str:
        if self.title_key is not None and self.title_key not in record:
            raise RecordError(f'no "{self.title_key}"')
        keys = ("title", "headline") if self.title_key is None else (self.title_key,)
        titles = (string_at(record, key) for key in keys if record.get(key) is not None)
        title = next(titles, None)
        if title is None and required:
            raise RecordError(f'no "{keys[0]}" to write from; add one, or name its key with --title-field')
        return title or next(titles, "")


DEFAULT_FIELDS = Fields()


def _checked_units(value: object, path: str) -> list[Unit]:
    units = checked_list(value, path, "a list", dict, 'an object with "text"')
    for index, unit in enumerate(units):
        string_at(unit, "text", f"{path}[{index}].")
        for key in ("role", "planned"):
            if unit.get(key) is not None:
                string_at(unit, key, f"{path}[{index}].")
    return units


def units_of(record: Record) -> list[Unit]:
    if record.get("units") is None:
        raise RecordError('no "units"; run sctg-segment first')
    return _checked_units(record["units"], "units")


def generated_units_of(record: Record) -> list[Unit]:
    generated = record.get("generated")
    if generated is None:
        raise RecordError('no "generated"; run sctg-generate first')
    if not isinstance(generated, dict):
        raise wrong_type("generated", generated, "an object")
    if "units" not in generated:
        raise RecordError('no "generated.units"; run sctg-generate first')
    return _checked_units(generated["units"], "generated.units")


def roles_of(units: list[Unit], path: str = "units") -> list[str]:
    for index, unit in enumerate(units):
        if not unit.get("role"):
            raise RecordError(f'no "role" in {path}[{index}]; run sctg-label first')
    return [unit["role"] for unit in units]
