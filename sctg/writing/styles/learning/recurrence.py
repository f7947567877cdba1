"""Keep the sentences that recur, and hold nothing that is particular to one entry."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from sctg.core.sequences import grouped
from sctg.writing.styles.formats import parts_of
from sctg.writing.styles.learning.entries import Entry, Line, Tokens, slot_type, types_in, word_of
from sctg.writing.styles.patterns import TITLE

_USUAL_WORD, _USUAL_VALUE, _EVERYWHERE = 0.1, 0.5, 0.8
_USUAL_LINK, _MOSTLY = 0.02, 3
_VARIANT_SHARE, _MOST_VARIANTS = 0.3, 3


class Signature(NamedTuple):
    """What a sentence tells, and whether it opens an entry. Sentences that share this are variants of each other."""

    types: frozenset[str]
    when: tuple[tuple[str, str], ...]
    is_opening: bool


class Candidate(NamedTuple):
    """`support` is how many entries have a sentence of the signature. `place` runs from 0 to 1 through an entry."""

    tokens: Tokens
    signature: Signature
    support: int
    place: float
    paragraph: float


class _Seen(NamedTuple):
    entry: Entry
    line: Line
    number: int

    @property
    def signature(self) -> Signature:
        types = frozenset(types_in(self.line.tokens))
        return Signature(types - {TITLE}, tuple(sorted(self.line.when.items())), TITLE in types and not self.number)


def links_in(tokens: Sequence[str]) -> Iterator[tuple[str, str]]:
    return pairwise(["", *tokens, ""])


def _triples_in(tokens: Tokens) -> Iterator[Tokens]:
    return (("", *tokens, "")[at : at + 3] for at in range(len(tokens)))


def _is_within(shorter: Tokens, longer: Tokens) -> bool:
    rest = iter(longer)
    return all(token in rest for token in shorter)


class Evidence:
    """How often the entries have each word and each pair of neighbouring words."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._count, self.least = len(entries), max(2, len({entry.source for entry in entries}) * _USUAL_LINK)
        lines = [(entry, line) for entry in entries for line in entry.lines]
        sources = grouped((link, entry.source) for entry, line in lines for link in links_in(line.tokens))
        self.links = {link: len(set(own)) for link, own in sources.items()}
        # Whether a sentence says yes or no hangs on a word, so these count among sentences of the same values only.
        told_alike = ((tuple(sorted(line.when.items())), entry, line) for entry, line in lines if line.when)
        triples = {
            (when, triple, entry.source) for when, entry, line in told_alike for triple in _triples_in(line.tokens)
        }
        self.triples = Counter(one[:2] for one in triples)
        self._texts = Counter(
            word for entry in entries for word in {word_of(one) for line in entry.lines for one in line.tokens}
        )
        told = [({*types_in(line.tokens), *line.when.items()}, set(map(word_of, line.tokens))) for _, line in lines]
        self._told = Counter(kind for kinds, _ in told for kind in kinds)
        self._with = Counter((kind, word) for kinds, words in told for kind in kinds for word in words)
        self._values = {
            part.casefold() for entry in entries for value in entry.values.values() for part in parts_of(value)
        }

    def is_embellished(self, tokens: Tokens) -> bool:
        """Whether it has a word, such as "lovely" or "only", that the entries nearly always do without."""
        for before, word, after in _triples_in(tokens):
            through = min(self.links.get((before, word), 0), self.links.get((word, after), 0))
            if word.strip().isalpha() and self.links.get((before, after), 0) >= _MOSTLY * through:
                return True
        return False

    def is_usual(self, line: Line) -> bool:
        """A name or an opinion goes with few of the sentences that tell a type. So does another fact's value."""
        kinds = {*types_in(line.tokens), *line.when.items()}
        if any(f"{{~{kind}}}" in "".join(line.tokens) for kind in kinds):
            return False
        for word in (word_of(token) for token in line.tokens if not slot_type(token)):
            shares = [self._with[kind, word] / self._told[kind] for kind in kinds]
            if word in self._values or any(map(str.isdigit, word)):
                if max(shares, default=1) < _USUAL_VALUE:
                    return False
            elif max(shares, default=1) < _USUAL_WORD and self._texts[word] < _USUAL_VALUE * self._count:
                return False
        return True


