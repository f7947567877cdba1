"""Fold a sentence into a longer one that only adds parts to it, and mark those parts as optional."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import combinations, pairwise

from sctg.writing.styles.learning.entries import Tokens, slot_type, types_in
from sctg.writing.styles.learning.recurrence import Candidate, Evidence, links_in
from sctg.writing.styles.patterns import TITLE

_MOST_PARTS = 5
Cut = tuple[int, int]


def _reads_well(tokens: Tokens, evidence: Evidence, known: Set[frozenset[str]]) -> bool:
    """A slot ends a phrase, so anything may follow it, unless the entries have their own way to tell these types."""
    is_new = frozenset(types_in(tokens)) - {TITLE} not in known
    return all(link in evidence.links or (is_new and slot_type(link[0])) for link in links_in(tokens))


@dataclass
class Merged:
    """`cuts` are the ranges of the longest sentence's tokens that may be left out."""

    longest: Candidate
    support: int
    cuts: list[Cut] = field(default_factory=list)

    def without(self, cuts: Sequence[Cut]) -> Tokens:
        return tuple(token for at, token in enumerate(self.longest.tokens) if not any(a <= at < b for a, b in cuts))

    @property
    def text(self) -> str:
        starts, ends = {start for start, _ in self.cuts}, {end for _, end in self.cuts}
        marked = ("[" * (at in starts) + token + "]" * (at + 1 in ends) for at, token in enumerate(self.longest.tokens))
        return "".join(marked).strip()

    def absorb(self, shorter: Candidate, evidence: Evidence, known: Set[frozenset[str]]) -> bool:
        tokens = self.longest.tokens
        edits = [
            edit for edit in SequenceMatcher(None, tokens, shorter.tokens, False).get_opcodes() if edit[0] != "equal"
        ]
        if any(kind != "delete" or not start for kind, start, *_ in edits):
            return False
        # Two parts that have only been seen to go together may depend on each other.
        if sum(not all(any(a <= at < b for a, b in self.cuts) for at in range(*edit[1:3])) for edit in edits) > 1:
            return False
        wanted = [*self.cuts, *(edit[1:3] for edit in edits)]
        pieces = pairwise(sorted({edge for cut in wanted for edge in cut}))
        cuts = [(start, end) for start, end in pieces if any(a <= start < b for a, b in wanted)]
        is_bracketed = any(sign in token for token in tokens for sign in "[]" if not slot_type(token))
        if is_bracketed or len(cuts) > _MOST_PARTS or not all({*types_in(tokens[a:b])} - {TITLE} for a, b in cuts):
            return False
        ways = (self.without(some) for size in range(len(cuts)) for some in combinations(cuts, size + 1))
        if not all(_reads_well(way, evidence, known) for way in ways):
            return False
        self.cuts, self.support = cuts, self.support + shorter.support
        return True


def merge(candidates: Sequence[Candidate], evidence: Evidence) -> list[Merged]:
    merged, known = list[Merged](), {one.signature.types for one in candidates}
    for one in sorted(candidates, key=lambda one: (-len(one.signature.types), -one.support)):
        types, *rest = one.signature
        hosts = (
            host for host in merged if types < host.longest.signature.types and [*host.longest.signature[1:]] == rest
        )
        if not (types and any(host.absorb(one, evidence, known) for host in hosts)):
            merged.append(Merged(one, one.support))
    return merged
