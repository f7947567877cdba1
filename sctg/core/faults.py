"""What a check found in a draft."""

from typing import NamedTuple

from sctg.core.errors import RecordError
from sctg.core.records import JsonObject, Record


class Faults(NamedTuple):
    """`unsupported` holds {unit, text, kind} and perhaps {confidence, evidence}. `omitted` holds indexes of facts,
    or for a retelling those of the units that it cut."""

    unsupported: list[JsonObject]
    omitted: list[int]


def _is_fault(one: object) -> bool:
    types = {"unit": int, "text": str, "kind": str}
    if not (isinstance(one, dict) and all(isinstance(one.get(key), types[key]) for key in types)):
        return False
    evidence = one.get("evidence", [])
    has_texts = isinstance(evidence, list) and all(
        isinstance(part, dict) and isinstance(part.get("text"), str) for part in evidence
    )
    return has_texts and isinstance(one.get("confidence", 0), int | float)


def stored_faults(record: Record) -> Faults | None:
    """Return what an earlier check wrote in the record."""
    unsupported, omitted = record["generated"].get("unsupported"), record["generated"].get("omitted")
    if unsupported is None or omitted is None:
        return None

    are_lists = isinstance(unsupported, list) and isinstance(omitted, list)
    if are_lists and all(isinstance(index, int) for index in omitted) and all(map(_is_fault, unsupported)):
        return Faults(unsupported, omitted)
    raise RecordError('"generated.unsupported" or "generated.omitted" is not as sctg-check writes it')
