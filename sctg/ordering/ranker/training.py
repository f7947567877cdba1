"""Fit the ranker: make the taught orders as likely as a prior on the weights allows."""

import random
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from sctg.ordering.examples import OrderingExample
from sctg.ordering.ranker.features import FACT_SLOTS, PAIR_SLOTS, Weights
from sctg.ordering.ranker.likelihood import Batch, Choice, DesignMatrix, batches_of, choices_of
from sctg.ordering.ranker.search import Scores

# The standard deviation of the prior, for the weights of each kind of feature.
_GENERAL = {
    **dict.fromkeys(["depth", "link", "same type"], 0.5),
    **dict.fromkeys(["opens", "shared word"], 0.25),
    **dict.fromkeys(["place", "form", "link at depth", "link opening", "link among"], 0.15),
    **dict.fromkeys(["form at depth", "word leads", "word follows"], 0.07),
    **dict.fromkeys(["forms", "word", "words", "value word"], 0.05),
}
_OF_TYPES = {
    "type": 0.42,
    "types": 0.24,
    **dict.fromkeys(["linked types", "turn"], 0.18),
    **dict.fromkeys(["turns", "type at place", "type leads", "type follows"], 0.12),
    **dict.fromkeys(["value", "company", "type in set", "type of subject"], 0.09),
}
# Before any example: name an entity and then describe it, and stay with one subject.
_START: Weights = {
    ("link", "parent"): [1.5, 1.0],
    ("link", "sibling"): [0.0, 0.7],
    ("link", "twin up"): [0.1, 2.0],
    ("link", "twin down"): [0.0, 2.0],
}
# What the spreads of `_OF_TYPES` may be multiplied by.
_PRIOR_SCALES = (1.0, 3.0, 9.0)
_FEWEST_TO_HOLD_OUT = 10
_ITERATIONS = 60
_SMALLEST_WEIGHT = 0.002


def _scores(designs: list[DesignMatrix], weights: list[Scores]) -> Scores:
    parts = ((design.matrix @ table).ravel() for design, table in zip(designs, weights, strict=True))
    return np.concatenate([[0.0], *parts])


def _fit(designs: list[DesignMatrix], batches: list[Batch], weights: list[Scores], spreads: dict[str, float]) -> None:
    """Move the weights of the kinds in `spreads`, in place, under a normal prior about where they are."""
    free, matrices = [], []
    for design in designs:
        spread = np.array([spreads.get(feature[0], 0.0) for feature in design.columns])
        columns = np.flatnonzero(spread)
        free.append((columns, spread[columns, None]))
        matrices.append(csr_array(design.matrix[:, columns] * spread[columns]))
    base = _scores(designs, weights)
    score_cut, cut = (count * designs[0].slots for count in matrices[0].shape)

    def moves_of(flat: Scores) -> list[Scores]:
        return [part.reshape(-1, design.slots) for part, design in zip(np.split(flat, [cut]), designs, strict=True)]

    def objective(flat: Scores) -> tuple[float, Scores]:
        changes = ((matrix @ move).ravel() for matrix, move in zip(matrices, moves_of(flat), strict=True))
        scores = base + np.concatenate([[0], *changes])
        gradient = np.zeros(len(scores))
        loss = sum(batch.loss(scores, gradient) for batch in batches)
        parts = zip(matrices, np.split(gradient[1:], [score_cut]), designs, strict=True)
        slopes = [(matrix.T @ part.reshape(-1, design.slots)).ravel() for matrix, part, design in parts]
        return float(loss + flat @ flat / 2), np.concatenate(slopes) + flat

    size = cut + matrices[1].shape[1] * designs[1].slots
    options = {"maxiter": _ITERATIONS, "maxcor": 5}
    found = minimize(objective, np.zeros(size), jac=True, method="L-BFGS-B", options=options)
    for start, (columns, spread), move in zip(weights, free, moves_of(found.x), strict=True):
        start[columns] += spread * move


def _starts(designs: list[DesignMatrix]) -> list[Scores]:
    return [np.array([_START.get(one, [0.0] * design.slots) for one in design.columns]) for design in designs]


def _of_types(scale: float) -> dict[str, float]:
    return {kind: spread * scale for kind, spread in _OF_TYPES.items()}


def _choose_prior_scale(designs: list[DesignMatrix], choices: list[list[Choice]]) -> float:
    """Pick the prior's scale on a held-out fifth of the sets. One curator's orders need a wider one than a crowd's."""
    if len(choices) < _FEWEST_TO_HOLD_OUT:
        return _PRIOR_SCALES[1]
    shuffled, cut = random.Random(0).sample(choices, len(choices)), len(choices) // 5
    held_out, rest = (batches_of(part, designs[0].rows * designs[0].slots) for part in (shuffled[:cut], shuffled[cut:]))
    general, losses = _starts(designs), []
    _fit(designs, rest, general, _GENERAL)
    for scale in _PRIOR_SCALES:
        weights = [table.copy() for table in general]
        _fit(designs, rest, weights, _of_types(scale))
        scores = _scores(designs, weights)
        losses.append(sum(batch.loss(scores, np.zeros(len(scores))) for batch in held_out))
        if losses[-1] > min(losses):
            break
    return _PRIOR_SCALES[int(np.argmin(losses))]


def fit_weights(examples: Sequence[OrderingExample]) -> Weights:
    designs = [DesignMatrix(len(FACT_SLOTS)), DesignMatrix(len(PAIR_SLOTS))]
    choices = [list(choices_of(example, *designs)) for example in examples]
    batches, weights = batches_of(choices, designs[0].rows * designs[0].slots), _starts(designs)
    # What holds of any facts is fitted first and alone, since for a type that was never seen it is all there is.
    for spreads in (_GENERAL, _of_types(_choose_prior_scale(designs, choices))):
        _fit(designs, batches, weights, spreads)
    learned = dict(_START)
    for design, table in zip(designs, weights, strict=True):
        rows = zip(design.columns, table.round(3).tolist(), np.abs(table).max(1) >= _SMALLEST_WEIGHT, strict=True)
        learned |= {feature: row for feature, row, matters in rows if matters}
    return learned
