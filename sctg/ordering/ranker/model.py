"""A trained ranker."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from sctg.core.facts import Fact
from sctg.core.records import Record
from sctg.ordering.examples import OrderingExample
from sctg.ordering.orderer import Before
from sctg.ordering.ranker.evidence import Evidence
from sctg.ordering.ranker.features import FACT_SLOTS, PAIR_SLOTS, FactFeatures, Feature, Traits, Weights, pair_features
from sctg.ordering.ranker.reasons import Reasons
from sctg.ordering.ranker.search import SetScores, best_order


class Ranker:
    def __init__(self, weights: Weights, evidence: Evidence) -> None:
        self._weights, self._evidence = weights, evidence
        self._pair_score = lru_cache(maxsize=2**15)(self._score_pair)

    @classmethod
    def learn(cls, lessons: Sequence[OrderingExample]) -> "Ranker":
        from sctg.ordering.ranker.training import fit_weights

        return cls(fit_weights(lessons), Evidence.count(lessons))

    @classmethod
    def from_table(cls, table: Record) -> "Ranker":
        return cls({tuple(feature): weights for feature, weights in table["weights"]}, Evidence(**table["evidence"]))

    def as_table(self) -> Record:
        return {"weights": list(self._weights.items()), "evidence": vars(self._evidence)}

    def arrange(self, facts: Sequence[Fact], before: Before, explain: bool = False) -> Iterator[tuple[int, str]]:
        scene = FactFeatures(facts)
        order = best_order(self._scores(scene), [fact.type for fact in facts], before)
        reasons = Reasons(self._weights, self._evidence, facts, scene)
        return zip(order, reasons.of_order(order, before) if explain else [""] * len(order), strict=True)

    def rules(self) -> list[str]:
        return [*self._evidence.rules()] or ["No rule held in four examples of five."]

    def _sum(self, features: list[Feature], slots: int) -> list[float]:
        rows = filter(None, map(self._weights.get, features))
        return list(map(sum, zip([0.0] * slots, *rows, strict=True)))

    def _score_pair(self, one: Traits, other: Traits, link: str) -> list[float]:
        return self._sum(pair_features(one, other, link), len(PAIR_SLOTS))

    def _scores(self, scene: FactFeatures) -> SetScores:
        traits, size = scene.traits, len(scene.traits)
        pairs, nothing = np.empty((size, size, len(PAIR_SLOTS))), [0.0] * len(PAIR_SLOTS)
        for one in range(size):
            pairs[one] = [
                nothing if one == other else self._pair_score(traits[one], traits[other], scene.link(one, other))
                for other in range(size)
            ]
        return SetScores(np.array([self._sum(scene.of_fact(index), len(FACT_SLOTS)) for index in range(size)]), pairs)
