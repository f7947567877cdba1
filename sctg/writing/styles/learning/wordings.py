"""Learn how values are worded when they do not stand in the text: "in store" for no, or a plural for 3."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product, takewhile
from typing import NamedTuple

from sctg.core.sequences import grouped
from sctg.writing.styles.learning.entries import Entry, Line, Tokens, slot_token, slot_type, tells_type, word_of

_LONGEST_CUE = 4
_PRECISION = 0.95
_WORDING_RECALL, _CUE_RECALL = 0.8, 0.25
_BY_CHANCE = 0.005  # How likely it may be that a phrase goes with a value by chance.
_FEWEST_FOR_AGREEMENT = 8


class Place(NamedTuple):
    entry: int
    line: Line
    start: int
    end: int

    @property
    def tokens(self) -> Tokens:
        return self.line.tokens[self.start : self.end]


def _key(entry: Entry, kind: str) -> str:
    return entry.values[kind].keys[0]


class Phrases:
    """Where each short run of words stands. Slots and stops are no part of one."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._places = grouped(
            pair for at, entry in enumerate(entries) for line in entry.lines for pair in self._runs(at, line)
        )
        self._holders = {
            words: frozenset(place.entry for place in places)
            for words, places in self._places.items()
            if len(places) > 1
        }

    @staticmethod
    def _runs(entry: int, line: Line) -> Iterator[tuple[Tokens, Place]]:
        words = tuple(map(word_of, line.tokens))
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_CUE, len(words)) + 1):
                if not words[end - 1][0].isalnum():
                    break
                yield words[start:end], Place(entry, line, start, end)

    def cue(self, among: set[int], alike: set[int], recall: float) -> list[Place]:
        """Return the places of the phrase that most of `among` have, and hardly any entry outside `alike`."""
        least, best = max(2, math.ceil(recall * len(among))), (0, 0, tuple[str, ...]())
        for words, holders in self._holders.items():
            if least <= len(holders) <= len(alike) / _PRECISION and len(holders & alike) >= _PRECISION * len(holders):
                best = max(best, (len(holders & among), -len(words), words))
        count, _, words = best
        places = [place for place in self._places[words] if place.entry in among]
        chance = math.prod((len(alike) - at) / (len(self._entries) - at) for at in range(count))
        recurs = len({self._entries[place.entry].source for place in places}) > 1
        return places if count >= least and chance < _BY_CHANCE and recurs else []


def _widened(places: list[Place]) -> list[Place]:
    """Take in the neighbouring words for as long as all the places agree on them."""
    for before, after in ((1, 0), (0, 1)):
        while all(place.start >= before and place.end + after <= len(place.line.tokens) for place in places):
            wider = [place._replace(start=place.start - before, end=place.end + after) for place in places]
            added = {place.tokens[-after] for place in wider}
            if len(added) > 1 or not word_of(added.pop())[0].isalnum():
                break
            places = wider
    return places


def _shared_start(sequences: Sequence[Sequence[str]]) -> int:
    return len(list(takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False))))


def _narrowed(found: dict[str, list[Place]]) -> dict[str, list[Place]]:
    """Leave to the sentence the words that all the wordings start or end with, as long as each keeps a word."""
    phrases = [list(places[0].tokens) for places in found.values()]
    spare = min(map(len, phrases)) - 1
    head = min(spare, _shared_start(phrases))
    tail = min(spare - head, _shared_start([phrase[::-1] for phrase in phrases]))
    return {
        key: [one._replace(start=one.start + head, end=one.end - tail) for one in places]
        for key, places in found.items()
    }


def _are_interchangeable(found: dict[str, list[Place]]) -> bool:
    """Whether the wordings follow the same words, so that one could stand in another's sentence."""
    before = [(place.line.tokens[place.start - 1 : place.start], key) for key, own in found.items() for place in own]
    keys = grouped(before)
    return len(found) > 1 and sum(len(set(keys[token])) > 1 for token, _ in before) >= _WORDING_RECALL * len(before)


def _put_slot(place: Place, kind: str) -> None:
    tokens = place.line.tokens
    place.line.tokens = (*tokens[: place.start], slot_token(tokens[place.start], kind), *tokens[place.end :])


def _unfound(entries: Sequence[Entry]) -> dict[str, dict[str, list[int]]]:
    """Return, by type and value, the entries in whose text the value has not been found."""
    by_type = grouped((kind, at) for at, entry in enumerate(entries) for kind in sorted(entry.untold))
    return {kind: grouped((_key(entries[at], kind), at) for at in own) for kind, own in by_type.items()}


