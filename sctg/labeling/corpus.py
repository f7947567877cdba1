"""What a labeller reads, predicts and learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

from sctg.core.errors import RecordError
from sctg.core.records import DEFAULT_FIELDS, Fields, Record, units_of
from sctg.core.schema import Schema

# The title and the units of each document, and one document's role and confidence for each unit.
Documents = Sequence[tuple[str, Sequence[str]]]
Prediction = list[tuple[str, float]]


@dataclass(frozen=True)
class LabelledDocument:
    """A unit without a role is read as a neighbour, and not learned from."""

    title: str
    texts: list[str]
    roles: list[str | None]


def read_labelled(record: Record, schema: Schema, fields: Fields = DEFAULT_FIELDS) -> LabelledDocument:
    schema.check_record(record)
    units = units_of(record)
    roles = [unit.get("role") or None for unit in units]
    if units and not any(roles):
        raise RecordError('no unit has a "role" to learn from')
    schema.plan(role for role in roles if role)
    return LabelledDocument(fields.title(record), [unit["text"] for unit in units], roles)
