"""The planner of Dimitromanolaki and Androutsopoulos (2003): a classifier for each position."""

from collections.abc import Sequence

from sctg.core.records import Record
from sctg.ordering.classifiers import Classifier, instance_of
from sctg.ordering.examples import OrderingExample
from sctg.ordering.stepwise import Pick, Stepwise


class PositionPlanner(Stepwise):
    """The paper takes sets of one size. Here a position learns from every order that reaches it."""

    def __init__(self, positions: Sequence[Classifier]) -> None:
        self._positions = positions

    @classmethod
    def learn(cls, kind: type[Classifier], examples: Sequence[OrderingExample]) -> "PositionPlanner":
        orders, positions = [order for example in examples for order in example.orders], []
        for place in range(max(map(len, orders))):
            reaching = [order for order in orders if len(order) > place]
            instances = [instance_of(order[:place], order[place:]) for order in reaching]
            positions.append(kind.learn(instances, [order[place] for order in reaching]))
        return cls(positions)

    @classmethod
    def from_table(cls, kind: type[Classifier], table: Record) -> "PositionPlanner":
        return cls([kind(position) for position in table["positions"]])

    def as_table(self) -> Record:
        return {"positions": [position.table for position in self._positions]}

    def pick(self, placed: Sequence[str], waiting: Sequence[str], allowed: set[str]) -> Pick | None:
        if len(placed) >= len(self._positions):
            return None
        return self._positions[len(placed)].pick(instance_of(placed, waiting), allowed)

    def rules(self) -> list[str]:
        lines = []
        for number, position in enumerate(self._positions[:-1], 1):
            lines += [f"For fact {number}:", *(f"  {rule}" for rule in position.rules())]
        return lines
