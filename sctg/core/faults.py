"""What a check found in a draft."""

from typing import NamedTuple

from sctg.core.errors import RecordError
from sctg.core.records import JsonObject, Record


class Faults(NamedTuple):
    """`unsupported` holds {unit, text, kind}, and `omitted` indexes of facts."""

    unsupported: list[JsonObject]
    omitted: list[int]


def _is_fault(one: object) -> bool:
    types = {"unit": int, "text": str, "kind": str}
    return isinstance(one, dict) and all(isinstance(one.get(key), types[key]) for key in types)


def stored_faults(record: Record) -> Faults | None:
    """Return what an earlier check wrote in the record."""
    unsupported, omitted = record["generated"].get("unsupported"), record["generated"].get("omitted")
    if unsupported is None or omitted is None:
        return None

    are_lists = isinstance(unsupported, list) and isinstance(omitted, list)
    if are_lists and all(isinstance(index, int) for index in omitted) and all(map(_is_fault, unsupported)):
        return Faults(unsupported, omitted)
    raise RecordError('"generated.unsupported" or "generated.omitted" is not as sctg-check writes it')
