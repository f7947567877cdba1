"""Seeded samples, and splits that keep duplicates together."""

import random
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate

from sctg.core.records import DEFAULT_FIELDS, Fields, Record
from sctg.core.seeds import derive_seed
from sctg.corpora.duplicates import content_of, min_hash_phrase


def sample(records: Iterable[Record], size: int, seed: int = 0) -> list[Record]:
    """Return a uniform sample in the input's order. Only the sample is held in memory."""
    draw, kept = random.Random(seed), list[tuple[int, Record]]()
    for number, record in enumerate(records):
        if number < size:
            kept.append((number, record))
        elif (place := draw.randrange(number + 1)) < size:
            kept[place] = (number, record)
    return [record for _, record in sorted(kept, key=lambda pair: pair[0])]


def part_of(record: Record, shares: Sequence[float], seed: int = 0, fields: Fields = DEFAULT_FIELDS) -> int:
    """Return an index into `shares`. It follows from the content alone, so it stays as a corpus grows."""
    chance = random.Random(derive_seed(seed, min_hash_phrase(content_of(record, fields)))).random()
    return bisect(list(accumulate(shares))[:-1], chance * sum(shares))
