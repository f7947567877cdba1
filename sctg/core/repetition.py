"""Detect a candidate that repeats itself or an earlier unit."""

from collections import Counter
from itertools import pairwise

from sctg.core.words import words_of

_SHARED_WORDS = 0.55
_SHARED_PAIRS = 0.5


class UnitHistory:
    """The units of one document so far."""

    def __init__(self) -> None:
        self._units: list[tuple[set[str], set[tuple[str, str]]]] = []

    def add(self, text: str) -> None:
        words = words_of(text)
        self._units.append((set(words), set(pairwise(words))))

    def overlap(self, text: str) -> float:
        """Return how near the text comes to an earlier unit. From 1 up, it nearly repeats one."""
        listed = words_of(text)
        words, pairs = set(listed), set(pairwise(listed))
        by_words = (len(words & earlier) / max(1, len(words | earlier)) / _SHARED_WORDS for earlier, _ in self._units)
        by_pairs = (len(pairs & earlier) / max(1, len(pairs)) / _SHARED_PAIRS for _, earlier in self._units)
        return max([0.0, *by_words, *by_pairs])


def stutters(sentence: str) -> bool:
    """Whether four words in a row come twice, or two words three times."""
    words = words_of(sentence)
    fours = list(zip(words, words[1:], words[2:], words[3:], strict=False))
    return len(set(fours)) < len(fours) or max(Counter(pairwise(words)).values(), default=0) > 2
