"""A trained ranker."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from sctg.core.facts import Triple
from sctg.core.records import JsonObject
from sctg.ordering.examples import OrderingExample
from sctg.ordering.orderer import Before
from sctg.ordering.ranker.counts import OrderCounts
from sctg.ordering.ranker.features import (
    FACT_SLOTS,
    PAIR_SLOTS,
    Attributes,
    FactFeatures,
    Feature,
    Weights,
    pair_features,
)
from sctg.ordering.ranker.reasons import Reasons
from sctg.ordering.ranker.search import SetScores, best_order


class Ranker:
    def __init__(self, weights: Weights, counts: OrderCounts) -> None:
        self._weights, self._counts = weights, counts
        self._pair_score = lru_cache(maxsize=2**15)(self._score_pair)

    @classmethod
    def learn(cls, examples: Sequence[OrderingExample]) -> "Ranker":
        from sctg.ordering.ranker.training import fit_weights

        return cls(fit_weights(examples), OrderCounts.count(examples))

    @classmethod
    def from_table(cls, table: JsonObject) -> "Ranker":
        return cls({tuple(feature): weights for feature, weights in table["weights"]}, OrderCounts(**table["evidence"]))

    def as_table(self) -> JsonObject:
        return {"weights": list(self._weights.items()), "evidence": vars(self._counts)}

    def arrange(self, facts: Sequence[Triple], before: Before, explain: bool = False) -> Iterator[tuple[int, str]]:
        featurizer = FactFeatures(facts)
        order = best_order(self._scores(featurizer), [fact.type for fact in facts], before)
        reasons = Reasons(self._weights, self._counts, facts, featurizer)
        return zip(order, reasons.of_order(order, before) if explain else [""] * len(order), strict=True)

    def rules(self) -> list[str]:
        return [*self._counts.rules()] or ["No rule held in four examples of five."]

    def _sum(self, features: list[Feature], slots: int) -> list[float]:
        rows = filter(None, map(self._weights.get, features))
        return list(map(sum, zip([0.0] * slots, *rows, strict=True)))

    def _score_pair(self, one: Attributes, other: Attributes, link: str) -> list[float]:
        return self._sum(pair_features(one, other, link), len(PAIR_SLOTS))

    def _scores(self, featurizer: FactFeatures) -> SetScores:
        attributes, size = featurizer.attributes, len(featurizer.attributes)
        pairs = np.empty((size, size, len(PAIR_SLOTS)))
        for one, own in enumerate(attributes):
            pairs[one] = [self._pair_score(own, other, featurizer.link(one, at)) for at, other in enumerate(attributes)]
            pairs[one, one] = 0
        facts = [self._sum(featurizer.of_fact(index), len(FACT_SLOTS)) for index in range(size)]
        return SetScores(np.array(facts), pairs)
