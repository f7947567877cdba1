"""Whether a sentence tells its facts and nothing else."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sctg.core.repetition import stutters
from sctg.english.evidence import Evidence
from sctg.english.matching import FactMatcher
from sctg.english.numbers import measures_in
from sctg.english.realization.phrases import NO_PLAIN_PHRASE, phrases_for, type_and_value
from sctg.english.realization.plain import is_plain_words, is_sentence
from sctg.english.realization.subjects import is_implied
from sctg.english.statements import Statement
from sctg.english.words import WORD, is_negated, stems_in, word_set, words_in

_PERSONAL = word_set("he she his her him hers i we you our my your")
_FILLERS = word_set("a an the and")
_BE = word_set("is are was were")
_AFTER_BE = word_set(
    "to up down due now without available likely set put cut hurt given sold held made found built shut forecast"
)
_QUOTATION_MARKS = re.compile('["“”]')
_PROMPT_MARKS = re.compile(r"[|=\[\]{}<>]|\b(?:Notes|Sentence):")
_KEEPS_CASE = word_set("abbreviation name nickname title brand model code")
_MOST_NEW_WORDS = 6
_SHORT_VALUE = 3  # Which may stand inside other words.
_HARMLESS = "located situated called named include includes"
_ARTICLE = "(?:(?:[Tt]he|an?) )?"


def _value_pattern(value: str) -> str:
    """Only a common word may change its capital, as "Oak" does in "made of oak"."""
    pattern = f"(?i:{re.escape(value[0])}){re.escape(value[1:])}" if is_plain_words(value) else re.escape(value)
    return rf"(?<!\w)(?<!\d[.,]){pattern.removesuffix(re.escape('.'))}(?!\w|[.,]\d)"


def find_value(value: str, text: str) -> re.Match[str] | None:
    return re.search(_value_pattern(value), text)


def _fills_out(note: str, text: str) -> bool:
    """Whether the text has each of the note's words in its place, and only small ones between them."""
    waiting = WORD.findall(note)[::-1]
    for at, (word, after) in enumerate(pairwise([*WORD.findall(text), ""])):
        if waiting and (word if at else word.lower()) == (waiting[-1] if at else waiting[-1].lower()):
            waiting.pop()
        elif word.lower() not in _FILLERS and not (word in _BE and (after in _AFTER_BE or after.endswith("ed"))):
            return False
    return not waiting and len(_QUOTATION_MARKS.findall(note)) == len(_QUOTATION_MARKS.findall(text))


class Verifier:
    """Checks candidates for one sentence. If `strict`, they must also keep to the words of its facts."""

    def __init__(self, facts: Sequence[Statement], title: str, strict: bool) -> None:
        self._facts, self._strict = facts, strict
        sources = [part for fact in facts for part in fact.sources()]
        self._evidence, self._said = Evidence([title, *sources]), " ".join(dict.fromkeys(sources))
        phrases = (phrase for fact in facts if not fact.text for phrase in phrases_for(fact))
        self._allowed = stems_in(" ".join([self._said, _HARMLESS, *phrases]))

    def is_faithful(self, text: str) -> bool:
        """Whether the text has every value, and nothing unsupported."""
        return not self._evidence.unsupported(text) and all(self._has_value(fact, text) for fact in self._facts)

    def penalty(self, text: str) -> int | None:
        """Return how far a model's sentence strays from the facts' words and order, or None if it will not do."""
        new = stems_in(text) - self._allowed
        if not self.is_faithful(text) or self._adds_meaning(text) or len(new) > _MOST_NEW_WORDS * (not self._strict):
            return None
        lost = sum(self._lost_words(fact, text) for fact in self._facts)
        told = [fact for fact in self._facts if fact.value and not is_implied(fact)]
        places = [found.start() for fact in told if (found := find_value(fact.value, text))]
        is_shuffled = places != sorted(places)
        if self._strict and (lost or is_shuffled or self._repeats(text)):
            return None
        return len(new) + lost + is_shuffled

    def _repeats(self, text: str) -> bool:
        parts = [*{fact.subject for fact in self._facts}]
        parts += [fact.text or f"{fact.type} {fact.value}" for fact in self._facts]
        told, said = text.casefold(), " ".join(parts).casefold()
        values = [fact.value.casefold() for fact in self._facts if len(fact.value) > _SHORT_VALUE]
        is_doubled = any(told.count(value) > max(1, said.count(value)) for value in values)
        return is_doubled or (stutters(text) and not stutters(self._said))

    def _has_value(self, fact: Statement, text: str) -> bool:
        if not fact.value or (is_implied(fact) and fact.value.lower() in text.lower()):
            return True
        if not _KEEPS_CASE.isdisjoint(words_in(fact.type)) and not fact.text and fact.value.rstrip(".") not in text:
            return False
        is_reworded = is_sentence(fact.value) or (fact.text and not find_value(fact.value, fact.text))
        is_present = is_reworded or fact.is_yes_or_no or find_value(fact.value, text)
        return bool(is_present) and FactMatcher(text).mentions(fact)

    def _adds_meaning(self, text: str) -> bool:
        """A negation, a gender or a measure is not a name or a number, but changes what is said."""
        told = " ".join(fact.text or f"{fact.subject} {fact.type} {fact.value}" for fact in self._facts)
        return bool(
            is_negated(text) != is_negated(told)
            or (_PERSONAL & set(words_in(text))) - set(words_in(self._said))
            or measures_in(text) - measures_in(self._said) - {"year", "m"}
            or set(_PROMPT_MARKS.findall(text)) - set(_PROMPT_MARKS.findall(self._said))
        )

    def _lost_words(self, fact: Statement, text: str) -> int:
        """Count the words of a fact's own sentence that are gone, or 1 if its value is not tied on in a known way."""
        if own := fact.text or (fact.value if is_sentence(fact.value) else ""):
            return int(not _fills_out(own, text)) if self._strict else len(stems_in(own) - stems_in(text))
        return int(not is_implied(fact) and not any(re.search(way, text) for way in self._wordings(fact)))

    def _wordings(self, fact: Statement) -> Iterator[str]:
        """Yield a pattern for each known wording. Words alone would pass "Orley is the mayor of Ada Okafor"."""
        kind, shown = type_and_value(fact)
        others = "|".join(_value_pattern(one.value) for one in self._facts if one.type == fact.type and one != fact)
        earlier = rf"(?:{_ARTICLE}(?:{others})\.?(?:,? and |, ))*" if others else ""
        value = rf'{earlier}{_ARTICLE}"?{_value_pattern(shown)}'
        for phrase in phrases_for(fact):
            if phrase != NO_PLAIN_PHRASE:
                before, _, after = phrase.partition("{}")
                verb, _, rest = before.partition(" ")
                # The tense stays, and only a second predicate may go without its "is".
                predicate = rf"(?:{verb}|and) (?:located |situated )?{re.escape(rest)}"
                lead = predicate if verb in ("is", "was") else re.escape(before)
                yield rf"\b{lead}{value}{re.escape(after)}"
        noun = rf"(?i:{re.escape(kind)})s?"
        owner = rf" (?:of|in) (?:the )?(?i:{re.escape(fact.subject)})"
        yield rf"\b{noun}(?:{owner})? (?:is|are|was|were|includes?) {value}"
        yield rf"\b(?:has|have|and|with) (?:an? |the )?{noun} (?:of |called |named )?{value}"
        yield rf"{value} (?:as|is) its {noun}"
