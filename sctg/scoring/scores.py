"""From a metric and the systems' records to score lines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, stdev

import numpy as np

from sctg.core.errors import SctgError
from sctg.core.keeping import without_scores
from sctg.core.records import DEFAULT_FIELDS, Fields, JsonObject, Record
from sctg.scoring.bootstrap import Values, interval, method_signature, paired_p, recentred, resamples
from sctg.scoring.metric import Figures, Metric, figures_at
from sctg.scoring.systems import System, document_keys

_DIGITS = 6
_BIASED = ("divergence",)


class Run:
    """One file under one metric. `own` has each record's figures."""

    def __init__(self, metric: Metric, records: Sequence[Record], fields: Fields = DEFAULT_FIELDS) -> None:
        counts = metric.count(records)
        self.metric, self.records = metric, records
        self.own = [metric.own_figures(record, one) for record, one in zip(records, counts, strict=True)]
        self._columns = list(dict.fromkeys(column for one in counts for column in one))
        keys = document_keys(records, fields)
        self.keys = sorted(keys)
        # In the order of their keys, so that the same resample takes the same documents from every file.
        rows = [counts[index] for index in sorted(range(len(keys)), key=keys.__getitem__)]
        self._table = np.array([[row.get(column, 0) for column in self._columns] for row in rows], np.float64)
        self.figures = self._figures(np.ones(len(rows)))

    def _figures(self, weights: Values) -> Figures:
        return self.metric.figures(dict(zip(self._columns, (weights @ self._table).tolist(), strict=True)))

    def documents(self) -> Counter[str]:
        """Count the documents that each figure rests on."""
        rows = (dict(zip(self._columns, row.tolist(), strict=True)) for row in self._table)
        return Counter(name for row in rows for name in self.metric.figures(row))

    def resampled(self, seed: int) -> dict[str, Values]:
        size = len(self.keys)
        drawn = [self._figures(np.bincount(rows, minlength=size).astype(np.float64)) for rows in resamples(size, seed)]
        return {name: np.array([one.get(name, np.nan) for one in drawn]) for name in self.figures}


class Scored:
    """One system under one metric. With several seeds, a figure is the mean of theirs."""

    def __init__(self, metric: Metric, system: System, seed: int = 0, fields: Fields = DEFAULT_FIELDS) -> None:
        self.name, self.runs = system.name, [Run(metric, records, fields) for records in system.runs]
        names = [name for name in self.runs[0].figures if all(name in run.figures for run in self.runs)]
        if not names:
            raise SctgError(f"nothing to score by {metric.name}{f' in {system.name}' if system.name else ''}")
        everything = [record for records in system.runs for record in records]
        signatures = dict.fromkeys(metric.signature(records) for records in system.runs)
        settings = next(iter(signatures)) if len(signatures) == 1 else metric.signature(everything)
        if metric.scores_own_text and any(record.get("generated") is None for record in everything):
            settings += "|text:units" + "+generated" * any(record.get("generated") is not None for record in everything)
        self.signature = f"{settings}|{method_signature(seed)}"
        self._values = {name: fmean(run.figures[name] for run in self.runs) for name in names}
        drawn = [run.resampled(seed) for run in self.runs]
        self._resampled = {name: np.mean([one[name] for one in drawn], axis=0) for name in names}

    def pairs_with(self, other: "Scored") -> bool:
        return self.runs[0].keys == other.runs[0].keys

    def lines(self, baseline: "Scored | None" = None) -> Iterator[JsonObject]:
        documents = self.runs[0].documents()
        for name, value in self._values.items():
            resampled = self._resampled[name]
            if name in _BIASED:
                resampled = recentred(resampled, value)
            low, high = interval(resampled)
            figures = {"value": value, "low": low, "high": high}
            line = {"metric": name, **rounded(figures), "documents": documents[name], "signature": self.signature}
            if len(self.runs) > 1:
                spread = stdev(run.figures[name] for run in self.runs)
                line |= {"seeds": len(self.runs), "spread": round(spread, _DIGITS)}
            if self.name:
                line["system"] = self.name
            if baseline and baseline is not self and name in baseline._values and self.pairs_with(baseline):
                difference = value - baseline._values[name]
                p = paired_p(difference, self._resampled[name] - baseline._resampled[name], documents[name])
                line["against"] = {baseline.name: rounded({"difference": difference, "p": p})}
            yield line


def rounded(figures: Figures) -> Figures:
    return {name: round(value, _DIGITS) + 0.0 for name, value in figures.items()}


def score(records: Sequence[Record], metric: Metric, seed: int = 0) -> list[JsonObject]:
    """Return the score lines of one set of records."""
    return list(Scored(metric, System("", [records]), seed).lines())


def with_scores(runs: Sequence[Run]) -> Iterator[Record]:
    """Yield the records that the runs share, each with its own figures added to `scores`."""
    for index, record in enumerate(runs[0].records):
        earlier = figures_at(without_scores(record, *(run.metric.name for run in runs)), "scores")
        own = rounded({name: value for run in runs for name, value in run.own[index].items()})
        yield {**record, "scores": earlier | own}
