"""Words that a generated text shares with its source, and with itself."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from importlib.metadata import version
from types import SimpleNamespace

from sctg.core.errors import RecordError
from sctg.core.records import DEFAULT_FIELDS, Fields, Record, generated_units_of, units_of
from sctg.core.text import one_line
from sctg.scoring.metric import Counts, Figures, Metric, generated_text, share, shares

# ROUGE-L and repetition compare everything with everything.
MOST_WORDS = 10_000
_ORDERS = range(4)
_NEAR = 0.7


def words_of(text: str) -> list[str]:
    """As rouge-score splits ASCII, but with the letters of every other script kept."""
    return re.findall(r"[^\W_]+", one_line(text).lower())


def _within_limit(text: str) -> str:
    if len(words_of(text)) > MOST_WORDS:
        raise RecordError(f"a text has more than {MOST_WORDS} words, which is the limit for rouge and repetition")
    return text


def _sentences(text: str) -> list[str]:
    from sctg.segmentation.units import split_sentences

    return [one_line(sentence) for sentence in split_sentences(text)]


def text_pair(record: Record, fields: Fields) -> tuple[str, str]:
    """Return the generated text and its reference, which is the record's own text, or else its units."""
    generated, own = generated_text(record), ""
    if record.get(fields.text_key) is not None:
        own = fields.text(record)
    elif record.get("units") is not None:
        own = " ".join(unit["text"] for unit in units_of(record))
    if not own.strip():
        raise RecordError(f'no "{fields.text_key}" or "units" to compare with')
    return generated, own


class Bleu(Metric):
    """sacrebleu's corpus BLEU with its defaults, a document being a segment."""

    name = "bleu"

    def __init__(self, fields: Fields = DEFAULT_FIELDS) -> None:
        from sacrebleu.metrics.bleu import BLEU

        self._fields, self._bleu = fields, BLEU(force=True)

    def check(self, record: Record) -> tuple[str, str]:
        return text_pair(record, self._fields)

    def count(self, records: Sequence[Record]) -> list[Counts]:
        scores = (self._bleu.corpus_score([new], [[own]]) for new, own in map(self.check, records))
        return [dict(enumerate([*one.counts, *one.totals, one.sys_len, one.ref_len])) for one in scores]

    def figures(self, totals: Counts) -> Figures:
        *grams, length, reference = (int(totals[column]) for column in range(len(totals)))
        score = self._bleu.compute_bleu(grams[: len(_ORDERS)], grams[len(_ORDERS) :], length, reference, "exp")
        return {self.name: float(score.score)}

    def signature(self, records: Sequence[Record]) -> str:
        return str(self._bleu.get_signature()).replace("version:", "sacrebleu:")


class Rouge(Metric):
    """The mean F1 over documents, by the rouge-score package and without stemming."""

    name = "rouge"

    def __init__(self, variant: str = "rougeL", fields: Fields = DEFAULT_FIELDS) -> None:
        self._variant, self._fields = variant, fields

    def check(self, record: Record) -> list[str]:
        return [_within_limit(text) for text in text_pair(record, self._fields)]

    def count(self, records: Sequence[Record]) -> list[Counts]:
        from rouge_score.rouge_scorer import RougeScorer

        scorer = RougeScorer([self._variant], tokenizer=SimpleNamespace(tokenize=words_of))
        counts: list[Counts] = []
        for texts in map(self.check, records):
            new, own = ("\n".join(_sentences(text)) if self._variant == "rougeLsum" else text for text in texts)
            counts.append(share(self.name, 100 * scorer.score(own, new)[self._variant].fmeasure, 1))
        return counts

    def figures(self, totals: Counts) -> Figures:
        return shares(totals)

    def signature(self, records: Sequence[Record]) -> str:
        return f"variant:{self._variant}|measure:f1|stem:no|tok:unicode|rouge-score:{version('rouge-score')}"


def _is_near(earlier: list[str], later: list[str]) -> bool:
    matcher = SequenceMatcher(None, earlier, later, autojunk=False)
    return matcher.quick_ratio() >= _NEAR and matcher.ratio() >= _NEAR


class Repetition(Metric):
    """The share of units that nearly repeat an earlier one, by another rule than the one that generation rejects by."""

    name = "repetition"

    def check(self, record: Record) -> str:
        text = _within_limit(generated_text(record))
        if "units" in record["generated"]:
            _within_limit(" ".join(unit["text"] for unit in generated_units_of(record)))
        return text

    def count(self, records: Sequence[Record]) -> list[Counts]:
        return [self._count(record["generated"].get("units"), self.check(record)) for record in records]

    def _count(self, units: list[Record] | None, text: str) -> Counts:
        texts = _sentences(text) if units is None else [unit["text"] for unit in units]
        worded, words = list(filter(None, map(words_of, texts))), words_of(text)
        repeats = sum(any(_is_near(earlier, one) for earlier in worded[:index]) for index, one in enumerate(worded))
        grams = list(zip(*(words[start:] for start in _ORDERS), strict=False))
        return share(self.name, repeats, len(worded)) | share(
            f"{self.name}/4grams", len(grams) - len(set(grams)), len(grams)
        )

    def figures(self, totals: Counts) -> Figures:
        return shares(totals)

    def signature(self, records: Sequence[Record]) -> str:
        return f"near:{_NEAR}"
