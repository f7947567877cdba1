"""Find the passages and facts of a source that bear on a claim."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from heapq import nlargest
from typing import NamedTuple

from sctg.core.records import JsonObject
from sctg.core.sequences import chunks, grouped
from sctg.core.text import one_line
from sctg.english.sources import Source
from sctg.english.splitting import split_text
from sctg.english.words import stems_in

# Gives a sentence for each fact that has a value or a text.
Describe = Callable[[Source], list[str]]
PREMISE_WORDS = 170
_LONGEST_PASSAGE = 80
_MOST_EVIDENCE = 8
# A claim that sums up many passages needs them all, so evidence may run this far over.
SPARE_WORDS = 110
_CANDIDATES = 30


class Passage(NamedTuple):
    """`place` says where the source has it."""

    text: str
    place: JsonObject

    @property
    def words(self) -> int:
        return self.text.count(" ") + 1


class Premise(NamedTuple):
    """`text` is all that a model should read, and `evidence` the part that has the claim's own words."""

    text: str
    evidence: list[Passage]


def passages_in(text: str) -> Iterator[Passage]:
    """Yield each sentence. One that runs on, as a transcript with no stops does, is cut into even parts."""
    for unit in split_text(text):
        words = list(re.compile(r"\S+").finditer(text, unit["start"], unit["end"]))
        for part in chunks(words, math.ceil(len(words) / math.ceil(len(words) / _LONGEST_PASSAGE))):
            start, end = part[0].start(), part[-1].end()
            yield Passage(one_line(text[start:end]), {"start": start, "end": end})


class SourceIndex:
    """An inverted index, in which a rare term weighs more than a common one. A premise has about `words` words."""

    def __init__(self, source: Source, describe: Describe, words: int = PREMISE_WORDS) -> None:
        told = (fact for fact in source.facts if fact.value or fact.text)
        passages = [Passage(text, {"fact": fact.index}) for fact, text in zip(told, describe(source), strict=False)]
        passages += [Passage(one_line(text), {"ingredient": at}) for at, text in enumerate(source.ingredients)]
        self._passages, self._words = [*passages, *passages_in(source.text)], words
        self._title = " ".join(source.title.split()[:_LONGEST_PASSAGE])
        self._terms = [stems_in(passage.text, numbers=True) for passage in self._passages]
        self._postings = grouped((term, at) for at, terms in enumerate(self._terms) for term in terms)

    def premise(self, claim: str) -> Premise:
        """Take the evidence and then, while there is room, its context: a pronoun leans on the sentence before."""
        weights = {
            term: math.log(1 + len(self._passages) / len(self._postings[term]))
            for term in sorted(stems_in(claim, numbers=True))
            if term in self._postings
        }
        scores = Counter[int]()
        for term, weight in weights.items():
            scores.update(dict.fromkeys(self._postings[term], weight))
        ranked = nlargest(_CANDIDATES, scores, key=lambda at: (scores[at], -at))
        evidence = self._cover(ranked, weights)
        before = [at - 1 for at in evidence if at]
        opening = range(min(len(self._passages), self._words))
        chosen, room = list[int](), self._words
        for at in dict.fromkeys([*evidence, *before[:1], *ranked[:3], *opening[:1], *before, *ranked, *opening]):
            if not chosen or self._passages[at].words <= room + SPARE_WORDS * (at in evidence):
                chosen.append(at)
                room -= self._passages[at].words
        text = " ".join(self._passages[at].text for at in sorted(chosen))
        shown = [self._passages[at] for at in sorted(evidence) if at in chosen]
        return Premise(text if self._title in text else f"{self._title}: {text}", shown)

    def _cover(self, ranked: list[int], weights: dict[str, float]) -> list[int]:
        """Choose passages greedily, each for the terms that the earlier ones lack."""
        wanted, chosen = dict(weights), list[int]()
        while len(chosen) < _MOST_EVIDENCE:
            gains = {at: sum(wanted[term] for term in wanted if term in self._terms[at]) for at in ranked}
            if not any(gains.values()):
                break
            chosen.append(max(gains, key=gains.__getitem__))
            wanted = {term: weight for term, weight in wanted.items() if term not in self._terms[chosen[-1]]}
        return chosen
