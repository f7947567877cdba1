"""Move some of a document's units, so that a labeller learns a role from what a unit says and not where it stands."""

import random
from collections.abc import Sequence

_LONGEST_RUN = 4


def moved_order(roles: Sequence[object], draw: random.Random) -> list[int]:
    """Return the units' indexes, with a role's units moved, or with a later run of units brought to the front.

    The opening is where a labeller leans on position most, so most of the moves disturb it.
    """
    places, kind = range(len(roles)), draw.random()
    if kind < 0.2:
        start = draw.choice(places)
        run = places[start : start + draw.randint(1, _LONGEST_RUN)]
        return [*run, *(place for place in places if place not in run)]
    is_opening = kind < 0.85
    role = roles[draw.choice(places[:2] if is_opening else places)]
    moved, order = [place for place in places if roles[place] == role], [p for p in places if roles[p] != role]
    earliest = int(draw.uniform(0.1, 0.8) * len(order)) if is_opening else 0
    gaps = sorted(draw.randint(earliest, len(order)) for _ in moved)
    if draw.random() < 0.5:
        gaps = [draw.choice(gaps)] * len(moved)
    for place, gap in reversed(list(zip(moved, gaps, strict=True))):
        order.insert(gap, place)
    return order
