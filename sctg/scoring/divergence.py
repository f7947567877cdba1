"""Positional divergence: how far the roles at each part of a document are from those of a reference."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sctg.core.errors import RecordError
from sctg.core.records import Record, generated_units_of, roles_of, units_of
from sctg.core.schema import Schema
from sctg.core.seeds import fingerprint
from sctg.core.sequences import position_bin
from sctg.scoring.bootstrap import Values
from sctg.scoring.metric import Counts, Figures, Metric, names_of

_EPSILON = 1e-8
_REFERENCE, _GENERATED = 0, 1


def role_sequence(record: Record, schema: Schema, generated: bool = False) -> list[str]:
    """Return the labelled roles, without `none`."""
    schema.check_record(record)
    roles = roles_of(generated_units_of(record), "generated.units") if generated else roles_of(units_of(record))
    return [role.id for role in schema.plan(roles)]


def divergence(table: Values, epsilon: float = 0.0) -> float:
    """From counts as [reference or other, part of the document, role], return the mean KL divergence of the parts."""
    reference, other = table / np.maximum(table.sum(2, keepdims=True), 1) + epsilon
    return float((reference * np.log(reference / other)).sum(1).mean())


class Divergence(Metric):
    """`reference` holds a corpus's role sequences. Without it, each record's own units are its reference."""

    name = "divergence"
    scores_own_text = True

    def __init__(
        self, schema: Schema, bins: int = 10, smoothing: str = "add-one", reference: Sequence[list[str]] | None = None
    ) -> None:
        self._schema, self._bins, self._smoothing, self._reference = schema, bins, smoothing, reference
        self._columns = {role: column for column, role in enumerate(schema.role_ids)}
        self._fixed: dict[int, Counter[tuple[int, int, int, int]]] = {}

    def check(self, record: Record) -> bool:
        return all(self._sequences(record)[self._reference is not None :])

    def _sequences(self, record: Record) -> tuple[list[str], list[str]]:
        has_draft = record.get("generated") is not None or record.get("units") is None
        if not has_draft and self._reference is None:
            raise RecordError('no "generated" to compare with its "units"; give --reference FILE, or use sctg-profile')
        generated = role_sequence(record, self._schema, generated=has_draft)
        if self._reference is None and record.get("units") is None:
            raise RecordError('no "units" to compare with; give --reference FILE')
        return [] if self._reference is not None else role_sequence(record, self._schema), generated

    def count(self, records: Sequence[Record]) -> list[Counts]:
        pairs = [self._sequences(record) for record in records]
        bins = self._bins
        if self._smoothing == "epsilon":
            sides = (self._reference or [own for own, _ in pairs], [generated for _, generated in pairs])
            bins = max(1, min(bins, *(max(map(len, side), default=0) for side in sides)))
        return [self._placed([own], _REFERENCE, bins) + self._placed([new], _GENERATED, bins) for own, new in pairs]

    def _placed(self, sequences: Sequence[list[str]], side: int, bins: int) -> Counter[tuple[int, int, int, int]]:
        places = ((position_bin(at, len(roles), bins), role) for roles in sequences for at, role in enumerate(roles))
        return Counter((bins, side, place, self._columns[role]) for place, role in places)

    def figures(self, totals: Counts) -> Figures:
        if not totals:
            return {}
        bins = next(iter(totals))[0]
        if bins not in self._fixed:
            self._fixed[bins] = self._placed(self._reference or [], _REFERENCE, bins)
        table = np.zeros((2, bins, len(self._columns)))
        for key, count in (*totals.items(), *self._fixed[bins].items()):
            table[key[1:]] += count
        if not table.sum((1, 2)).all():
            return {}
        table += self._smoothing == "add-one"
        return {self.name: divergence(table, _EPSILON if self._smoothing == "epsilon" else 0)}

    def own_figures(self, record: Record, counts: Counts) -> Figures:
        return self.figures(self.count([record])[0])

    def signature(self, records: Sequence[Record]) -> str:
        reference = "own" if self._reference is None else fingerprint(sorted(self._reference))[:8]
        labelled = [record.get("generated") or record for record in records]
        return (
            f"bins:{self._bins}|smoothing:{self._smoothing}|roles:{len(self._columns)}|reference:{reference}"
            f"|sample:{len(records)}|labeler:{names_of(labelled, 'labeler')}"
        )
