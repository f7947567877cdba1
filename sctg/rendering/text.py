"""A record as text for a terminal or a file."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence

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
        for finding in passage.review_lines(self._roles):
            lines += [self._paint(line, _BOLD) for line in self._wrap(f"{'!! ' * bool(passage.findings)}{finding}")]
        if self._roles and passage.norm:
            lines += self._strips(
                {"Proposed" if passage.proposed else "This text": passage.roles, "Usual": passage.norm}
            )
        if self._roles and passage.units:
            body = list(self._beside_roles(passage.units))
        else:
            body = [line for text in passage.paragraphs for line in ("", *self._wrap(text))][1:]
        body += [self._paint(line, _BOLD) for one in passage.warnings(self._roles) for line in self._wrap(f"!! {one}")]
        for fact, reason in passage.facts:
            body += [*self._wrap(fact), *(self._paint(f"    {line}", _DIM) for line in self._wrap(reason, 4) if line)]
        return "\n".join([*lines, *([""] if lines and body else []), *body]) + "\n\n"

    def _style(self, role: str) -> str:
        colour = self._legend.number(role)
        return _DIM * bool(role) if colour is None else _COLOURS[colour % len(_COLOURS)]

    def _strips(self, strips: Mapping[str, Sequence[str]]) -> Iterator[str]:
        """A letter stands for each unit, and a long document is thinned to the length of its norm."""
        letters, size = (
            self._legend.letters([role for roles in strips.values() for role in roles]),
            len(strips["Usual"]),
        )
        for name, roles in strips.items():
            shown = [roles[place * len(roles) // size] for place in range(size)] if roles else []
            yield f"{name:<11}" + "".join(self._paint(letters[role], self._style(role)) for role in shown)
        key = ", ".join(f"{letter}={self._legend.label(role)}" for role, letter in letters.items())
        yield from (self._paint(" " * 11 + line, _DIM) for line in self._wrap(key, 11))

    def _beside_roles(self, units: list[UnitView]) -> Iterator[str]:
        label = self._legend.label
        margin = max(len(label(unit.role)) + 2 * bool(unit.role) for unit in units)
        for unit in units:
            style, text = self._style(unit.role), f"{unit.number}. " * bool(unit.number) + unit.text
            note = (f" [reads as: {label(unit.found)}]" if unit.missed else "") + "".join(
                f" [{mark}]" for mark in unit.marks
            )
            for number, line in enumerate(self._wrap(text + note, margin)):
                yield self._paint(("" if number else label(unit.role)).ljust(margin) + line, style)
            remarks = [
                *((f"<- {fact}", _DIM) for fact in unit.facts),
                *((f"!! {one}", _BOLD) for one in (*unit.faults, *unit.notes)),
            ]
            remarks += [(f"   source: {passage}", "") for passage in unit.evidence]
            for remark, weight in remarks:
                yield from (self._paint(" " * (margin + 4) + line, weight) for line in self._wrap(remark, margin + 4))

    def _wrap(self, text: str, margin: int = 0) -> list[str]:
        if not self._width or not text:
            return [text]
        return textwrap.wrap(text, max(20, self._width - margin), break_long_words=False, break_on_hyphens=False)

    def _paint(self, text: str, style: str) -> str:
        return f"{style}{text}{_RESET}" if self._colour and style else text
