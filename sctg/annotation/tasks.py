"""A document as it is put before a person, and the code by which it is known when it comes back."""

from dataclasses import dataclass
from itertools import accumulate

from sctg.core.findings import confidence_of
from sctg.core.records import Fields, Record, units_of
from sctg.core.schema import NO_ROLE, Schema
from sctg.core.sheets import row_code
from sctg.core.text import one_line


def text_code(text: str) -> str:
    return row_code(one_line(text))


@dataclass(frozen=True)
class Task:
    """`labels` are those of the roles. A unit with no role has an empty one, and a confidence of 0."""

    title: str
    texts: list[str]
    labels: list[str]
    confidences: list[float]

    @property
    def text(self) -> str:
        """The title, a blank line, and then a line for each unit."""
        return "\n".join([self.title or "Untitled", "", *self.texts])

    @property
    def code(self) -> str:
        return text_code(self.text)


def unit_spans(text: str) -> list[tuple[int, int]]:
    """Return where each unit is in the text of a task."""
    lines = text.split("\n")
    starts = accumulate((len(line) + 1 for line in lines), initial=0)
    return [(start, start + len(line)) for start, line in zip(starts, lines, strict=False)][2:]


def task_of(record: Record, schema: Schema, fields: Fields) -> Task:
    schema.check_record(record)
    units = units_of(record)
    roles = [unit.get("role") or "" for unit in units]
    labels = [role if role in ("", NO_ROLE) else schema.role(role).label for role in roles]
    confidences = [confidence_of(unit) if unit.get("role") else 0.0 for unit in units]
    return Task(one_line(fields.title(record)), [one_line(unit["text"]) for unit in units], labels, confidences)
