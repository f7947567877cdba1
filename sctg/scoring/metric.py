"""A metric counts within each document, and works out its figures from sums of counts.

Intervals, paired tests and per-record scores then need nothing of their own.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from sctg.core.errors import RecordError
from sctg.core.messages import warn
from sctg.core.records import Generated, Record, generated_units_of, string_at, units_of, wrong_type
from sctg.core.schema import NO_ROLE
from sctg.core.streams import attempt
from sctg.english.splitting import split_sentences

Counts = Mapping[Any, float]
# By name, in the order of the report. A figure that the counts do not define is absent.
Figures = dict[str, float]


class Metric(ABC):
    name: str
    scores_own_text = False  # Whether it takes the `units` of a record that has no `generated`.

    def check(self, record: Record) -> object:
        """Raise a `RecordError` if the record cannot be scored. Return something false if it has nothing to score."""
        return scored_text(record)

    def count(self, records: Sequence[Record]) -> list[Counts]:
        """A metric that needs the records together overrides this, and any other `count_one`."""
        return list(map(self.count_one, records))

    def count_one(self, record: Record) -> Counts:
        raise NotImplementedError

    def figures(self, totals: Counts) -> Figures:
        """By default the counts come from `share`. Any key of any document's counts may be in `totals`, with 0."""
        names = [name for (name, kind), total in totals.items() if kind == "whole" and total]
        return {name: totals.get((name, "part"), 0) / totals[name, "whole"] for name in names}

    @abstractmethod
    def signature(self, records: Sequence[Record]) -> str:
        """Return what must be the same for two scores to be comparable."""

    def own_figures(self, record: Record, counts: Counts) -> Figures:
        return self.figures(counts)


def means(values: Figures) -> Counts:
    """Return one document's counts for figures that are means over documents."""
    return {key: count for name, value in values.items() for key, count in share(name, value, 1).items()}


def share(name: str, part: float, whole: float) -> dict[tuple[str, str], float]:
    return {(name, "part"): part, (name, "whole"): whole}


def generated_text(record: Record) -> str:
    generated = record.get("generated")
    if isinstance(generated, dict) and generated.get("text") is not None:
        return string_at(generated, "text", "generated.")
    return " ".join(unit["text"] for unit in generated_units_of(record))


def _has_only_units(record: Record) -> bool:
    return record.get("generated") is None and record.get("units") is not None


def scored_units(record: Record) -> list[str]:
    """Return the sentences of the draft, or else those of the record's own units that are part of its story."""
    if _has_only_units(record):
        return [unit["text"] for unit in units_of(record) if unit.get("role") != NO_ROLE]
    text = generated_text(record)
    if record["generated"].get("units") is None:
        return split_sentences(text)
    return [unit["text"] for unit in generated_units_of(record)]


def scored_text(record: Record) -> str:
    return " ".join(scored_units(record)) if _has_only_units(record) else generated_text(record)


def figures_at(record: Record, key: Literal["scores", "ratings"]) -> Figures:
    """Return the object that figures are added to. Anything else under the key is the user's own."""
    if not isinstance(record.get(key), dict | None):
        raise RecordError(f"{wrong_type(key, record[key], 'an object')}, and would be lost; rename it")
    return record.get(key) or {}


def names_of(parts: Sequence[Record | Generated], key: str, absent: str = "unknown") -> str:
    return "+".join(sorted({str(part.get(key) or absent) for part in parts}))


def allows(metric: Metric, record: Record) -> bool:
    return not isinstance(attempt(metric.check, record), RecordError)


def check_any(metrics: Sequence[Metric], record: Record) -> None:
    """If a record allows no metric, the first one's message says what it lacks."""
    if not any(allows(metric, record) for metric in metrics):
        metrics[0].check(record)


def allowed_metrics(metrics: Sequence[Metric], records: Sequence[Record]) -> Iterator[Metric]:
    for metric in metrics:
        outcomes = [attempt(metric.check, record) for record in records]
        faults = [outcome for outcome in outcomes if isinstance(outcome, RecordError)]
        # A check gives something empty for a record with nothing to measure.
        if sum(map(bool, outcomes)) == len(faults):
            continue
        if faults:
            warn(f"{metric.name} is left out, since {len(faults)} of {len(records)} records have {faults[0]}")
        else:
            yield metric
