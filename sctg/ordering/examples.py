"""Sets of facts with their right orders, as an orderer learns from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from sctg.core.facts import Triple, Types, listed_facts, orders_of, permutations_of, read_fact
from sctg.core.records import Record
from sctg.core.sequences import grouped


def neutral_order(facts: Sequence[Triple]) -> list[int]:
    """Orderers start from this, so the order in which facts came cannot matter. "Step 2" is before "Step 10"."""

    def key(index: int) -> tuple[str, Triple]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), "\0".join(facts[index])), facts[index]

    return sorted(range(len(facts)), key=key)


@dataclass(frozen=True)
class OrderingExample:
    """A set to learn from. `facts` are in the neutral order, and `orders` are those that are permutations of them.

    `exact` is the right order as indexes, where that is known for facts of one type too.
    """

    facts: list[Triple]
    orders: list[Types]
    exact: list[int] | None = None
    unusable: list[Types] = field(default_factory=list)

    @property
    def is_usable(self) -> bool:
        return len(self.facts) > 1 and bool(self.orders)

    def indexes(self, order: Types, walk: Sequence[int]) -> list[int]:
        """Return an order as indexes. Where it cannot tell facts of one type apart, they come as in `walk`."""
        waiting = grouped((self.facts[index].type, index) for index in reversed(walk))
        return self.exact or [waiting[name].pop() for name in order]


def read_ordering_example(record: Record) -> OrderingExample:
    """Without `orders`, the order of `facts` is the right one."""
    given = [read_fact(fact) for fact in listed_facts(record)]
    neutral, types = neutral_order(given), tuple(fact.type for fact in given)
    facts = [given[index] for index in neutral]
    if orders := orders_of(record):
        usable = permutations_of(types, orders)
        return OrderingExample(facts, usable, unusable=[order for order in orders if order not in usable])
    return OrderingExample(facts, [types], sorted(range(len(facts)), key=neutral.__getitem__))
