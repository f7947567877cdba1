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
