"""Intervals that resample whole documents, since the units of one document are not independent."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 1000


def share_with_interval(counts: Sequence[tuple[int, int]], seed: int) -> tuple[float, float, float]:
    """From each document's hits and total, return the pooled share and its 95% percentile interval."""
    table = np.array(counts)
    random = np.random.default_rng(seed)
    sums = np.array([random.choice(table, len(table)).sum(0) for _ in range(RESAMPLES)])
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    hits, total = table.sum(0)
    return round(float(hits / total), 6), round(float(low), 6), round(float(high), 6)


def mean_with_interval(values: Sequence[float], seed: int) -> tuple[float, float, float]:
    """From one value for each document, return the mean and its 95% percentile interval."""
    distinct, counts = np.unique(values, return_counts=True)
    means = np.random.default_rng(seed).multinomial(len(values), counts / len(values), RESAMPLES) @ distinct
    low, high = np.percentile(means / len(values), [2.5, 97.5])
    return round(float(np.mean(values)), 6), round(float(low), 6), round(float(high), 6)
