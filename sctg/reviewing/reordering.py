"""Propose an order that brings each late role forward. No word is lost, changed or added."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from sctg.core.findings import REORDERED
from sctg.core.records import Finding, Generated, JsonObject, Unit
from sctg.core.schema import NO_ROLE
from sctg.english.cohesion import ties_to_previous
from sctg.reviewing.norm import Norm, percentile

_Block = list[int]


def blocks_of(units: Sequence[Unit]) -> list[_Block]:
    """Return the runs of units that have to stay together. A text with no paragraph break goes by its sentences."""
    in_one_paragraph = [one.get("paragraph") == other.get("paragraph") is not None for one, other in pairwise(units)]
    story = [unit.get("paragraph") for unit in units if unit.get("role") != NO_ROLE]
    has_paragraphs = any(paragraph != story[0] for paragraph in story)
    blocks: list[_Block] = []
    for number, is_tied in enumerate(ties_to_previous([unit["text"] for unit in units])):
        if number and (is_tied or (has_paragraphs and in_one_paragraph[number - 1])):
            blocks[-1].append(number)
        else:
            blocks.append([number])
    return blocks


class _Order:
    def __init__(self, units: Sequence[Unit], norm: Norm) -> None:
        self._units, self._norm = units, norm
        self.blocks, self.moved = blocks_of(units), set[int]()

    def _length(self, block: _Block) -> int:
        return sum(self._units[number]["role"] != NO_ROLE for number in block)

    def usual_place(self, role: str) -> int:
        """Return the block before which the role usually opens. A byline stays above it."""
        due = percentile(self._norm.habits[role].openings, 0.5) * sum(map(self._length, self.blocks))
        before = 0
        for place, length in enumerate(map(self._length, self.blocks)):
            if length and before >= due:
                return place
            before += length
        return len(self.blocks)

    def bring_forward(self, finding: Finding) -> None:
        """Move the first block that the finding is about, and those of its blocks that directly follow."""
        named = set(finding["units"])
        is_named = [not named.isdisjoint(block) for block in self.blocks]
        start, target = is_named.index(True), self.usual_place(finding["role"])
        end = [*is_named, False].index(False, start)
        if target < start:
            self.moved.update(number for block in self.blocks[start:end] for number in block)
            self.blocks[target:end] = self.blocks[start:end] + self.blocks[target:start]


def reorder(units: Sequence[Unit], findings: Sequence[Finding], norm: Norm) -> Generated:
    """Return the value of `generated`. A unit's `source` is its index among the record's own units."""
    order = _Order(units, norm)

    def by_usual_place(kind: str) -> list[Finding]:
        chosen = (finding for finding in findings if finding["kind"] == kind)
        return sorted(chosen, key=lambda finding: percentile(norm.habits[finding["role"]].openings, 0.5))

    for finding in by_usual_place("late"):
        order.bring_forward(finding)
    gaps: list[JsonObject] = [
        {"role": finding["role"], "before": sum(map(len, order.blocks[: order.usual_place(finding["role"])]))}
        for finding in by_usual_place("missing")
    ]
    proposed: list[Unit] = [
        {
            "text": units[number]["text"],
            "planned": units[number]["role"],
            "source": number,
            "moved": number in order.moved,
        }
        for block in order.blocks
        for number in block
    ]
    paragraphs = groupby(proposed, lambda unit: units[unit["source"]].get("paragraph"))
    text = "\n\n".join(" ".join(unit["text"] for unit in group) for _, group in paragraphs)
    return {"text": text, "units": proposed, "gaps": gaps, "model": norm.name, "mode": REORDERED}
