"""Put the learned sentences in order, and keep those that are needed."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from sctg.core.records import JsonObject
from sctg.core.sequences import grouped
from sctg.writing.styles.cover import Choice, cover, situation_of
from sctg.writing.styles.learning.entries import Entry, types_in
from sctg.writing.styles.learning.merging import Merged
from sctg.writing.styles.style import Style

_RARE, _SHORT = 0.03, 30
_BEARABLE_LOSS = 0.001  # Of the entries: how many a sentence may be the only way to tell, and still be dropped.
Variants = list[Merged]


def in_order(merged: Sequence[Merged], entries: Sequence[Entry]) -> list[Variants]:
    """A sentence stands where its earliest type is usually told, and before those that tell less."""
    lines = [(line, (at + 0.5) / len(entry.lines)) for entry in entries for at, line in enumerate(entry.lines)]
    places = grouped((kind, place) for line, place in lines for kind in (*types_in(line.tokens), *line.when))
    usual = {kind: fmean(own) for kind, own in places.items()}

    def rank(variants: Variants) -> tuple[bool, float, int, int, int]:
        first = variants[0].longest
        types, when, is_opening = first.signature
        place = min((usual[kind] for kind in (*types, *dict(when))), default=first.place)
        return not is_opening, 0 if is_opening else place, -len(types) - len(when), -len(when), -variants[0].support

    def shape(one: Merged) -> object:
        signature = one.longest.signature
        return signature, frozenset(types_in(one.without(one.cuts))), signature.types or signature.when or one.text

    return sorted(grouped((shape(one), one) for one in merged).values(), key=rank)


def as_tables(sentences: Sequence[Variants]) -> list[JsonObject]:
    tables, paragraph = [], 0
    has_rivals = sum(variants[0].longest.signature.is_opening for variants in sentences) > 1
    for variants in sentences:
        first, texts = variants[0].longest, [one.text for one in variants]
        table = {"paragraph": round(first.paragraph) > paragraph, "opening": has_rivals and first.signature.is_opening}
        whole = table | {"when": dict(first.signature.when), "text": texts if texts[1:] else texts[0]}
        tables.append({key: value for key, value in whole.items() if value})
        paragraph = max(paragraph, round(first.paragraph))
    return tables


def needed(style: Style, supports: Sequence[int], entries: Sequence[Entry]) -> list[int]:
    """Drop, the least supported first, each sentence without which the entries are told as fully.

    It stops once the style is short and has no rare sentence. Those beyond `supports` are always kept.
    """
    counts = Counter(situation_of(entry.values, style) for entry in entries)
    chosen = {situation: cover(style.sentences, situation) for situation in counts}
    kept = set(range(len(style.sentences)))

    def told(choices: Sequence[Choice]) -> int:
        """An opening counts as a fact, since it names the title."""
        return sum(len(one.types) + style.sentences[one.sentence].is_opening for one in choices)

    for at in sorted(range(len(supports)), key=supports.__getitem__):
        if supports[at] >= _RARE * len(entries) and len(kept) <= _SHORT:
            break
        users = [situation for situation, choices in chosen.items() if any(one.sentence == at for one in choices)]
        fewer = {one: one._replace(allowed=tuple(i for i in one.allowed if i in kept and i != at)) for one in users}
        again = {one: cover(style.sentences, fewer[one]) for one in users}
        loss = sum(counts[one] for one in users if told(again[one]) < told(chosen[one]))
        if loss <= _BEARABLE_LOSS * len(entries) and (style.sentences[at].types or not users):
            chosen |= again
            kept.remove(at)
    return sorted(kept)
