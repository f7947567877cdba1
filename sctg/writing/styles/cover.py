"""Pick the sentences of a style that together tell each fact once. This is a search for an exact cover."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from sctg.writing.styles.patterns import TITLE, Part
from sctg.writing.styles.style import Sentence, Style
from sctg.writing.styles.values import Value

_MOST_STEPS = 20_000


class Situation(NamedTuple):
    """All that decides which sentences a record gets: its types, and the sentences whose `when` it meets."""

    known: frozenset[str]
    allowed: tuple[int, ...]


class Choice(NamedTuple):
    """`variants` has the parts of each variant of the sentence that tells just `types`."""

    sentence: int
    types: frozenset[str]
    variants: list[list[Part]]


def situation_of(values: Mapping[str, Value], style: Style) -> Situation:
    def meets(sentence: Sentence) -> bool:
        return all(kind in values and not keys.isdisjoint(values[kind].keys) for kind, keys in sentence.when.items())

    unworded = {
        kind
        for kind in style.only_listed & values.keys()
        if style.values.get(kind, {}).keys().isdisjoint(values[kind].keys)
    }
    allowed = tuple(at for at, sentence in enumerate(style.sentences) if not sentence.when or meets(sentence))
    return Situation(frozenset(values.keys() - unworded), allowed)


def _choices(at: int, sentence: Sentence, known: frozenset[str], untold: frozenset[str]) -> list[Choice]:
    choices: dict[frozenset[str], Choice] = {}
    for variant in sentence.variants if untold.issuperset(sentence.when) else ():
        if written := variant.written_parts(known, untold):
            types = written[1].union(sentence.when)
            choices.setdefault(types, Choice(at, types, [])).variants.append(written[0])
    return sorted(choices.values(), key=lambda choice: -len(choice.types))


def cover(sentences: Sequence[Sentence], situation: Situation) -> list[Choice]:
    """Prefer earlier sentences. If no choice tells every fact, return the one that was found to tell the most."""
    known, allowed = situation
    everything = known.union(*(sentences[at].when for at in allowed)) - {TITLE}
    usable = [at for at in allowed if _choices(at, sentences[at], known, everything)]
    reach = [*accumulate((sentences[at].types for at in reversed(usable)), set.union, initial=set[str]())][::-1]
    least, fewest, best = len(everything - reach[0]), len(everything) + 1, list[Choice]()
    waiting, seen = [(0, everything, False, list[Choice]())], set[object]()
    while waiting and fewest > least and len(seen) < _MOST_STEPS:
        step, untold, has_opened, chosen = waiting.pop()
        if len(untold - reach[step]) >= fewest or (step, untold, has_opened) in seen:
            continue
        seen.add((step, untold, has_opened))
        if step == len(usable):
            fewest, best = len(untold), chosen
            continue
        sentence = sentences[usable[step]]
        waiting.append((step + 1, untold, has_opened, chosen))
        for choice in (
            [] if sentence.is_opening and has_opened else _choices(usable[step], sentence, known, untold)[::-1]
        ):
            waiting.append((step + 1, untold - choice.types, has_opened or sentence.is_opening, [*chosen, choice]))
    return best
