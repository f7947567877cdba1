"""Whether a unit follows from its source, for what matching cannot see: a negation, or two values swapped."""

from collections.abc import Callable, Sequence

from sctg.core.sequences import grouped
from sctg.core.text import one_line
from sctg.english.sources import Source
from sctg.english.splitting import split_sentences
from sctg.english.words import stems_in
from sctg.runtime.batch_limit import BatchLimit
from sctg.runtime.entailment import load_entailment

_PREMISES = 3
_CONTRADICTED = 0.5


class PremiseIndex:
    """An inverted index over the source's sentences."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._sentences, self._terms = sentences, [stems_in(sentence, numbers=True) for sentence in sentences]
        self._postings = grouped((term, index) for index, terms in enumerate(self._terms) for term in terms)

    def premise(self, unit: str) -> str:
        """Join a few sentences, each of which has a term of the unit that the earlier ones lack."""
        wanted, chosen = stems_in(unit, numbers=True) & self._postings.keys(), list[int]()
        while wanted and len(chosen) < _PREMISES:
            chosen.append(self._best(wanted))
            wanted -= self._terms[chosen[-1]]
        return " ".join(self._sentences[index] for index in sorted(chosen) or [0])

    def _best(self, wanted: set[str]) -> int:
        """Return the first of the sentences that have the most terms. Those with a rare term are tried first."""
        best = (0, 0)
        for tried, term in enumerate(sorted(wanted, key=lambda term: len(self._postings[term]))):
            for index in self._postings[term]:
                if (len(wanted) - tried, -index) <= best:  # Any sentence not yet seen lacks the terms already tried.
                    break
                best = max(best, (len(self._terms[index] & wanted), -index))
        return -best[1]


class EntailmentModel:
    """`describe` gives a record's facts as sentences."""

    def __init__(
        self, name: str, describe: Callable[[Source], list[str]], device: str = "auto", batch_size: int = 8
    ) -> None:
        self.name, self._describe, self._limit = name, describe, BatchLimit(batch_size)
        self._network = load_entailment(name, device)

    def unsupported(self, source: Source, units: Sequence[str]) -> list[int]:
        sentences = [*self._describe(source), *map(one_line, split_sentences(source.text))] or [source.title]
        premises = PremiseIndex(sentences)
        probs = self._limit.map(self._probs, [(premises.premise(unit), unit) for unit in units])
        return [index for index, against in enumerate(probs) if against > _CONTRADICTED]

    def _probs(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return self._network.probabilities(pairs, "contradiction")
