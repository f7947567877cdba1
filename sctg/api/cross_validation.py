"""Try orderers on sets that they did not learn from: held out, or by the paper's cross-validation."""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from sctg.core.errors import TrainingError
from sctg.core.facts import Types
from sctg.core.records import JsonObject
from sctg.ordering.entities import Entities
from sctg.ordering.examples import OrderingExample
from sctg.ordering.orderer import Orderer
from sctg.scoring.order import EDITS, EXACT, MOST_POSITIONS, STAGE, TAU, Measures, compare, order_scores

Trainer = Callable[[Sequence[OrderingExample]], Orderer]


def _arranged(orderer: Orderer, example: OrderingExample, start: Sequence[int] = ()) -> Iterator[str]:
    """Yield the types in the orderer's order, when the facts of `start` must open it."""
    ranks = np.full(len(example.facts), len(start))
    ranks[list(start)] = range(len(start))
    return (example.facts[index].type for index, _ in orderer.arrange(example.facts, ranks[:, None] < ranks))


def measure_example(orderer: Orderer, example: OrderingExample) -> Measures:
    types = _arranged(orderer, example) if len(example.facts) > 1 else (fact.type for fact in example.facts)
    return compare(tuple(types), [*example.orders, *example.unusable])


def _stages(orderer: Orderer, example: OrderingExample) -> Measures:
    """The paper tests each position's classifier with the earlier positions filled rightly."""
    if not example.is_usable:
        return {}
    right, measures = example.orders[0], {}
    indexes = example.indexes(right, Entities(example.facts).walk)
    for place in range(min(len(right), MOST_POSITIONS)):
        chosen = tuple(islice(_arranged(orderer, example, indexes[:place]), place + 1))
        measures[f"{STAGE}{place + 1}"] = float(any(order[: place + 1] == chosen for order in example.orders))
    return measures


def validate(orderer: Orderer, lessons: Sequence[OrderingExample]) -> JsonObject:
    lines = order_scores([measure_example(orderer, example) for example in lessons])
    names = {EXACT: "validation_accuracy", TAU: "validation_tau", EDITS: "validation_edit_distance"}
    return {names[line["metric"]]: line["value"] for line in lines if line["metric"] in names}


def deal_folds(
    lessons: Sequence[OrderingExample], count: int, groups: Sequence[Hashable] = (), seed: int = 0
) -> list[list[int]]:
    """Return each fold's indexes. Sets with like orders are dealt to different folds, and a group stays whole."""
    members = defaultdict(list)
    for index, group in enumerate(groups or range(len(lessons))):
        members[group].append(index)
    if len(members) < count:
        raise TrainingError(f"cannot make {count} folds of {len(members)} {'groups' if groups else 'sets'}")
    hands = random.Random(seed).sample(list(members.values()), len(members))

    def likeness(hand: list[int]) -> tuple[int, list[Types]]:
        return -len(hand), lessons[hand[0]].orders[:1]

    folds: list[list[int]] = [[] for _ in range(count)]
    for hand in sorted(hands, key=likeness):
        min(folds, key=len).extend(hand)
    return folds


def _paired_test(metric: str, folds: list[list[Measures]], baseline: list[list[Measures]]) -> JsonObject:
    """A two-tailed t-test on the folds' means. `t` is null where the difference is the same in every fold."""
    from scipy.stats import ttest_1samp

    gaps = [
        [one[metric] - other[metric] for one, other in zip(*pair, strict=True) if metric in one]
        for pair in zip(folds, baseline, strict=True)
    ]
    means = np.array([np.mean(fold) for fold in gaps if fold]).round(12)
    test: JsonObject = {"difference": round(float(means.mean()), 6), "t": None, "p": None}
    if len(means) < 2:
        return test
    if np.ptp(means) == 0:
        return test | {"p": float(means[0] == 0)}
    result = ttest_1samp(means, 0)
    return test | {"t": round(float(result.statistic), 4), "p": float(f"{result.pvalue:.4g}")}


def cross_validate(
    lessons: Sequence[OrderingExample],
    folds: list[list[int]],
    trainers: Mapping[str, Trainer],
    baselines: Sequence[str] = (),
    seed: int = 0,
) -> Iterator[JsonObject]:
    """Yield each system's score lines. `against` holds its test against each of `baselines`, which are systems too."""
    results: dict[str, list[list[Measures]]] = {system: [] for system in trainers}
    for fold in folds:
        held_out = set(fold)
        rest = [example for index, example in enumerate(lessons) if index not in held_out]
        for system, train in trainers.items():
            orderer, tried = train(rest), [lessons[index] for index in fold]
            results[system].append([measure_example(orderer, one) | _stages(orderer, one) for one in tried])
    for system, by_fold in results.items():
        for line in order_scores([one for fold in by_fold for one in fold], seed, f"folds:{len(folds)}|"):
            against = {
                name: _paired_test(line["metric"], by_fold, results[name]) for name in baselines if name != system
            }
            yield line | {"system": system, "against": against}
