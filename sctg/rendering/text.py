"""A record as text for a terminal or a file."""

import textwrap
from collections.abc import Iterator

from sctg.core.records import DEFAULT_FIELDS, Fields, Record
from sctg.core.schema import Schema
from sctg.rendering.view import Legend, UnitView, main_passage, printable

_BOLD, _DIM, _RESET = "\x1b[1m", "\x1b[2m", "\x1b[0m"
_COLOURS = [f"\x1b[{code}m" for code in (31, 32, 33, 34, 35, 36, 91, 94, 92, 95, 93, 96)]


class TextRenderer:
    """`roles` puts each unit beside its role; without it, the text is set as prose. Width 0 does not wrap."""

    def __init__(self, schema: Schema | None, colour: bool = False, roles: bool = True, width: int = 0) -> None:
        self._colour, self._roles, self._width, self._legend = colour, roles, width, Legend(schema)

    def render(self, record: Record, source: bool = False, fields: Fields = DEFAULT_FIELDS, notice: bool = True) -> str:
        """Show the generated text if there is one and `source` is not asked for, else the record's own."""
        title, passage = printable(fields.title(record)), main_passage(record, source, fields, notice)
        lines = [self._paint(title, _BOLD)] if title else []
        if passage.notice:
            lines += [self._paint(line, _DIM) for line in self._wrap(passage.notice)]
        if self._roles and passage.units:
            body = list(self._beside_roles(passage.units))
        else:
            body = [line for text in passage.paragraphs for line in ("", *self._wrap(text))][1:]
        body += [self._paint(line, _BOLD) for one in passage.warnings(self._roles) for line in self._wrap(f"!! {one}")]
        for fact, reason in passage.facts:
            body += [*self._wrap(fact), *(self._paint(f"    {line}", _DIM) for line in self._wrap(reason, 4) if line)]
        return "\n".join([*lines, *([""] if lines and body else []), *body]) + "\n\n"

    def _beside_roles(self, units: list[UnitView]) -> Iterator[str]:
        label = self._legend.label
        margin = max(len(label(unit.role)) + 2 * bool(unit.role) for unit in units)
        for unit in units:
            colour = self._legend.number(unit.role)
            style = _DIM * bool(unit.role) if colour is None else _COLOURS[colour % len(_COLOURS)]
            note = (f" [reads as: {label(unit.found)}]" if unit.missed else "") + " [fallback]" * unit.fallback
            for number, line in enumerate(self._wrap(unit.text + note, margin)):
                yield self._paint(("" if number else label(unit.role)).ljust(margin) + line, style)
            remarks = [*((f"<- {fact}", _DIM) for fact in unit.facts), *((f"!! {one}", _BOLD) for one in unit.faults)]
            remarks += [(f"   source: {passage}", "") for passage in unit.evidence]
            for remark, weight in remarks:
                yield from (self._paint(" " * (margin + 4) + line, weight) for line in self._wrap(remark, margin + 4))

    def _wrap(self, text: str, margin: int = 0) -> list[str]:
        if not self._width or not text:
            return [text]
        return textwrap.wrap(text, max(20, self._width - margin), break_long_words=False, break_on_hyphens=False)

    def _paint(self, text: str, style: str) -> str:
        return f"{style}{text}{_RESET}" if self._colour and style else text
