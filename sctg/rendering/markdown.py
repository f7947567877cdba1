"""A record as Markdown."""

import re

from sctg.core.records import DEFAULT_FIELDS, Fields, Record
from sctg.core.schema import Schema
from sctg.rendering.view import Legend, UnitView, main_passage, printable

# Markup anywhere, an underscore that is not inside a word, and what opens a list or a rule.
_MARKUP = re.compile(r"[\\`*\[\]<>|&$~#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")


def escape(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


class MarkdownRenderer:
    def __init__(self, schema: Schema | None, roles: bool = True) -> None:
        self._roles, self._legend = roles, Legend(schema)

    def render(self, record: Record, source: bool = False, fields: Fields = DEFAULT_FIELDS, notice: bool = True) -> str:
        title, passage = printable(fields.title(record)), main_passage(record, source, fields, notice)
        blocks = [f"## {escape(title)}" if title else "---"]
        if passage.notice:
            blocks.append(f"> {passage.notice.strip('[]')}")
        blocks += (f"**{escape(finding)}**" for finding in passage.review_lines(self._roles))
        if self._roles and passage.units:
            blocks.append("\n".join(map(self._item, passage.units)))
        else:
            blocks += map(escape, passage.paragraphs)
        blocks += (f"**{escape(warning)}**" for warning in passage.warnings(self._roles))
        facts = (f"- {escape(fact)}{f' *({escape(reason)})*' if reason else ''}" for fact, reason in passage.facts)
        return "".join(f"{block}\n\n" for block in (*blocks, "\n".join(facts)) if block)

    def _item(self, unit: UnitView) -> str:
        role, found = (escape(self._legend.label(one)) for one in (unit.role, unit.found))
        notes = (f" *(reads as: {found})*" if unit.missed else "") + "".join(f" *({mark})*" for mark in unit.marks)
        remarks = [*map(escape, unit.facts), *(f"**{escape(fault)}**" for fault in (*unit.faults, *unit.notes))]
        remarks += [f"Source: {escape(passage)}" for passage in unit.evidence]
        opening = f"**{role}:** " * bool(role) + f"({unit.number}) " * bool(unit.number)
        return "\n  - ".join(
            [
                f"- {opening}{escape(unit.text)}{notes}",
                *remarks,
            ]
        )
