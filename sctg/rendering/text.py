"""A record as text for a terminal or a file."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from sctg.core.records import DEFAULT_FIELDS, Fields, Record, Unit, generated_units_of, strings_at, units_of
from sctg.core.schema import NO_ROLE, Schema
from sctg.core.text import one_line
from sctg.facts.records import REASONS, listed_facts, read_fact
from sctg.facts.sheet import fact_line

MACHINE_WRITTEN = "[Machine-written. Its names, numbers and quotations are invented, and it may be false.]"

_BOLD, _DIM, _RESET = "\x1b[1m", "\x1b[2m", "\x1b[0m"
_COLOURS = [f"\x1b[{code}m" for code in (31, 32, 33, 34, 35, 36, 91, 94, 92, 95, 93, 96)]
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


def _safe(text: str) -> str:
    """Text from a record must not steer the terminal."""
    return _DIRECTION_OVERRIDES.sub("", one_line(text))


class TextRenderer:
    """`roles` puts each unit beside its role; without it, the text is set as prose. Width 0 does not wrap."""

    def __init__(self, schema: Schema | None, colour: bool = False, roles: bool = True, width: int = 0) -> None:
        self._colour, self._roles, self._width = colour, roles, width
        self._labels = {role.id: role.label for role in schema.roles} if schema else {}
        self._order = list(self._labels)

    def render(self, record: Record, source: bool = False, fields: Fields = DEFAULT_FIELDS) -> str:
        """Show the generated text if there is one and `source` is not asked for, else the record's own."""
        title = _safe(fields.title(record))
        lines = [self._paint(title, _BOLD)] if title else []
        if record.get("generated") is not None and not source:
            lines += [self._paint(line, _DIM) for line in self._wrap(MACHINE_WRITTEN)]
            units = generated_units_of(record)
            prose = record["generated"].get("text")
        elif record.get("units") is not None:
            units, prose = units_of(record), None
        elif record.get("facts") is not None and (REASONS in record or record.get(fields.text_key) is None):
            return "\n".join([*lines, *([""] if lines else []), *self._facts(record)]) + "\n\n"
        else:
            units, prose = [], fields.text(record)
        if self._roles and any(unit.get("role") or unit.get("planned") for unit in units):
            body = self._beside_roles(units)
        else:
            paragraphs = re.split(r"\n\s*\n", prose) if isinstance(prose, str) else _paragraphs(units)
            body = [line for text in paragraphs if text.strip() for line in ("", *self._wrap(_safe(text)))][1:]
        return "\n".join([*lines, *([""] if lines and body else []), *body]) + "\n\n"

    def _facts(self, record: Record) -> Iterator[str]:
        reasons = iter(strings_at(record, REASONS))
        for fact in listed_facts(record):
            yield from self._wrap(_safe(fact_line(read_fact(fact))))
            for line in self._wrap(_safe(next(reasons, "")), 4):
                yield from [self._paint(f"    {line}", _DIM)] if line else []

    def _beside_roles(self, units: list[Unit]) -> list[str]:
        roles = [unit.get("planned") or unit.get("role") or "" for unit in units]
        margin = max(len(self._label(role)) for role in roles) + 2
        lines = []
        for unit, role in zip(units, roles, strict=True):
            found = unit.get("role") or role
            note = f" [reads as: {self._label(found)}]" if found != role else ""
            for number, line in enumerate(self._wrap(_safe(unit["text"]) + note, margin)):
                lines.append(self._paint(("" if number else self._label(role)).ljust(margin) + line, self._style(role)))
        return lines

    def _label(self, role: str) -> str:
        return _safe(self._labels.get(role, role))

    def _style(self, role: str) -> str:
        if role in ("", NO_ROLE):
            return _DIM
        if role not in self._order:
            self._order.append(role)
        return _COLOURS[self._order.index(role) % len(_COLOURS)]

    def _wrap(self, text: str, margin: int = 0) -> list[str]:
        if not self._width:
            return [text]
        return textwrap.wrap(text, max(20, self._width - margin), break_long_words=False, break_on_hyphens=False) or [
            ""
        ]

    def _paint(self, text: str, style: str) -> str:
        return f"{style}{text}{_RESET}" if self._colour else text


def _paragraphs(units: list[Unit]) -> list[str]:
    return [" ".join(unit["text"] for unit in group) for _, group in groupby(units, lambda unit: unit.get("paragraph"))]
