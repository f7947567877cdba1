"""An n-gram index, to find many phrases in one long text without scanning it for each."""

import re
from collections.abc import Iterator
from itertools import accumulate

from sctg.core.sequences import grouped

_TOKEN = re.compile(r"\w+|\W")
_LONGEST_KEY = 7


class Concordance:
    def __init__(self, text: str) -> None:
        self._text = text
        self._indexes: dict[int, dict[str, list[int]]] = {}

    def _index(self, size: int) -> dict[str, list[int]]:
        """The offsets of each run of `size` tokens."""
        if size not in self._indexes:
            self._indexes[size] = grouped((run, start) for start, run in _runs(self._text, size))
        return self._indexes[size]

    def find(self, phrase: str) -> Iterator[int]:
        """Yield each offset of the phrase. Only the places of its rarest part are tried."""
        size = min(len(_TOKEN.findall(phrase)), _LONGEST_KEY)
        index = self._index(size)
        lead, run = min(_runs(phrase, size), key=lambda one: len(index.get(one[1], ())))
        return (at - lead for at in index.get(run, ()) if at >= lead and self._text.startswith(phrase, at - lead))

    def __contains__(self, phrase: str) -> bool:
        return next(self.find(phrase), None) is not None


def _runs(text: str, size: int) -> Iterator[tuple[int, str]]:
    offsets = [0, *accumulate(map(len, _TOKEN.findall(text)))]
    return ((start, text[start:end]) for start, end in zip(offsets, offsets[size:], strict=False))
