"""What the user demands of every order, whatever the orderer prefers."""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np

from sctg.core.errors import ConstraintError
from sctg.core.facts import Triple, type_key
from sctg.ordering.orderer import Before


class Constraints:
    """Types match in any case. With a before b and b before c, a is before c also in a set that has no b."""

    def __init__(self, first: str | None = None, last: str | None = None, before: Sequence[tuple[str, str]] = ()):
        self._first, self._last = (None if name is None else type_key(name) for name in (first, last))
        if first is not None and self._first == self._last:
            raise ConstraintError(f"{first} cannot be both first and last")
        direct = defaultdict(set)
        for earlier, later in before:
            if type_key(later) == self._first:
                raise ConstraintError(f"{later} cannot be first, and also after {earlier}")
            if type_key(earlier) == self._last:
                raise ConstraintError(f"{earlier} cannot be last, and also before {later}")
            direct[type_key(later)].add(type_key(earlier))
        self._earlier: dict[str, set[str]] = {}
        try:
            for name in TopologicalSorter(direct).static_order():
                self._earlier[name] = direct[name].union(*(self._earlier[other] for other in direct[name]))
        except CycleError as error:
            raise ConstraintError(f"no order has {' before '.join(error.args[1])}") from None

    def among(self, facts: Sequence[Triple]) -> Before:
        keys = [type_key(fact.type) for fact in facts]
        tiers = np.array([(key == self._last) - (key == self._first) for key in keys])
        before: Before = tiers[:, None] < tiers
        for index, key in enumerate(keys):
            if earlier := self._earlier.get(key):
                before[:, index] |= [other in earlier for other in keys]
        return before
