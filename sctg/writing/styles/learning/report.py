"""What a learned style can tell, and its file."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial

import tomlkit

from sctg.core.errors import TrainingError
from sctg.core.records import JsonObject
from sctg.writing.styles.cover import cover, situation_of
from sctg.writing.styles.learning.entries import Entry
from sctg.writing.styles.patterns import TITLE
from sctg.writing.styles.style import style_from_table

_HELD_OUT_EVERY = 5


def describe(table: JsonObject, entries: Sequence[Entry]) -> JsonObject:
    used = {kind for sentence in style_from_table(table, "").sentences for kind in sentence.types}
    names = {kind: entry.names[kind] for entry in entries for kind in entry.values if kind != TITLE}
    report = {"locale": table["locale"], "sentences": len(table["sentences"]), "omit": table.get("omit", [])}
    return report | {"no_sentence": [name for kind, name in names.items() if kind not in used]}


def coverage(table: JsonObject, entries: Sequence[Entry]) -> JsonObject:
    """Return the shares of the facts, and of the whole entries, that the style can tell. Omitted types do not count."""
    style = style_from_table(table, "")
    choices, counts = cache(partial(cover, style.sentences)), []
    for entry in entries:
        values = {kind: value for kind, value in entry.values.items() if kind not in style.omit}
        counts.append(
            (sum(len(one.types) for one in choices(situation_of(values, style))), len(values.keys() - {TITLE}))
        )
    facts = sum(told for told, _ in counts) / max(1, sum(whole for _, whole in counts))
    whole = sum(told == whole for told, whole in counts) / len(counts)
    return {"held_out": len(entries), "held_out_facts_told": round(facts, 4), "held_out_entries_told": round(whole, 4)}


def held_out_coverage(learn: Callable[[Sequence[Entry]], JsonObject], entries: Sequence[Entry]) -> JsonObject:
    """Learn once more without a fifth of the things described, and measure on those."""
    aside = set(list(dict.fromkeys(entry.source for entry in entries))[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY])
    with suppress(TrainingError):
        if aside:
            table = learn([entry for entry in entries if entry.source not in aside])
            return coverage(table, [entry for entry in entries if entry.source in aside])
    return {"held_out": 0}


def as_toml(table: JsonObject) -> str:
    sentences = tomlkit.aot()
    for sentence in table["sentences"]:
        when, variants = tomlkit.inline_table(), tomlkit.array()
        when.update(sentence.get("when", {}))
        variants.extend(sentence["text"] if isinstance(sentence["text"], list) else [])
        sentences.append(
            sentence | ({"when": when} if when else {}) | ({"text": variants.multiline(True)} if variants else {})
        )
    return tomlkit.dumps(table | {"sentences": sentences})
