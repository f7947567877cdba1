"""What the cached back end needs of an engine.

The new tokens of every document go through the network as one row, with no padding. Only attention tells the
documents apart. A document's candidates share its prompt's keys and values, and a mask hides them from each other.
"""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from sctg.runtime.aliases import Logits


class Cache(Protocol):
    capacity: int

    def move(self, slots: list[int], start: int) -> None:
        """Copy the keys and values of these slots to those from `start` on."""


@dataclass(frozen=True)
class Span:
    """One document's new tokens. They fill its last slots, and `visible[i, j]` says whether token i sees slot j."""

    cache: Any
    ids: list[int]
    positions: list[int]
    visible: NDArray[np.bool_]
    wanted: int  # How many of the last tokens need logits.


class Engine(Protocol):
    pads: bool  # Whether attention takes as long for each span as for the longest.

    def new_cache(self, slots: int) -> Cache: ...

    def logits(self, spans: list[Span]) -> Logits:
        """Read the spans into their caches, and return a row for each wanted token."""


def join(spans: list[Span]) -> tuple[list[int], list[int], list[int], list[int]]:
    """Return all tokens, their positions, the place of each span's first, and the places of the wanted ones."""
    ids: list[int] = []
    positions: list[int] = []
    starts: list[int] = []
    wanted: list[int] = []
    for span in spans:
        starts.append(len(ids))
        ids += span.ids
        positions += span.positions
        wanted += range(len(ids) - span.wanted, len(ids))
    return ids, positions, starts, wanted
