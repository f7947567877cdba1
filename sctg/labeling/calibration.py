"""Whether a labeller is right as often as it is sure."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

_BINS = 10
# One number can be fitted to this many units without fitting their noise.
_FEWEST_UNITS = 100


def fit_temperature(probs: NDArray[np.float32], labels: NDArray[np.int64]) -> float:
    """Return the divisor of the log probabilities that makes the true labels likeliest. It changes no label."""
    if len(labels) < _FEWEST_UNITS:
        return 1.0
    logs = np.log(np.maximum(probs, 1e-30))

    def loss(temperature: float) -> float:
        return float(-log_softmax(logs / temperature, axis=1)[np.arange(len(labels)), labels].mean())

    return round(float(minimize_scalar(loss, bounds=(0.25, 4), method="bounded").x), 3)


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """The expected calibration error, over ten bins of equal width."""
    sure = np.array(confidences)
    bins = np.minimum(sure * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, sure - np.array(right))).sum() / len(sure))