def _aligned(entries: Sequence[Entry]) -> Iterator[_Seen]:
    """A common value that was not found is told loosely: by a sentence with some of its words, or else by any."""
    told = {kind for entry in entries for kind in entry.values.keys() - entry.untold}
    shared = Counter((kind, value.keys[0]) for entry in entries for kind, value in entry.values.items())
    for entry in entries:
        trusted = {at for at, line in enumerate(entry.lines) if not line.is_doubtful}
        for kind in (kind for kind in entry.untold & told if shared[kind, entry.values[kind].keys[0]] > 1):
            words = {
                word
                for word in re.findall(r"\w{3,}", entry.values[kind].keys[-1])
                if not entry.values[kind].facts[0].is_yes_or_no
            }
            hinted = {
                at
                for at, line in enumerate(entry.lines)
                if words & {*re.findall(r"\w+", "".join(line.tokens).casefold())}
            }
            trusted -= hinted or set(trusted)
        yield from (_Seen(entry, entry.lines[at], at) for at in sorted(trusted))


def _recurs(own: Sequence[_Seen], evidence: Evidence, entries: int) -> bool:
    """A sentence may be new, if each of its parts recurs. One that tells no fact must be in most entries."""
    line, signature = own[0].line, own[0].signature
    if signature.when:
        recurs = all(evidence.triples[signature.when, triple] > 1 for triple in _triples_in(line.tokens))
    elif signature.types:
        recurs = all(evidence.links.get(link, 0) >= evidence.least for link in links_in(line.tokens))
        recurs = recurs and not evidence.is_embellished(line.tokens)
    else:
        recurs = len(own) >= _EVERYWHERE * entries and len({one.entry.source for one in own}) > 1
    return recurs and evidence.is_usual(line)


def _first_clauses(one: _Seen, conjunctions: Collection[str]) -> Iterator[_Seen]:
    """A sentence may also be cut short before an "and", if it then ends as other sentences do."""
    *tokens, stop = one.line.tokens
    for end, token in enumerate(tokens) if stop.strip() == "." and not one.line.when else ():
        if word_of(token) in conjunctions and types_in(tokens[:end]) and types_in(tokens[end:]):
            kept = tokens[: end - (tokens[end - 1].strip() == ",")]
            yield one._replace(line=replace(one.line, tokens=(*kept, stop)))


def recurring(entries: Sequence[Entry], evidence: Evidence, conjunctions: Collection[str]) -> list[Candidate]:
    seen = list(_aligned(entries))
    seen += [cut for one in seen for cut in _first_clauses(one, conjunctions) if cut.signature.types]
    candidates, aligned = [], len({id(one.entry) for one in seen})
    for signature, alike in grouped((one.signature, one) for one in seen).items():
        texts = grouped((one.line.tokens, one) for one in alike)
        sources = {tokens: len({one.entry.source for one in own}) for tokens, own in texts.items()}
        links = Counter(link for one in alike for link in set(links_in(one.line.tokens)))
        safe = [tokens for tokens, own in texts.items() if _recurs(own, evidence, aligned)]
        safe.sort(key=lambda tokens: (-sources[tokens], -fmean(links[link] for link in links_in(tokens))))
        for tokens in _variants(safe, sources) if signature.types or signature.when else safe:
            own = alike if signature.types or signature.when else texts[tokens]
            place = fmean((one.number + 0.5) / len(one.entry.lines) for one in own)
            candidates.append(Candidate(tokens, signature, len(own), place, fmean(one.line.paragraph for one in own)))
    return candidates


def _variants(texts: Sequence[Tokens], sources: dict[Tokens, int]) -> list[Tokens]:
    """One that only adds words to another is an embellishment, which may not be true of every entry."""
    common = [
        tokens
        for tokens in texts
        if tokens == texts[0] or sources[tokens] >= max(2, _VARIANT_SHARE * sources[texts[0]])
    ]
    return [one for one in common if not any(other != one and _is_within(other, one) for other in common)][
        :_MOST_VARIANTS
    ]
