"""How likely the taught orders are, among all orders of their facts."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, product

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from sctg.core.sequences import grouped
from sctg.ordering.examples import OrderingExample
from sctg.ordering.ranker.features import FACT_SLOTS, PAIR_SLOTS, FactFeatures, Feature
from sctg.ordering.ranker.search import MOST_EXACT, Indexes, Scores, all_orders, type_sequences

_WINDOW, _STRIDE, _FAR_PAIRS_A_FACT = 5, 2, 4


class DesignMatrix:
    """Rows of features, as a sparse matrix."""

    def __init__(self, slots: int) -> None:
        self.slots, self.rows = slots, 0
        self.columns: dict[Feature, int] = {}
        self._entries: list[int] = []
        self._ends = [0]

    def add(self, features: list[Feature]) -> int:
        """Return the place of the row's first score."""
        self._entries += [self.columns.setdefault(feature, len(self.columns)) for feature in features]
        self._ends.append(len(self._entries))
        self.rows += 1
        return (self.rows - 1) * self.slots

    @cached_property
    def matrix(self) -> csr_array:
        return csr_array((np.ones(len(self._entries)), self._entries, self._ends), (self.rows, len(self.columns)))


@dataclass(frozen=True)
class Choice:
    """A choice among all orders of a few facts. `taught` counts how often each group of orders was the right one.

    `facts` and `pairs` say where each score is found, and -1 is a score that does not count.
    """

    facts: Indexes
    pairs: Indexes
    taught: list[tuple[Indexes, float]]


def choices_of(example: OrderingExample, fact_design: DesignMatrix, pair_design: DesignMatrix) -> Iterator[Choice]:
    featurizer, size = FactFeatures(example.facts), len(example.facts)
    fact_starts = np.array([fact_design.add(featurizer.of_fact(index)) for index in range(size)])
    facts = fact_starts[:, None] + range(len(FACT_SLOTS))
    rows: dict[tuple[int, int], int] = {}

    def pairs_among(part: Sequence[int]) -> Indexes:
        for pair in product(part, part):
            if pair[0] != pair[1] and pair not in rows:
                rows[pair] = pair_design.add(featurizer.of_pair(*pair))
        starts = np.array([[rows.get((one, other), -1) for other in part] for one in part])[:, :, None]
        return np.where(starts < 0, -1, starts + range(len(PAIR_SLOTS)))

    if size <= MOST_EXACT:
        orders, types = all_orders(size)[0], [fact.type for fact in example.facts]
        codes, taught = type_sequences(types, orders), []
        for order, count in Counter(example.orders).items():
            indexes = np.array(example.indexes(order, featurizer.entities.walk))
            right = (orders == indexes).all(1) if example.exact else codes == type_sequences(types, indexes)
            taught.append((np.flatnonzero(right), float(count)))
        yield Choice(facts, pairs_among(range(size)), taught)
        return
    # There are too many orders to list, so a long one is taught as overlapping stretches and as pairs that lie apart.
    as_given = np.array([0])
    for order, count in Counter(example.orders).items():
        indexes_in_order = example.indexes(order, featurizer.entities.walk)
        for start in {*range(0, size - _WINDOW, _STRIDE), size - _WINDOW}:
            part = indexes_in_order[start : start + _WINDOW]
            counts = [True, *[start == 0] * 3, start == size - _WINDOW]
            yield Choice(np.where(counts, facts[part], -1), pairs_among(part), [(as_given, count * _STRIDE / _WINDOW)])
        apart = [pair for pair in combinations(range(size), 2) if pair[1] - pair[0] > _STRIDE]
        for pair in random.Random(str(order)).sample(apart, min(len(apart), _FAR_PAIRS_A_FACT * size)):
            part = [indexes_in_order[place] for place in pair]
            only_early = np.where(np.arange(len(FACT_SLOTS)) == 0, facts[part], -1)
            only_before = np.where([True, False], pairs_among(part), -1)
            yield Choice(only_early, only_before, [(as_given, count / _FAR_PAIRS_A_FACT)])


class Batch:
    """All choices among the same number of facts."""

    def __init__(self, choices: list[Choice], first_pair_score: int) -> None:
        self._holds = all_orders(len(choices[0].facts))[1].astype(np.float32)
        facts = np.array([choice.facts.ravel() for choice in choices])
        pairs = np.array([choice.pairs.ravel() for choice in choices])
        self._places = np.hstack([facts, np.where(pairs < 0, -1, pairs + first_pair_score)]) + 1
        taught = [(row, *one) for row, choice in enumerate(choices) for one in choice.taught]
        self._counts = np.array([count for _, _, count in taught])
        self._cells = np.concatenate([row * len(self._holds) + orders for row, orders, _ in taught])
        self._groups = np.repeat(np.arange(len(taught)), [len(orders) for _, orders, _ in taught])
        self._totals = np.bincount([row for row, _, _ in taught], self._counts).astype(np.float32)[:, None]

    def loss(self, scores: Scores, gradient: Scores) -> float:
        """Add to `gradient`. Place 0 of both is the score that does not count."""
        probs = softmax(scores[self._places].astype(np.float32) @ self._holds.T, axis=1)
        right = probs.ravel()[self._cells].astype(np.float64) + 1e-30
        summed = np.bincount(self._groups, right)
        probs *= self._totals
        np.subtract.at(probs.ravel(), self._cells, right * (self._counts / summed)[self._groups])
        gradient += np.bincount(self._places.ravel(), (probs @ self._holds).ravel(), len(gradient))
        return float(-self._counts @ np.log(summed))


def batches_of(choices: Sequence[list[Choice]], first_pair_score: int) -> list[Batch]:
    by_size = grouped((len(choice.facts), choice) for choice in chain.from_iterable(choices))
    return [Batch(alike, first_pair_score) for alike in by_size.values()]
