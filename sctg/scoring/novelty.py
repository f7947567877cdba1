"""Whether each sentence of a draft has something new to say."""

from collections.abc import Sequence

from sctg.core.records import Record, generated_units_of, units_of
from sctg.core.schema import NO_ROLE
from sctg.core.words import words_of
from sctg.english.splitting import split_sentences
from sctg.english.words import is_content_word
from sctg.scoring.metric import Counts, Figures, Metric, generated_text, share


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

    def check(self, record: Record) -> bool:
        return bool(self.count_one(record)[self.name, "whole"])

    def count_one(self, record: Record) -> Counts:
        text = generated_text(record)
        has_units = record["generated"].get("units") is not None
        draft = [unit["text"] for unit in generated_units_of(record)] if has_units else split_sentences(text)
        own = [unit["text"] for unit in units_of(record) if unit.get("role") != NO_ROLE] if record.get("units") else []
        return {**_count(self.name, draft), **_count("novelty/source", own)}

    def figures(self, totals: Counts) -> Figures:
        figures = super().figures(totals)
        if self.name in figures and figures.get("novelty/source"):
            figures["novelty/relative"] = figures[self.name] / figures["novelty/source"]
        return figures

    def signature(self, records: Sequence[Record]) -> str:
        return "words:content"
