"""What a check found in a draft."""

from typing import NamedTuple

from sctg.core.errors import RecordError
from sctg.core.records import Record


class Faults(NamedTuple):
    """`unsupported` holds {unit, text, kind}, and `omitted` indexes of facts."""

    unsupported: list[Record]
    omitted: list[int]


def stored_faults(record: Record) -> Faults | None:
    """Return what an earlier check wrote in the record."""
    unsupported, omitted = (record["generated"].get(key) for key in Faults._fields)
    if unsupported is None or omitted is None:
        return None
    shape = {"unit": int, "text": str, "kind": str}
    if not (
        isinstance(unsupported, list)
        and isinstance(omitted, list)
        and all(isinstance(index, int) for index in omitted)
        and all(isinstance(one, dict) and isinstance(one.get(key), shape[key]) for one in unsupported for key in shape)
    ):
        raise RecordError('"generated.unsupported" or "generated.omitted" is not as sctg-check writes it')
    return Faults(unsupported, omitted)
