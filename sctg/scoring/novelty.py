"""Whether each sentence of a draft has something new to say."""

from collections.abc import Sequence

from sctg.core.records import Record
from sctg.core.words import words_of
from sctg.english.words import is_content_word
from sctg.scoring.metric import Counts, Figures, Metric, scored_units, share


def _count(name: str, texts: Sequence[str]) -> Counts:
    """The first sentence is left out, since all of it is new."""
    seen: set[str] = set()
    new = total = 0
    for text in texts:
        words = set(filter(is_content_word, words_of(text)))
        if seen:
            new += len(words - seen)
            total += len(words)
        seen |= words
    return share(name, new, total)


class Novelty(Metric):
    """The share of a sentence's content words that no earlier sentence of its document has.

    It falls as a document grows, so `novelty/relative` divides it by that of the record's own units.
    """

    name = "novelty"
    scores_own_text = True

    def check(self, record: Record) -> bool:
        return bool(self.count_one(record)[self.name, "whole"])

    def count_one(self, record: Record) -> Counts:
        is_beside_own = record.get("generated") is not None and record.get("units")
        own = scored_units({"units": record["units"]}) if is_beside_own else []
        return {**_count(self.name, scored_units(record)), **_count("novelty/source", own)}

    def figures(self, totals: Counts) -> Figures:
        figures = super().figures(totals)
        if self.name in figures and figures.get("novelty/source"):
            figures["novelty/relative"] = figures[self.name] / figures["novelty/source"]
        return figures

    def signature(self, records: Sequence[Record]) -> str:
        return "words:content"
