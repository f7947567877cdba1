"""What it takes to draft a style from facts alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sctg.core.records import JsonObject
from sctg.english.realization.plain import plain_sentence
from sctg.writing.styles.learning.entries import Entry
from sctg.writing.styles.patterns import TITLE, escaped

_ENOUGH = 4
_VALUE = "\0"


def varied_sample(entries: Sequence[Entry], size: int) -> list[int]:
    """Return the places of the entries for a model to write: first a few for each type and each answer."""
    seen: Counter[object] = Counter()
    needed = []
    for at, entry in enumerate(entries):
        traits = [(kind, value.facts[0].answer) for kind, value in entry.values.items() if value.facts]
        if any(seen[trait] < _ENOUGH for trait in traits):
            needed.append(at)
            seen.update(traits)
    return list(dict.fromkeys([*needed, *range(min(size, len(entries)))]))[:size]


def plain_sentences(entries: Sequence[Entry]) -> list[JsonObject]:
    """Return a dull sentence for each type, so that the draft can tell every fact."""
    facts = {kind: value.facts[0] for entry in entries for kind, value in entry.values.items() if kind != TITLE}
    texts = {kind: plain_sentence(replace(fact, value=_VALUE, answer=None), True) for kind, fact in facts.items()}
    return [{"text": escaped(text).replace(_VALUE, f"{{{kind}}}")} for kind, text in texts.items()]
