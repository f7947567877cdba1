"""Label the units of records."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeVar

from sctg.core.errors import RecordError
from sctg.core.findings import without_review
from sctg.core.keeping import with_schema, without_scores
from sctg.core.records import DEFAULT_FIELDS, Fields, Generated, Record, Unit, generated_units_of, units_of
from sctg.core.resuming import Stage, without
from sctg.core.schema import Schema
from sctg.core.streams import at_hand, attempt, raise_errors
from sctg.labeling.asked import AskedLabeler
from sctg.labeling.corpus import Documents, Prediction

# Sentences are sorted by length before they are batched, so a wider pool wastes less on padding.
_POOL_BATCHES = 16
_Part = TypeVar("_Part", Record, Generated)


class RoleModel(Protocol):
    name: str
    schema: Schema
    batch_size: int

    def predict(self, documents: Documents) -> list[Prediction]: ...


@dataclass(frozen=True)
class _Job:
    """A copy of a record, and those parts of it (itself, its `generated`) whose units need labels."""

    record: Record
    title: str
    parts: list[Record | Generated]


def unit_lists(record: Record) -> dict[str, list[Unit]]:
    """Return the record's own units and its generated ones, whichever it has."""
    found = {}
    if record.get("generated") is not None:
        found["generated"] = generated_units_of(record)
    if not found or record.get("units") is not None:
        found["own"] = units_of(record)
    return found


def labeling_stage(relabel: bool = False) -> Stage:
    def unlabelled(part: _Part) -> _Part:
        bare = without(part, "schema", "labeler", "scores")
        if isinstance(part.get("units"), list):
            bare["units"] = [without(unit, "role", "confidence", "gold") for unit in part["units"]]
        return bare

    def source(record: Record) -> Record:
        generated: Record = {"generated": unlabelled(record["generated"])} if "generated" in unit_lists(record) else {}
        return unlabelled(without_review(record)) | generated

    def is_done(record: Record) -> bool:
        keys = ("role", "confidence") if relabel else ("role",)
        return all(unit.get(key) is not None for units in unit_lists(record).values() for unit in units for key in keys)

    return Stage(unit_lists, source, is_done)


def label(
    records: Iterable[Record], model: RoleModel, relabel: bool = False, fields: Fields = DEFAULT_FIELDS
) -> Iterator[Record]:
    """Give a role and a confidence to each unit that has none, or with `relabel` to all."""
    return raise_errors(label_outcomes(records, model, relabel, fields))


def label_outcomes(
    records: Iterable[Record],
    model: RoleModel,
    relabel: bool = False,
    fields: Fields = DEFAULT_FIELDS,
    implied: bool = False,
) -> Iterator[Record | RecordError]:
    """Like `label`, but a bad record yields its error. `implied` says that no user chose the model's schema."""
    pool: list[_Job | RecordError] = []
    size = 0
    for record in records:
        job = attempt(lambda one: _prepare(with_schema(one, model.schema, implied, relabel), relabel, fields), record)
        pool.append(job)
        size += 1 if isinstance(job, RecordError) else 1 + sum(len(part["units"]) for part in job.parts)
        if size >= model.batch_size * _POOL_BATCHES or model.batch_size == 1 or not at_hand(records):
            yield from _finish(pool, model, relabel)
            pool, size = [], 0
    yield from _finish(pool, model, relabel)


def _prepare(record: Record, relabel: bool, fields: Fields) -> _Job:
    copy = (without_review(without_scores(record, "accuracy", "divergence", "labels")) if relabel else record).copy()
    parts: list[Record | Generated] = []
    for owner, units in unit_lists(record).items():
        if any(relabel or not unit.get("role") for unit in units):
            if owner == "generated":
                copy["generated"] = record["generated"].copy()
            parts.append(copy["generated"] if owner == "generated" else copy)
    return _Job(copy, fields.title(record), parts)


def _finish(pool: list[_Job | RecordError], model: RoleModel, relabel: bool) -> Iterator[Record | RecordError]:
    jobs = [job for job in pool if isinstance(job, _Job)]
    documents = [(job.title, [unit["text"] for unit in part["units"]]) for job in jobs for part in job.parts]
    # Only a server can refuse one document and answer the others.
    predict = model.outcomes if isinstance(model, AskedLabeler) else model.predict
    predictions = iter(predict(documents) if documents else [])
    for job in pool:
        outcome = job.record if isinstance(job, _Job) else job
        for part, roles in zip(job.parts if isinstance(job, _Job) else [], predictions, strict=False):
            if isinstance(roles, RecordError):
                outcome = roles
                continue
            # Roles that stay are still the work of the labeller that gave them.
            kept = not relabel and part.get("labeler") and any(unit.get("role") for unit in part["units"])
            labelers = [*(str(part["labeler"]).split("+") if kept else []), model.name]
            part["units"] = [_labelled(unit, *role, relabel) for unit, role in zip(part["units"], roles, strict=True)]
            part["labeler"] = "+".join(dict.fromkeys(labelers))
        yield outcome


def _labelled(unit: Unit, role: str, confidence: float, relabel: bool) -> Unit:
    if unit.get("role") and not relabel:
        return unit
    # After a second relabelling, `gold` still holds the first role.
    kept = unit | {"gold": unit["role"]} if unit.get("role") and not unit.get("gold") else unit
    return {**kept, "role": role, "confidence": round(confidence, 3)}
