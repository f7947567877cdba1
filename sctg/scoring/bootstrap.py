"""Intervals and tests that resample whole documents, since the units of one document are not independent."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sctg.core.version import __version__

RESAMPLES = 1000
Values = NDArray[np.float64]


def method_signature(seed: int) -> str:
    return f"bootstrap:{RESAMPLES}|seed:{seed}|version:{__version__}"


def resamples(size: int, seed: int) -> Iterator[NDArray[np.int64]]:
    """Yield the documents of each resample. The same size and seed give the same ones, which pairs two systems."""
    random = np.random.default_rng(seed)
    return (random.integers(size, size=size) for _ in range(RESAMPLES))


def interval(resampled: Values) -> tuple[float, float]:
    """The 95% percentile interval. NaN stands for a resample in which the figure is not defined."""
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def recentred(resampled: Values, value: float) -> Values:
    """Resampling adds noise of its own, and noise only ever raises a divergence."""
    return np.maximum(0, resampled - np.nanmedian(resampled) + value)


def paired_p(difference: float, resampled: Values, documents: int) -> float:
    """The two-tailed paired bootstrap: how often the difference strays from its mean by as much as it is from 0."""
    defined = resampled[~np.isnan(resampled)]
    strays = np.abs(defined - defined.mean()) >= abs(difference) - 1e-12 if len(defined) else defined
    # With few documents the bootstrap is overconfident, so p is never below that of a sign test.
    return max(float((1 + strays.sum()) / (1 + len(defined))), min(1.0, 2.0 ** (1 - documents)))


def mean_with_interval(values: Sequence[float], seed: int) -> tuple[float, float, float]:
    """From one value for each document, return the mean and its 95% percentile interval."""
    distinct, counts = np.unique(values, return_counts=True)
    means = np.random.default_rng(seed).multinomial(len(values), counts / len(values), RESAMPLES) @ distinct
    low, high = interval(means / len(values))
    return round(float(np.mean(values)), 6), round(low, 6), round(high, 6)