def learn_wordings(entries: Sequence[Entry]) -> dict[str, dict[str, str]]:
    """Put a slot in place of each phrase that always stands for one value, and return the phrases."""
    wordings, phrases = {}, Phrases(entries)
    for kind, by_value in _unfound(entries).items():
        if sum(map(len, by_value.values())) < _WORDING_RECALL * sum(kind in entry.values for entry in entries):
            continue
        cues = {key: phrases.cue(set(own), set(own), _WORDING_RECALL) for key, own in by_value.items() if len(own) > 1}
        found = {
            key: _widened(list({one.entry: one for one in places}.values())) for key, places in cues.items() if places
        }
        if found and _are_interchangeable(found := _narrowed(found)):
            wordings[kind] = {key: "".join(places[0].tokens).strip() for key, places in found.items()}
            for place in (place for places in found.values() for place in places):
                _put_slot(place, kind)
            phrases = Phrases(entries)
    return wordings


def learn_conditions(entries: Sequence[Entry]) -> None:
    """Mark each sentence that tells a value in words of its own, and so is true of that value alone."""
    phrases = Phrases(entries)
    for kind, by_value in _unfound(entries).items():
        holders = {at for at, entry in enumerate(entries) if kind in entry.values}
        among = {at for own in by_value.values() if len(own) > 1 for at in own}
        is_answer = all(entries[at].values[kind].facts[0].is_yes_or_no for at in among)
        places = phrases.cue(among, holders, _CUE_RECALL) if is_answer else []
        for key, own in by_value.items():
            if len(rest := set(own) - {place.entry for place in places}) > 1:
                places += phrases.cue(rest, {at for at in holders if _key(entries[at], kind) == key}, _CUE_RECALL)
        for at, lines in grouped((place.entry, place.line) for place in places).items():
            for line in lines:
                line.when[kind] = _key(entries[at], kind)
                line.is_doubtful |= line is not lines[0] or line is not lines[-1]


def _slots(entries: Sequence[Entry]) -> dict[str, list[Place]]:
    lines = ((at, line) for at, entry in enumerate(entries) for line in entry.lines)
    places = (Place(at, line, start, start + 1) for at, line in lines for start in range(len(line.tokens)))
    return grouped((kind, place) for place in places if (kind := tells_type(place.tokens[0])))


def learn_plurals(entries: Sequence[Entry]) -> None:
    """One of the two words after a number may have one form after 1, and another after the rest."""
    for (kind, places), step in product(_slots(entries).items(), (1, 2)):
        shifted = (place._replace(start=place.start + step, end=place.end + step) for place in places)
        followers = [place for place in shifted if "".join(place.tokens).strip().isalpha()]
        after = grouped((_key(entries[one.entry], kind) == "1", one.tokens[0]) for one in followers)
        if not (after[True] and after[False]):
            continue
        one, many = (Counter(after[is_one]).most_common(1)[0][0] for is_one in (True, False))
        agreeing, straying = (
            after[True].count(one) + after[False].count(many),
            after[True].count(many) + after[False].count(one),
        )
        if agreeing >= _WORDING_RECALL * (agreeing + straying) and _shared_start([one, many]) > 1:
            for place in (place for place in followers if place.tokens[0] in (one, many)):
                _put_slot(place, f"{kind}|{one.strip()}|{many.strip()}")


def learn_agreement(entries: Sequence[Entry], taken: Sequence[str]) -> dict[str, dict[str, str]]:
    """Where the value decides the word before it, as a noun's gender does, make that word part of its wording."""
    wordings: dict[str, dict[str, str]] = {}
    for kind in sorted(_slots(entries).keys() - {*taken}):
        places = _slots(entries)[kind]
        before = grouped((_key(entries[one.entry], kind), one.line.tokens[one.start - 1 : one.start]) for one in places)
        words = Counter("".join(tokens) for own in before.values() for tokens in own)
        is_decided = (
            all(len(set(own)) == 1 for own in before.values()) and len(places) - len(before) >= _FEWEST_FOR_AGREEMENT
        )
        if (
            is_decided
            and len(words) > 1
            and all(word and not slot_type(word) for word in words)
            and words.most_common(2)[1][1] > 2
        ):
            wordings[kind] = {}
            for place in places:
                value, wider = entries[place.entry].values[kind], place._replace(start=place.start - 1)
                wordings[kind][value.keys[0]] = (
                    "".join(wider.tokens).strip().replace(f"{{{kind}}}", ", ".join(value.items))
                )
                _put_slot(wider, kind)
    return wordings
