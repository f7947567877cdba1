"""The best order under a set's scores: exactly for a few facts, and by beam search for more."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from sctg.ordering.orderer import Before
from sctg.ordering.ranker.features import FACT_SLOTS, PAIR_SLOTS

Scores = NDArray[np.float64]
Indexes = NDArray[np.intp]

MOST_EXACT = 7
# Facts of one type fill a narrow beam with orders that are nearly the same, so it is as wide as the time allows.
_NARROWEST_BEAM, _CHOICES_A_STEP = 8, 2048
# The weight of the expected share of pairs in the right order, which decides when no single order is likely.
_NEARNESS_WEIGHT = 0.3


@dataclass(frozen=True)
class SetScores:
    """`facts` is [fact, slot] and `pairs` is [fact, later fact, slot]. An order scores the sum of what holds in it."""

    facts: Scores
    pairs: Scores


def order_indicators(orders: Indexes) -> Scores:
    """Return a row for each order, which says how often each of the flattened `SetScores` counts in it."""
    count, size = orders.shape
    places = orders.argsort(axis=1)
    facts = np.stack([size - 1 - places, places == 0, places == 1, places == 2, places == size - 1], axis=2)
    gaps = places[:, None, :] - places[:, :, None]
    pairs = np.stack([gaps > 0, gaps == 1], axis=3)
    return np.concatenate([facts.reshape(count, -1), pairs.reshape(count, -1)], axis=1, dtype=np.float64)


@cache
def all_orders(size: int) -> tuple[Indexes, Scores, Scores]:
    """Return every order, what holds in each, and of that which fact is before which."""
    orders = np.array(list(permutations(range(size))))
    holds = order_indicators(orders)
    return orders, holds, holds[:, size * len(FACT_SLOTS) :: len(PAIR_SLOTS)].copy()


def type_sequences(types: Sequence[str], orders: Indexes) -> Indexes:
    """Number the orders, with one number for those that differ only among facts of one type."""
    codes: Indexes = np.array([types.index(name) for name in types])[orders] @ len(types) ** np.arange(len(types))
    return codes


def best_order(scores: SetScores, types: Sequence[str], before: Before) -> list[int]:
    if len(types) > MOST_EXACT:
        return _beam_search(scores, before)
    orders, holds, precedes = all_orders(len(types))
    totals = holds @ np.concatenate([scores.facts.ravel(), scores.pairs.ravel()])
    if before.any():
        totals[precedes @ before.T.ravel() > 0] = -np.inf
    probs = np.exp(totals - totals.max())
    probs /= probs.sum()
    worth = probs
    if len(set(types)) < len(types):
        groups = np.unique(type_sequences(types, orders), return_inverse=True)[1]
        worth = np.bincount(groups, probs)[groups]
    nearness = precedes @ (probs @ precedes) / precedes[0].sum()
    best: list[int] = orders[np.where(probs > 0, worth + _NEARNESS_WEIGHT * nearness, -1).round(9).argmax()].tolist()
    return best


def _beam_search(scores: SetScores, before: Before) -> list[int]:
    size = len(before)
    width = max(_NARROWEST_BEAM, _CHOICES_A_STEP // size)
    ahead = scores.pairs[:, :, 0] + scores.facts[:, :1]
    leads = (ahead - ahead.T) / 2
    # For each order on the beam and each fact: its lead over the facts that wait, and how many of them block it.
    lead, blockers = leads.sum(1)[None], before.sum(0)[None]
    orders, totals = np.zeros((1, 0), np.intp), np.zeros(1)
    for place in range(size):
        gains = totals[:, None] + lead + (scores.pairs[orders[:, -1], :, 1] if place else 0)
        gains += scores.facts[:, 1 + place] if place < 3 else scores.facts[:, -1] * (place == size - 1)
        gains[blockers != 0] = -np.inf
        kept = np.argsort(-gains.round(9), axis=None, kind="stable")[: min(width, np.count_nonzero(blockers == 0))]
        rows, chosen = np.divmod(kept, size)
        orders, totals = np.column_stack([orders[rows], chosen]), gains[rows, chosen]
        lead, blockers = lead[rows] + leads[chosen], blockers[rows] - before[chosen]
        blockers[np.arange(len(rows)), chosen] = -1
    return list(orders[0].tolist())
