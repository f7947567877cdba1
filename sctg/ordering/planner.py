"""The planner of Dimitromanolaki and Androutsopoulos (2003): a classifier picks the type for each position."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from sctg.core.records import JsonObject
from sctg.core.sequences import grouped
from sctg.ordering.examples import OrderingExample
from sctg.ordering.stepwise import Pick, Stepwise

# The paper's attributes: (0, type) for a type that remains, and (position, type) for one that is placed.
Attribute = tuple[int, str]
Instance = tuple[Attribute, ...]
Votes = dict[str, int]

_MOST_NEIGHBOURS = 50


def instance_of(placed: Sequence[str], waiting: Sequence[str]) -> Instance:
    return (*((0, name) for name in sorted(set(waiting))), *enumerate(placed, 1))


def _wording(attribute: Sequence[Any], holds: bool = True) -> str:
    position, name = attribute
    if position:
        return f"fact {position} is {'' if holds else 'not '}{name}"
    return f"{name} remains" if holds else f"no {name} remains"


def _winner(votes: Votes, allowed: set[str] | None = None) -> Pick | None:
    """Return the allowed type with the most votes, and its share in words."""
    name = min(votes.keys() & (allowed or votes), key=lambda name: (-votes[name], name), default=None)
    return None if name is None else (name, f"{votes[name]} of {sum(votes.values())} examples")


class _Columns:
    """Like DictVectorizer, but with the 32-bit indices that scikit-learn's sparse distances and trees need."""

    def __init__(self, instances: Sequence[Instance], placed_weight: float = 1) -> None:
        self.attributes = sorted({attribute for instance in instances for attribute in instance})
        self._numbers = {attribute: number for number, attribute in enumerate(self.attributes)}
        self._weights = np.array([placed_weight if position else 1.0 for position, _ in self.attributes])

    def rows(self, instances: Sequence[Instance]) -> Any:
        from scipy.sparse import csr_array

        rows = [[self._numbers[attribute] for attribute in one if attribute in self._numbers] for one in instances]
        columns = np.array([number for row in rows for number in sorted(row)], np.int32)
        ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        return csr_array((self._weights[columns], columns, ends), (len(rows), len(self.attributes)))


class Classifier(ABC):
    """All that was learned is in `table`, as JSON values: scikit-learn's own objects could only be pickled."""

    def __init__(self, table: Any) -> None:
        self.table = table

    @classmethod
    @abstractmethod
    def learn(cls, instances: list[Instance], answers: list[str]) -> Self: ...

    @abstractmethod
    def pick(self, instance: Instance, allowed: set[str]) -> Pick | None: ...

    @abstractmethod
    def rules(self) -> Iterator[str]: ...


class Majority(Classifier):
    @classmethod
    def learn(cls, instances: list[Instance], answers: list[str]) -> Self:
        return cls(dict(sorted(Counter(answers).items(), key=lambda item: (-item[1], item[0]))))

    def pick(self, instance: Instance, allowed: set[str]) -> Pick | None:
        won = _winner(self.table, allowed)
        return won and (won[0], f"of the types that remain, it is the commonest at this position ({won[1]})")

    def rules(self) -> Iterator[str]:
        yield f"take the first that remains of: {', '.join(f'{name} ({count})' for name, count in self.table.items())}"


class Tree(Classifier):
    """CART with information gain, where the paper has C4.5. A node has `votes`, and a fork `asks`, `yes` and `no`."""

    @classmethod
    def learn(cls, instances: list[Instance], answers: list[str]) -> Self:
        from sklearn.tree import DecisionTreeClassifier

        columns = _Columns(instances)
        fitted = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
        tree, nodes = fitted.fit(columns.rows(instances), answers).tree_, []
        for node, counts in enumerate(np.rint(tree.value[:, 0] * tree.n_node_samples[:, None])):
            entry: JsonObject = {"votes": {str(fitted.classes_[at]): int(counts[at]) for at in counts.nonzero()[0]}}
            if tree.children_left[node] >= 0:
                entry["asks"] = columns.attributes[tree.feature[node]]
                entry |= {"yes": int(tree.children_right[node]), "no": int(tree.children_left[node])}
            nodes.append(entry)
        return cls(nodes)

    def pick(self, instance: Instance, allowed: set[str]) -> Pick | None:
        present, path, answers = set(instance), [self.table[0]], []
        while asks := path[-1].get("asks"):
            answers.append((asks, tuple(asks) in present))
            path.append(self.table[path[-1]["yes" if answers[-1][1] else "no"]])
        # A leaf may name only types that the set lacks. Then the nearest fork above it that knows one decides.
        for depth in reversed(range(len(path))):
            if won := _winner(path[depth]["votes"], allowed):
                return won[0], f"the tree takes it{self._when(answers[:depth])} ({won[1]})"
        return None

    @staticmethod
    def _when(answers: list[tuple[Attribute, bool]]) -> str:
        """Describe a path through the tree. It can rule out hundreds of types, which are then only counted."""
        found = [_wording(asks) for asks, holds in answers if holds]
        missed = [_wording(asks, False) for asks, holds in answers if not holds]
        told = [*found, *(missed if len(missed) <= 4 else [f"{len(missed)} earlier tests fail"])]
        return f" when {' and '.join(told)}" if told else ""

    def rules(self) -> Iterator[str]:
        waiting = [(0, 0, "if")]
        while waiting:
            number, depth, opening = waiting.pop()
            node, indent = self.table[number], "  " * depth
            if "asks" in node:
                yield f"{indent}{opening} {_wording(node['asks'])}:"
                waiting += [(node["no"], depth, "else if"), (node["yes"], depth + 1, "if")]
            elif won := _winner(node["votes"]):
                yield f"{indent}{'else ' if opening != 'if' else ''}take {won[0]} ({won[1]})"


class Nearest(Classifier):
    """1-NN. The table pairs each instance with its votes, and equally near ones vote together, as in WEKA."""

    @classmethod
    def learn(cls, instances: list[Instance], answers: list[str]) -> Self:
        by_instance = grouped(zip(instances, answers, strict=True))
        return cls([(instance, Counter(by_instance[instance])) for instance in sorted(by_instance)])

    @cached_property
    def _fitted(self) -> tuple[_Columns, Any]:
        from sklearn.neighbors import NearestNeighbors

        instances = [tuple(map(tuple, instance)) for instance, _ in self.table]
        # Two columns differ where a placed type does, and that is one attribute.
        columns = _Columns(instances, placed_weight=0.5)
        return columns, NearestNeighbors(metric="manhattan", algorithm="brute").fit(columns.rows(instances))

    def pick(self, instance: Instance, allowed: set[str]) -> Pick | None:
        columns, fitted = self._fitted
        (distances,), (numbers,) = fitted.kneighbors(columns.rows([instance]), min(_MOST_NEIGHBOURS, len(self.table)))
        for distance in np.unique(distances):
            votes = sum((Counter(self.table[number][1]) for number in numbers[distances == distance]), Counter[str]())
            if won := _winner(votes, allowed):
                return won[0], f"the most similar sets have it at this position ({won[1]})"
        return None

    def rules(self) -> Iterator[str]:
        for instance, votes in self.table:
            if won := _winner(votes):
                yield f"if it is most like [{', '.join(map(_wording, instance))}]: take {won[0]} ({won[1]})"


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

    def as_table(self) -> JsonObject:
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
