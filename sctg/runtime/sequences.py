"""The token sequences that a language model trains on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

IGNORED = -100


class Contrast(NamedTuple):
    """Where the labels of one unit start under a wrong tag and under its own."""

    wrong: int
    own: int
    length: int


@dataclass
class CausalExample:
    """`labels[i]` is the token that should follow `ids[i]`.

    A token sees the earlier tokens of branch 0 and of its own branch. That is how `local` trains in one pass:
    each tagged unit is a branch, and later units see only its untagged copy.
    """

    ids: list[int] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    branches: list[int] = field(default_factory=list)
    trunk: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    contrasts: list[Contrast] = field(default_factory=list)

    @property
    def tokens(self) -> int:
        return len(self.ids)

    @property
    def targets(self) -> int:
        return len(self.labels) - self.labels.count(IGNORED) - sum(one.length for one in self.contrasts)

    def extend(self, context: Sequence[int], completion: Sequence[int] = (), branch: int = 0, weight: float = 1) -> int:
        """Return where the completion's labels start."""
        added = [*context, *completion]
        self.weights += [float(weight)] * len(added)
        self.labels += [*[IGNORED] * (len(context) - 1), *completion, IGNORED] if added else []
        self.ids += added
        self.positions += range(len(self.trunk), len(self.trunk) + len(added))
        self.branches += [branch] * len(added)
        if branch == 0:
            self.trunk += added
        return len(self.ids) - len(completion) - 1


@dataclass(frozen=True)
class Seq2SeqExample:
    ids: list[int]
    labels: list[int]

    @property
    def tokens(self) -> int:
        return len(self.ids) + len(self.labels)

    @property
    def targets(self) -> int:
        return len(self.labels)


GeneratorExample = CausalExample | Seq2SeqExample
