"""Describe the structure of corpora, and test how they differ. Whole documents are resampled, and never units."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, vstack

from sctg.core.records import JsonObject
from sctg.core.sequences import position_bin
from sctg.scoring.bootstrap import RESAMPLES, Values, interval, method_signature, recentred, resamples
from sctg.scoring.divergence import divergence
from sctg.scoring.scores import rounded


@dataclass(frozen=True, eq=False)
class Corpus:
    """Each document is its roles, of which it has at least one."""

    name: str
    documents: Sequence[Sequence[str]]
    labelers: frozenset[str]


def _table(rows: Sequence[Counter[int]], columns: int) -> csr_array:
    cells = [(number, column, count) for number, row in enumerate(rows) for column, count in row.items()]
    numbers, places, counts = np.array(cells, np.float64).reshape(-1, 3).T
    return csr_array((counts, (numbers.astype(int), places.astype(int))), (len(rows), columns))


def _ratio(parts: Values, wholes: Values) -> Values:
    return np.asarray(parts / np.where(wholes > 0, wholes, np.nan))


class Profiler:
    def __init__(self, roles: Sequence[str], bins: int = 10, seed: int = 0) -> None:
        self._roles, self._bins, self._seed = list(roles), bins, seed
        self._columns = {role: column for column, role in enumerate(roles)}
        # A corpus is in a pair with each of the others.
        self._placed, self._halves = cache(self._count_places), cache(self._compare_halves)

    def _line(self, metric: str, value: float, drawn: Values, *corpora: Corpus) -> JsonObject:
        low, high = interval(drawn)
        labelers = "+".join(sorted({name for corpus in corpora for name in corpus.labelers}))
        signature = f"bins:{self._bins}|smoothing:add-one|roles:{len(self._roles)}|labeler:{labelers}"
        return {
            "metric": metric,
            **rounded({"value": float(value), "low": low, "high": high}),
            "documents": sum(len(corpus.documents) for corpus in corpora),
            "signature": f"{signature}|{method_signature(self._seed)}",
        }

    def _sums(self, table: csr_array, seed: int) -> Values:
        """Return the column sums of the whole table, and then of each resample."""
        size = table.shape[0]
        weights = (np.bincount(rows, minlength=size) for rows in resamples(size, seed))
        return np.array([table.sum(0), *(one @ table for one in weights)])

    def _description(self, roles: Sequence[str]) -> Counter[int]:
        """The columns are, for each role, its count, the sum of its positions, and then its followers."""
        width, counts = 2 + len(self._roles), Counter[int]()
        columns = [self._columns[role] for role in roles]
        for place, column in enumerate(columns):
            counts.update({column * width: 1, column * width + 1: (place + 0.5) / len(roles)})
        counts.update(column * width + 2 + follower for column, follower in pairwise(columns))
        return counts

    def describe(self, corpus: Corpus) -> Iterator[JsonObject]:
        size = len(self._roles)
        table = _table([self._description(roles) for roles in corpus.documents], size * (2 + size))
        sums = self._sums(table, self._seed).reshape(-1, size, 2 + size)
        counts, places, followers = sums[:, :, 0], sums[:, :, 1], sums[:, :, 2:]
        pairs = [f"{role}/{follower}" for role in self._roles for follower in self._roles]
        figures = {"length": counts.sum(1) / len(corpus.documents)}
        for name, keys, values in (
            ("share", self._roles, _ratio(counts, counts.sum(1, keepdims=True))),
            ("position", self._roles, _ratio(places, counts)),
            ("transition", pairs, _ratio(followers, followers.sum(2, keepdims=True)).reshape(len(sums), -1)),
        ):
            figures |= {f"{name}/{key}": column for key, column in zip(keys, values.T, strict=True)}
        for name, (value, *drawn) in figures.items():
            if not np.isnan(value):
                yield self._line(name, value, np.array(drawn), corpus)

    def _count_places(self, corpus: Corpus) -> csr_array:
        size = len(self._roles)
        rows = [
            Counter(
                position_bin(at, len(roles), self._bins) * size + self._columns[role] for at, role in enumerate(roles)
            )
            for roles in corpus.documents
        ]
        return _table(rows, self._bins * size)

    def _contrast(self, first: Values, second: Values) -> Values:
        """From the sums of `_placed`, return rows of the divergence, and then the gain in each role's share."""
        tables = np.stack([first, second], axis=1).reshape(len(first), 2, self._bins, -1)
        shares = tables.sum(2) / tables.sum((2, 3))[:, :, None]
        return np.column_stack([[divergence(table + 1) for table in tables], shares[:, 1] - shares[:, 0]])

    def _by_chance(self, table: csr_array, size: int) -> Values:
        """Deal the documents at random into one corpus of `size` and another of the rest, many times over."""
        random, is_first = np.random.default_rng(self._seed), np.arange(table.shape[0]) < size
        firsts = np.array([random.permutation(is_first) @ table for _ in range(RESAMPLES)])
        return self._contrast(firsts, table.sum(0) - firsts)

    def _compare_halves(self, corpus: Corpus) -> Values:
        return self._by_chance(self._placed(corpus), len(corpus.documents) // 2)[:, 0]

    def compare(self, first: Corpus, second: Corpus) -> Iterator[JsonObject]:
        """Yield the divergence, that of two halves of `first`, and the roles with the largest difference first."""
        tables, size = (self._placed(first), self._placed(second)), len(first.documents)
        found = self._contrast(self._sums(tables[0], self._seed), self._sums(tables[1], self._seed + 1))
        values, drawn = found[0], found[1:]
        as_large = np.abs(self._by_chance(vstack(tables), size)) >= np.abs(values) - 1e-12
        tests = [rounded({"p": float(p)}) for p in (1 + as_large.sum(0)) / (1 + RESAMPLES)]
        yield self._line("divergence", values[0], recentred(drawn[:, 0], values[0]), first, second) | tests[0]
        if size > 1:
            halves = self._halves(first)
            yield self._line("divergence/halves", float(halves.mean()), halves, first)
        for column in 1 + np.argsort(-np.abs(values[1:]), kind="stable"):
            name = f"difference/{self._roles[column - 1]}"
            yield self._line(name, values[column], drawn[:, column], first, second) | tests[column]
