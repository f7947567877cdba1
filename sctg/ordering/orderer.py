"""What every way of ordering facts offers."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from sctg.core.facts import Triple
from sctg.core.records import JsonObject

# `before[i, j]` says that fact i must come before fact j. It has no cycle.
Before = NDArray[np.bool_]


class Orderer(Protocol):
    def arrange(self, facts: Sequence[Triple], before: Before, explain: bool = False) -> Iterator[tuple[int, str]]:
        """Yield each index once, with the reason for its place. The reason may be empty without `explain`."""

    def rules(self) -> list[str]:
        """Say what was learned, for a curator to read."""

    def as_table(self) -> JsonObject:
        """Return all that it takes to build the orderer again, as JSON values."""
