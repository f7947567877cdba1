"""What a review has written in a record, and when a label is sure enough for it."""

from sctg.core.errors import RecordError
from sctg.core.records import Finding, Record, Unit, wrong_type

SURE = 0.5
# The `mode` of a draft that is the record's own text in another order.
REORDERED = "reorder"


def confidence_of(unit: Unit) -> float:
    """A role with no confidence was given by a person, and is sure."""
    confidence = unit.get("confidence")
    if confidence is None:
        return 1.0
    if isinstance(confidence, bool | str | list | dict):
        raise wrong_type("confidence", confidence, "a number")
    if not 0 <= confidence <= 1:
        raise RecordError(f'"confidence" is {confidence}, and not from 0 to 1')
    return float(confidence)


def _is_finding(one: object) -> bool:
    has_texts = isinstance(one, dict) and all(isinstance(one.get(key), str) for key in ("kind", "role", "message"))
    units = one.get("units") if isinstance(one, dict) else None
    return has_texts and isinstance(units, list) and all(isinstance(number, int) for number in units)


def stored_findings(record: Record) -> list[Finding] | None:
    """Return None for a record that has not been reviewed. It may have a key of that name which is the user's own."""
    findings = record.get("findings")
    return findings if isinstance(findings, list) and all(map(_is_finding, findings)) else None


def without_review(record: Record) -> Record:
    """Drop a review, once the roles that it rested on have changed."""
    kept = record.copy()
    if stored_findings(record) is not None:
        del kept["findings"]
        kept.pop("norm", None)
    return kept
