"""Make wrong sentences from right ones, for a verifier to learn from.

A change that is made to the facts and the sentence alike leaves a right sentence, however odd. Such pairs keep the
verifier from judging by what is plausible.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from sctg.core.sequences import grouped
from sctg.english.realization.values import has_name, value_pattern
from sctg.english.statements import Statement
from sctg.english.words import stems_in
from sctg.writing.alignment import Aligned, Sentence
from sctg.writing.verifier import premise

Judged = tuple[Sentence, bool]
_AUXILIARY = re.compile(r"\b(?:is|are|was|were|will|has been|have been) (?!not\b)")
_HEDGES = ("not", "not", "never", "probably", "no longer", "rarely", "said to be")


def _shape(value: str) -> str:
    """Values of one shape could stand in each other's place."""
    if re.search(r"\b(?:1[5-9]|20)\d\d\b", value):
        return "date"
    return "number" if re.search(r"\d", value) else "name" if value[:1].isupper() else "word"


def _swapped(text: str, one: str, other: str) -> str:
    pattern = f"({value_pattern(one)})|{value_pattern(other)}"
    return re.sub(pattern, lambda found: other if found[1] else one, text)


class Corrupter:
    def __init__(self, sentences: Sequence[Sentence], seed: int) -> None:
        self._random = random.Random(seed)
        facts = [fact for sentence in sentences for fact in sentence.facts if not fact.text]
        self._alike = grouped(("answer" if fact.is_yes_or_no else _shape(fact.value), fact) for fact in facts)
        self._ways: dict[Callable[[Sentence], Iterator[Judged]], float] = {
            self._swap_values: 4,
            self._swap_subject: 3,
            self._flip_answer: 8,
            self._move_fact: 3,
            self._change_type: 2,
            self._drop_fact: 2,
            self._hedge: 0.4,
        }

    def corrupt(self, sentence: Sentence) -> list[Judged]:
        """Return a wrong sentence, and perhaps a right one that is as odd. No kind of change may suit."""
        ways = sorted(self._ways, key=lambda way: self._random.expovariate(self._ways[way]))
        return next(filter(None, (list(way(sentence)) for way in ways)), [])

    def _swap(self, sentence: Sentence, one: str, other: str, facts: list[Statement]) -> Iterator[Judged]:
        text = sentence.text
        if one.lower() not in other.lower() and other.lower() not in one.lower():
            swapped = _swapped(text, one, other)
            yield self._random.choice([Sentence(swapped, sentence.facts), Sentence(text, facts)]), False
            if self._random.random() < 0.3:
                yield Sentence(swapped, facts), True

    def _swap_values(self, sentence: Sentence) -> Iterator[Judged]:
        plain = [fact for fact in sentence.facts if not (fact.is_yes_or_no or fact.items or fact.text)]
        pairs = [pair for pair in combinations(plain, 2) if pair[0].type != pair[1].type]
        alike = [(one, other) for one, other in pairs if _shape(one.value) == _shape(other.value)]
        if pairs and (alike or self._random.random() < 0.3):
            one, other = self._random.choice(alike or pairs)
            values = {one.index: other.value, other.index: one.value}
            facts = [replace(fact, value=values.get(fact.index, fact.value)) for fact in sentence.facts]
            yield from self._swap(sentence, one.value, other.value, facts)

    def _swap_subject(self, sentence: Sentence) -> Iterator[Judged]:
        named = [fact for fact in sentence.facts if fact.subject and has_name(sentence.text, fact.subject)]
        if both := [fact for fact in named if _shape(fact.value) == "name" and not (fact.is_yes_or_no or fact.items)]:
            fact = self._random.choice(both)
            names = {fact.subject: fact.value, fact.value: fact.subject}
            facts = [
                replace(one, subject=names.get(one.subject, one.subject), value=names.get(one.value, one.value))
                for one in sentence.facts
            ]
            yield from self._swap(sentence, fact.subject, fact.value, facts)

    def _with(self, sentence: Sentence, old: Statement, *new: Statement) -> Judged:
        facts = [one for fact in sentence.facts for one in (new if fact is old else [fact])]
        return Sentence(sentence.text, facts), False

    def _flip_answer(self, sentence: Sentence) -> Iterator[Judged]:
        if answers := [fact for fact in sentence.facts if fact.is_yes_or_no]:
            fact = self._random.choice(answers)
            yield self._with(sentence, fact, replace(fact, answer=not fact.answer))

    def _move_fact(self, sentence: Sentence) -> Iterator[Judged]:
        fact = self._random.choice(sentence.facts)
        if others := sorted({one.subject for one in sentence.facts} - {fact.subject, fact.value}):
            yield self._with(sentence, fact, replace(fact, subject=self._random.choice(others)))

    def _change_type(self, sentence: Sentence) -> Iterator[Judged]:
        fact = self._random.choice(sentence.facts)
        if not fact.text:
            kind = self._random.choice(self._alike["answer" if fact.is_yes_or_no else _shape(fact.value)]).type
            if stems_in(kind).isdisjoint(stems_in(f"{fact.type} {sentence.text}")):
                yield self._with(sentence, fact, replace(fact, type=kind))

    def _drop_fact(self, sentence: Sentence) -> Iterator[Judged]:
        """Rules find an invented name or number, so only a claim in plain words is worth learning."""
        first = sentence.facts[0]
        plain = [fact for fact in sentence.facts if fact.is_yes_or_no or _shape(fact.value) == "word"]
        if plain and len(sentence.facts) > 1:
            yield self._with(sentence, self._random.choice(plain))
        elif len(words := first.text.split()) > 8:
            yield self._with(
                sentence, first, replace(first, text=" ".join(words[: self._random.randint(5, len(words) - 3)]))
            )

    def _hedge(self, sentence: Sentence) -> Iterator[Judged]:
        if places := [found.end() for found in _AUXILIARY.finditer(sentence.text)]:
            text, at = sentence.text, self._random.choice(places)
            yield Sentence(f"{text[:at]}{self._random.choice(_HEDGES)} {text[at:]}", sentence.facts), False


def right_and_wrong(texts: Sequence[Aligned], seed: int) -> list[tuple[str, str, bool]]:
    """Return the sound, corrupted and rejected sentences, each as a premise, a claim and whether it is right."""
    right = [one for text in texts for one, is_sound in zip(text.sentences, text.is_sound, strict=True) if is_sound]
    corrupter = Corrupter(right, seed)
    judged = [one for sentence in right for one in [(sentence, True), *corrupter.corrupt(sentence)]]
    judged += [(sentence, False) for text in texts for sentence in text.rejected]
    return [(premise(facts), text, is_right) for (text, facts), is_right in judged]
