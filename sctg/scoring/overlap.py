"""Words that a generated text shares with its source, and with itself."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import partial
from importlib.metadata import version
from itertools import chain
from types import SimpleNamespace

from rapidfuzz.distance import Indel, LCSseq
from rapidfuzz.process import extract_iter

from sctg.core.errors import RecordError
from sctg.core.records import DEFAULT_FIELDS, Fields, Record, strings_at, units_of
from sctg.core.text import one_line
from sctg.core.words import words_of
from sctg.english.splitting import split_sentences
from sctg.scoring.metric import Counts, Figures, Metric, generated_text, scored_text, scored_units, share
from sctg.scoring.subsequences import summary_hits

# ROUGE-L compares every word with every other, a bit for each pair. Beyond this, that begins to show.
MOST_WORDS = 50_000
_ORDERS = range(4)
_NEAR = 0.7


def _within_limit(text: str) -> str:
    if len(words_of(text)) > MOST_WORDS:
        raise RecordError(f"a text has more than {MOST_WORDS} words, which is the limit for rouge and repetition")
    return text


def _sentences(text: str) -> list[str]:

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


def _as_letters(texts: list[list[str]]) -> list[str]:
    """Spell each word as one character, the commonest lowest, which is what rapidfuzz compares fastest."""
    letters = {word: chr(code) for code, (word, _) in enumerate(Counter(chain(*texts)).most_common())}
    return ["".join(map(letters.__getitem__, words)) for words in texts]


class Bleu(Metric):
    """sacrebleu's corpus BLEU with its defaults, a document being a segment. `references` replace its own text."""

    name = "bleu"

    def __init__(self, fields: Fields = DEFAULT_FIELDS) -> None:
        from sacrebleu.metrics.bleu import BLEU

        self._fields, self._bleu = fields, BLEU(force=True)

    def check(self, record: Record) -> tuple[str, ...]:
        references = [text for text in strings_at(record, "references") if text.strip()]
        return (generated_text(record), *references) if references else text_pair(record, self._fields)

    def count_one(self, record: Record) -> Counts:
        new, *references = self.check(record)
        score = self._bleu.corpus_score([new], [[text] for text in references])
        return dict(enumerate([*score.counts, *score.totals, score.sys_len, score.ref_len]))

    def figures(self, totals: Counts) -> Figures:
        *grams, length, reference = (int(totals[column]) for column in range(len(totals)))
        score = self._bleu.compute_bleu(grams[: len(_ORDERS)], grams[len(_ORDERS) :], length, reference, "exp")
        return {self.name: float(score.score)}

    def signature(self, records: Sequence[Record]) -> str:
        numbers = {len(self.check(record)) - 1 for record in records}
        self._bleu.num_refs = numbers.pop() if len(numbers) == 1 else -1  # It knows only the last document's.
        return str(self._bleu.get_signature()).replace("version:", "sacrebleu:")


class Rouge(Metric):
    """The mean F1 over documents, as the rouge-score package gives it without stemming."""

    name = "rouge"

    def __init__(self, variant: str = "rougeL", fields: Fields = DEFAULT_FIELDS) -> None:
        self._variant, self._fields = variant, fields

    def check(self, record: Record) -> list[str]:
        return [_within_limit(text) for text in text_pair(record, self._fields)]

    def count_one(self, record: Record) -> Counts:
        return share(self.name, 100 * self._f1(*self.check(record)), 1)

    def _f1(self, new: str, own: str) -> float:
        """The package fills a table in Python for a longest common subsequence, so those are found here."""
        if self._variant == "rougeL":
            hits = LCSseq.similarity(*_as_letters([words_of(own), words_of(new)]))
        elif self._variant == "rougeLsum":
            hits = summary_hits(*(list(map(words_of, _sentences(text))) for text in (own, new)))
        else:
            from rouge_score.rouge_scorer import RougeScorer

            scorer = RougeScorer([self._variant], tokenizer=SimpleNamespace(tokenize=words_of))
            return float(scorer.score(own, new)[self._variant].fmeasure)
        return 2 * hits / max(1, len(words_of(own)) + len(words_of(new)))

    def signature(self, records: Sequence[Record]) -> str:
        return f"variant:{self._variant}|measure:f1|stem:no|tok:unicode|rouge-score:{version('rouge-score')}"


def _count_repeats(units: list[list[str]]) -> int:
    """Count the units whose difflib ratio with an earlier one is `_NEAR` or more."""
    holders: dict[str, set[str]] = defaultdict(set)
    repeats = 0
    for unit in _as_letters(units):
        # Near units share over half of the words of each, and so one from the rarer half of both.
        lists = [holders[letter] for letter in sorted(unit)[(len(unit) - 1) // 2 :]]
        # difflib's matches are a common subsequence, so its ratio is never above this one.
        search = partial(extract_iter, unit, scorer=Indel.normalized_similarity, score_cutoff=_NEAR - 0.01)
        near = (earlier for some in lists for earlier, *_ in search(some))
        repeats += any(SequenceMatcher(None, earlier, unit, autojunk=False).ratio() >= _NEAR for earlier in near)
        for some in lists:
            some.add(unit)
    return repeats


class Repetition(Metric):
    """The share of units that nearly repeat an earlier one. Generation filters by a different rule, on purpose."""

    name = "repetition"
    scores_own_text = True

    def check(self, record: Record) -> str:
        text = _within_limit(scored_text(record))
        if (record.get("generated") or {}).get("units") is not None:  # They may differ from an edited text.
            _within_limit(" ".join(scored_units(record)))
        return text

    def count_one(self, record: Record) -> Counts:
        words = words_of(self.check(record))
        worded = list(filter(None, map(words_of, scored_units(record))))
        grams = list(zip(*(words[start:] for start in _ORDERS), strict=False))
        repeated_grams = share(f"{self.name}/4grams", len(grams) - len(set(grams)), len(grams))
        return share(self.name, _count_repeats(worded), len(worded)) | repeated_grams

    def signature(self, records: Sequence[Record]) -> str:
        return f"near:{_NEAR}"
