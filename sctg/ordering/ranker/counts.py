"""Counts from the examples, with which the ranker's choices are put in a curator's terms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from sctg.core.sequences import grouped
from sctg.ordering.entities import Entities
from sctg.ordering.examples import OrderingExample

_FARTHEST_PAIR = 30
_FIRM_SHARE, _FIRM_COUNT = 0.8, 2


def _firm(count: int, total: int) -> bool:
    return count >= max(_FIRM_COUNT, _FIRM_SHARE * total)


def _habits(example: OrderingExample) -> Iterator[tuple[str, bool]]:
    """For each order of a set with several entities, yield whether it keeps each habit."""
    entities = Entities(example.facts)
    if len(entities.about) < 2:
        return
    for order in example.orders:
        indexes = example.indexes(order, entities.walk)
        subjects = [entities.subjects[index] for index in indexes]
        yield "Each entity's facts stay together", len(list(groupby(subjects))) == len(entities.about)
        if entities.introducer:
            kept = all(indexes.index(index) < subjects.index(name) for name, index in entities.introducer.items())
            yield "An entity is introduced before it is described", kept


@dataclass(frozen=True)
class OrderCounts:
    """For each type, the number of orders that have it, start with it, end with it, and have it `ahead` of another.

    `habits` holds how many orders kept each habit, and how many could have.
    """

    seen: dict[str, int]
    first: dict[str, int]
    last: dict[str, int]
    ahead: dict[str, dict[str, int]]
    habits: dict[str, list[int]]

    @classmethod
    def count(cls, examples: Sequence[OrderingExample]) -> "OrderCounts":
        orders = [order for example in examples for order in example.orders]
        ahead: dict[str, Counter[str]] = defaultdict(Counter)
        for order in orders:
            names = list(dict.fromkeys(order))
            for place, name in enumerate(names, 1):
                ahead[name].update(names[place : place + _FARTHEST_PAIR])
        seen = Counter(name for order in orders for name in dict.fromkeys(order))
        first, last = (Counter(order[place] for order in orders) for place in (0, -1))
        kept = grouped(pair for example in examples for pair in _habits(example))
        habits = {habit: [sum(times), len(times)] for habit, times in kept.items()}
        pairs = {name: dict(counts) for name, counts in ahead.items()}
        return cls(dict(seen.most_common()), dict(first), dict(last), pairs, habits)

    def tally(self, earlier: str, later: str) -> tuple[int, int]:
        """Return how often the one was before the other, and how often they met."""
        count = self.ahead.get(earlier, {}).get(later, 0)
        return count, count + self.ahead.get(later, {}).get(earlier, 0)

    def rules(self) -> Iterator[str]:
        """Yield the rules that hold in 80% of the examples, commonest types first, unless others imply them."""
        for habit, (count, total) in self.habits.items():
            if _firm(count, total):
                yield f"{habit} ({count} of {total} examples)."
        ends = set()
        for place, counts in (("first", self.first), ("last", self.last)):
            for name, total in self.seen.items():
                if _firm(counts.get(name, 0), total):
                    ends.add(name)
                    yield f"{name} comes {place} ({counts[name]} of {total} examples)."
        middle = (name for name in self.seen if name not in ends)
        later = {name: [other for other in self.ahead[name] if _firm(*self.tally(name, other))] for name in middle}
        for name, others in later.items():
            implied = {third for other in others for third in later.get(other, ())}
            if direct := [other for other in others if other not in implied | ends]:
                tallies = sorted(((self.tally(name, other), other) for other in direct), reverse=True)
                told = ", ".join(f"{other} ({count} of {total})" for (count, total), other in tallies)
                yield f"{name} comes before {told}."
