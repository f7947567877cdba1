"""Find the roles that a document lacks, tells late, or goes on with for too long."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from sctg.core.findings import SURE, confidence_of
from sctg.core.records import Finding, Unit, roles_of
from sctg.core.schema import NO_ROLE, Schema
from sctg.reviewing.norm import Norm, percentile

_NEARLY_ALL = 0.88
# A role is late if it opens after it does in nearly all documents, and well after it does in most.
_RARE, _MOST, _MARGIN, _LEAST_DELAY = 0.97, 0.9, 0.2, 2
_LONG_RUN, _SHORTEST_RUN = 0.98, 5
_LEAST_MEAN_CONFIDENCE = 0.4


class _Labelled(NamedTuple):
    number: int
    role: str
    confidence: float


class Reviewer:
    def __init__(self, norm: Norm, schema: Schema) -> None:
        self._norm, self._schema = norm, schema

    def findings(self, units: Sequence[Unit]) -> list[Finding]:
        """Units without a role, such as bylines, take up no place and break no run."""
        roles = roles_of(list(units))
        self._schema.plan(roles)
        everything = [_Labelled(number, role, confidence_of(units[number])) for number, role in enumerate(roles)]
        story = [unit for unit in everything if unit.role != NO_ROLE]
        return [*self._missing(story, everything), *self._late(story), *self._runs(story)] if story else []

    def _label(self, role: str) -> str:
        return f'"{self._schema.role(role).label}"'

    def _is_surely_absent(self, role: str, units: Sequence[_Labelled]) -> bool:
        """Each doubtful label may hide the role. Its doubt is shared among the other roles, by how common each is."""
        shares = {name: habit.share for name, habit in self._norm.habits.items()}
        doubtful = (unit for unit in units if unit.confidence < SURE)
        rivals = ((1 - unit.confidence, max(shares[role], 1 - shares.get(unit.role, 0))) for unit in doubtful)
        is_clear = math.prod(1 - doubt * shares[role] / others for doubt, others in rivals) >= SURE
        return is_clear and _are_mostly_sure(units)

    def _missing(self, story: list[_Labelled], everything: list[_Labelled]) -> Iterator[Finding]:
        present, peers = {unit.role for unit in story}, self._norm.peers(len(story))
        for role in self._schema.role_ids:
            share = len(peers.runs[role]) / peers.size
            if role not in present and share >= _NEARLY_ALL and self._is_surely_absent(role, everything):
                usual = f"{math.floor(100 * share)}% of comparable documents have it"
                yield _finding("missing", role, [], f"Nothing has the role {self._label(role)}, though {usual}.")

    def _late(self, story: list[_Labelled]) -> Iterator[Finding]:
        roles = [unit.role for unit in story]
        for role in dict.fromkeys(roles):
            habit, first = self._norm.habits.get(role), roles.index(role)
            if habit is None or 2 * len(habit.openings) < len(self._norm.documents):
                continue  # A role that few documents have has no usual place.
            place, most = first / len(story), percentile(habit.openings, _MOST)
            is_late = first >= _LEAST_DELAY and place > percentile(habit.openings, _RARE) and place >= most + _MARGIN
            sure = [unit.number for unit in story if unit.role == role and unit.confidence >= SURE]
            if is_late and sure and _are_mostly_sure(story[:first]):
                due = int(most * len(story))
                usual = f"by sentence {story[due].number + 1}" if due else "at the start"
                found = f"{self._label(role)} first comes in sentence {story[first].number + 1}"
                units = sorted({story[first].number, *sure})
                yield _finding("late", role, units, f"{found}, where nine in ten comparable documents have it {usual}.")

    def _runs(self, story: list[_Labelled]) -> Iterator[Finding]:
        for (role, is_sure), group in groupby(story, lambda unit: (unit.role, unit.confidence >= SURE)):
            numbers, runs = [unit.number for unit in group], self._norm.peers(len(story)).runs[role]
            usual = percentile(runs, _LONG_RUN) if runs else 0
            if is_sure and len(numbers) >= max(_SHORTEST_RUN, usual + 1):
                found = f"Sentences {numbers[0] + 1} to {numbers[-1] + 1} all have the role {self._label(role)}"
                rule = f"seldom have more than {usual} in a row" if usual else "do not have it at all"
                yield _finding("run", role, numbers, f"{found}, and comparable documents {rule}.")


def _are_mostly_sure(units: Sequence[_Labelled]) -> bool:
    return fmean(unit.confidence for unit in units) >= _LEAST_MEAN_CONFIDENCE


def _finding(kind: str, role: str, units: list[int], message: str) -> Finding:
    return {"kind": kind, "role": role, "units": units, "message": message}
