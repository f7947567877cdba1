"""What a record gives a writer, and what it gets back."""

from collections.abc import Sequence

from sctg.core.records import Fields, Record, Unit, roles_of, strings_at, units_of
from sctg.core.resuming import Stage, without
from sctg.core.schema import NO_ROLE
from sctg.english.statements import statements_of


def has_facts(record: Record) -> bool:
    """An empty list counts, unless the record has a plan or units: a catalogue's bare row must not be made up."""
    is_planned = record.get("plan") is not None or record.get("units") is not None
    return record.get("facts") is not None and not (record["facts"] in ([], {}) and is_planned)


def plan_of(record: Record, given: Sequence[str] | None = None) -> list[tuple[str, object]] | None:
    """Return each planned role with the paragraph that it falls in: from `given`, else `plan`, else `units`."""
    planned: list[tuple[str, object]]
    if given is not None or record.get("plan") is not None:
        planned = [(role, 0) for role in (strings_at(record, "plan") if given is None else given)]
    elif record.get("units") is not None:
        units = units_of(record)
        planned = [(role, unit.get("paragraph")) for role, unit in zip(roles_of(units), units, strict=True)]
    else:
        return None
    return [(role, paragraph) for role, paragraph in planned if role != NO_ROLE]


def _steady_part(unit: Unit) -> Unit:
    """A labeller earlier in the pipe batches differently from run to run, which can move its last digit."""
    return without(unit, "role", "confidence") if isinstance(unit, dict) and "confidence" in unit else unit


def generation_stage(plan: Sequence[str] | None, fields: Fields, ground: str = "facts") -> Stage:
    def check(record: Record) -> None:
        if ground == "text":
            roles_of(units_of(record))
        elif has_facts(record):
            statements_of(record)
        else:
            plan_of(record, plan)
            fields.title(record, required=True)

    def source(record: Record) -> Record:
        bare = without(record, "generated", "schema", "scores", "ratings")
        if isinstance(record.get("units"), list):
            bare["units"] = list(map(_steady_part, record["units"]))
        return bare

    return Stage(check, source, is_done=lambda record: "generated" in record)
