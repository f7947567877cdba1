"""Group, cut and number the items of a sequence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

Key = TypeVar("Key")
Item = TypeVar("Item")


def position_bin(index: int, length: int, bins: int) -> int:
    """Return the part of its document that a unit stands in, whatever the document's length."""
    return bins // 2 if length == 1 else min(bins - 1, index * bins // (length - 1))


def grouped(pairs: Iterable[tuple[Key, Item]]) -> dict[Key, list[Item]]:
    """Return the items under each key, in their order. A key that is missing gives an empty list."""
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return groups


def chunks(items: Sequence[Item], size: int) -> list[list[Item]]:
    return [list(items[start : start + size]) for start in range(0, len(items), size)]


def numbered(keys: Iterable[Key]) -> Iterator[tuple[Key, int]]:
    """Yield each key with how often it has come so far, which tells repeated keys apart."""
    seen: Counter[Key] = Counter()
    for key in keys:
        seen[key] += 1
        yield key, seen[key]
