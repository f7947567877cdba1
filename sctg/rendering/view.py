"""What there is to show of a record, whatever the format."""

import re
from dataclasses import dataclass
from itertools import groupby

from sctg.core.records import DEFAULT_FIELDS, Fields, Record, Unit, generated_units_of, strings_at, units_of
from sctg.core.schema import NO_ROLE, Schema
from sctg.core.text import one_line
from sctg.facts.records import REASONS, listed_facts, read_fact
from sctg.facts.sheet import fact_line

MACHINE_WRITTEN = "[Machine-written. Its names, numbers and quotations are invented, and it may be false.]"
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Text from a record must not steer the terminal, or turn its neighbours around."""
    return _DIRECTION_OVERRIDES.sub("", one_line(text))


class Legend:
    """The label and the number of each role. One that the schema lacks is shown by its id."""

    def __init__(self, schema: Schema | None) -> None:
        self._labels = {role.id: role.label for role in schema.roles} if schema else {}
        self.roles = list(self._labels)

    def label(self, role: str) -> str:
        return printable(self._labels.get(role, role))

    def number(self, role: str) -> int | None:
        if role in ("", NO_ROLE):
            return None
        if role not in self.roles:
            self.roles.append(role)
        return self.roles.index(role)


@dataclass(frozen=True)
class Shown:
    """A unit. `role` is the planned one if there is one, and `found` what the labeller read. Either may be empty."""

    text: str
    role: str
    found: str

    @property
    def missed(self) -> bool:
        return self.found not in ("", self.role)


@dataclass(frozen=True)
class Passage:
    """`units` is empty if none has a role. `facts` holds each fact with the reason for its place, if one is given."""

    paragraphs: list[str]
    units: list[Shown]
    facts: list[tuple[str, str]]
    machine_written: bool = False


def _passage(units: list[Unit], prose: object, machine_written: bool = False) -> Passage:
    groups = groupby(units, lambda unit: unit.get("paragraph"))
    joined = [" ".join(unit["text"] for unit in group) for _, group in groups]
    paragraphs = map(printable, re.split(r"\n\s*\n", prose) if isinstance(prose, str) else joined)
    shown = [
        Shown(printable(one["text"]), one.get("planned") or one.get("role") or "", one.get("role") or "")
        for one in units
    ]
    return Passage(list(filter(None, paragraphs)), shown if any(one.role for one in shown) else [], [], machine_written)


def generated_passage(record: Record) -> Passage | None:
    generated = record.get("generated")
    if generated is None:
        return None
    only_text = isinstance(generated, dict) and "units" not in generated and isinstance(generated.get("text"), str)
    return _passage([] if only_text else generated_units_of(record), generated.get("text"), machine_written=True)


def has_source(record: Record, fields: Fields = DEFAULT_FIELDS) -> bool:
    return any(record.get(key) is not None for key in ("units", "facts", fields.text_key))


def source_passage(record: Record, fields: Fields = DEFAULT_FIELDS) -> Passage:
    if record.get("units") is not None:
        return _passage(units_of(record), None)
    if record.get("facts") is not None and (REASONS in record or record.get(fields.text_key) is None):
        reasons = iter(strings_at(record, REASONS))
        lines = (fact_line(read_fact(fact)) for fact in listed_facts(record))
        return Passage([], [], [(printable(line), printable(next(reasons, ""))) for line in lines])
    return _passage([], fields.text(record))


def main_passage(record: Record, source: bool = False, fields: Fields = DEFAULT_FIELDS) -> Passage:
    """The generated text if there is one and `source` is not asked for, else the record's own."""
    return (None if source else generated_passage(record)) or source_passage(record, fields)
