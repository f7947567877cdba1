"""How well each record's own score agrees with a rating that people gave it, as in the paper's Table 5."""

import math
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from sctg.core.errors import RecordError
from sctg.core.records import JsonObject, Record, wrong_type
from sctg.scoring.bootstrap import Values, interval, resamples
from sctg.scoring.scores import Scored

_FEWEST = 3


def rating_of(record: Record, key: str) -> float | None:
    """`key` is one of the record's, or of its `ratings`, or a path with dots. A number may be given as text."""
    value: object = record
    for step in [key] if key in record else key.split(".") if "." in key else ["ratings", key]:
        value = value.get(step) if isinstance(value, dict) else None
    if value is None or value == "":
        return None
    is_scalar = isinstance(value, int | float | str | Decimal) and not isinstance(value, bool)
    try:
        if is_scalar and math.isfinite(rating := float(str(value))):
            return rating
    except ValueError:
        raise RecordError(f'"{key}" is not a number') from None
    raise wrong_type(key, value, "a finite number")


def _pearson(pairs: Values) -> float:
    return float(np.asarray(np.corrcoef(pairs.T))[0, 1]) if np.ptp(pairs, axis=0).all() else math.nan


def _spearman(pairs: Values) -> float:
    from scipy.stats import rankdata

    return _pearson(rankdata(pairs, axis=0))


def correlations(scored: Scored, key: str, seed: int = 0) -> Iterator[JsonObject]:
    """Unrated records are left out. The value is null if fewer than three remain, or one side never varies."""
    name = scored.runs[0].metric.name
    scores = (pair for run in scored.runs for pair in zip(run.records, run.own, strict=True))
    rated = ((own.get(name), rating_of(record, key)) for record, own in scores)
    pairs = np.array([pair for pair in rated if None not in pair], np.float64)
    for method, correlate in (("pearson", _pearson), ("spearman", _spearman)):
        figures: list[float | None] = [None] * 3
        if len(pairs) >= _FEWEST and not math.isnan(value := correlate(pairs)):
            resampled = np.array([correlate(pairs[rows]) for rows in resamples(len(pairs), seed)])
            figures = [round(figure, 6) for figure in (value, *interval(resampled))]
        yield {
            "metric": f"{name}/{method}",
            **dict(zip(("value", "low", "high"), figures, strict=True)),
            "documents": len(pairs),
            "signature": f"with:{key}|{scored.signature}",
            **({"system": scored.name} if scored.name else {}),
        }
