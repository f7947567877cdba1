"""The rules that a sentence must keep if it is to tell its facts and nothing else."""

import re
from collections.abc import Iterator, Sequence

from sctg.core.repetition import stutters
from sctg.english.cells import NO_THING
from sctg.english.evidence import Evidence
from sctg.english.matching import FactMatcher
from sctg.english.numbers import find_numbers
from sctg.english.realization.notes import keeps_note
from sctg.english.realization.subjects import Discourse
from sctg.english.realization.values import has_name, is_sentence, tells, value_pattern, values_of
from sctg.english.splitting import split_sentences
from sctg.english.statements import Statement
from sctg.english.units import leading_unit, units_in
from sctg.english.words import FUNCTION_WORDS, is_content_word, is_negated, stem, stems_in, word_set, words_in

_PERSONAL = word_set("he she his her him hers i we you our my your")
_MARKS = re.compile(r"[|=\[\]{}<>#*]")
_TWO_ARTICLES = re.compile(r"\b(?:[Tt]he|an?) The\b")
_TIME_SPANS = word_set("year month week day hour minute second")
_SPARE_WORDS = 2
_MEASURES_OF_TYPES = {"pct": "%", "pc": "%", "percentage": "%", "abv": "%", "in": "inch", "c": "°C", "f": "°F"}
_MEASURES_OF_TYPES |= {"mileage": "mile", "mpg": "mile", "sf": "ft", "psf": "ft", "ms": "m", "qt": "quart"}


def faults_in(text: str, facts: Sequence[Statement], discourse: Discourse) -> Iterator[str]:
    """Yield the name of each rule that the sentence breaks."""
    sources = [part for fact in facts for part in fact.sources()]
    said = " ".join(dict.fromkeys([*sources, discourse.title]))
    if not all(is_told(text, fact) and (not fact.text or keeps_note(text, fact.text)) for fact in facts):
        yield "omission"
    if not all(_is_identified(text, fact.subject, discourse) for fact in facts if fact.subject and not fact.text):
        yield "subject"
    if Evidence([discourse.title, *discourse.subjects, *sources], exact=True).unsupported(text):
        yield "invention"
    if not _agrees_in_polarity(text, facts):
        yield "negation"
    if unfounded_words(text, facts, discourse):
        yield "pronoun or measure"
    if len(new_words(text, facts, discourse)) > len(facts) + _SPARE_WORDS + sum(len(fact.text) for fact in facts) // 50:
        yield "padding"
    if _repeats(text, facts, said):
        yield "repetition"
    stops = sum(len(split_sentences(f"{part} A")) - 1 for part in sources)
    if text.count(", and ") > 1 + said.count(", and "):
        yield "run-on"
    if len(split_sentences(text)) > 1 + stops or set(_MARKS.findall(text)) - set(_MARKS.findall(said)):
        yield "form"


def is_told(text: str, fact: Statement) -> bool:
    """A note may have its value in other words, which the sentence can then keep."""
    is_reworded = bool(fact.text) and (is_sentence(fact.value) or not tells(fact.text, fact))
    return (is_reworded or tells(text, fact)) and FactMatcher(text).mentions(fact)


def new_words(text: str, facts: Sequence[Statement], discourse: Discourse) -> set[str]:
    """Return the content words that are the writer's own. A good sentence seldom has more than two."""
    given = stems_in(
        " ".join([discourse.title, *discourse.subjects, *(part for fact in facts for part in fact.sources())])
    )
    return {word for word in words_in(text) if is_content_word(word) and stem(word) not in given}


def unfounded_words(text: str, facts: Sequence[Statement], discourse: Discourse) -> set[str]:
    """Return the words that give a gender or a measure which the facts do not."""
    personal = _PERSONAL.intersection(words_in(text))
    measured = [number for number in find_numbers(text) if leading_unit(number.measure) not in _TIME_SPANS]
    if not (personal or any(number.measure for number in measured)):
        return set()
    names = [discourse.title, *(name for name in discourse.subjects if name in text)]
    said = " ".join([*names, *(part for fact in facts for part in fact.sources())])
    given = {"", *_measures_given(facts, said)}
    invented = (text[one.start : one.end] for one in measured if leading_unit(one.measure) not in given)
    return {*personal.difference(words_in(said)), *(re.sub(r"[\d.,]+[ -]?", "", one).lower() for one in invented)}


def _is_identified(text: str, subject: str, discourse: Discourse) -> bool:
    """A subject is named in full the first time. Later a word of its name will do, or none while it is the topic."""
    if has_name(text, subject) or subject in discourse.topics:
        return True
    return subject in discourse.named and not (set(words_in(subject)) - FUNCTION_WORDS).isdisjoint(words_in(text))


def _agrees_in_polarity(text: str, facts: Sequence[Statement]) -> bool:
    told = " ".join(fact.text or f"{fact.subject} {fact.type} {'' if fact.answer else fact.value}" for fact in facts)
    if any(fact.answer is False for fact in facts):
        return True  # Each answer is checked in its own clause.
    if any(fact.text for fact in facts):
        return is_negated(text) == is_negated(told)
    return not is_negated(text) or is_negated(told) or any(NO_THING.fullmatch(fact.value) for fact in facts)


def _measures_given(facts: Sequence[Statement], said: str) -> set[str]:
    """A column's name may hold its measure in short, as "sqft" and "YoY pct" do."""
    words = [word for fact in facts for word in words_in(fact.type)]
    # Its letters have lost their case, on which "kW" and "MB" depend.
    cased = (
        form
        for word in words
        for form in (word.upper(), word.capitalize(), word[:1] + word[1:].capitalize(), word[:2].upper() + word[2:])
    )
    return units_in(" ".join([said, *cased, *(_MEASURES_OF_TYPES.get(word, word) for word in words)]))


def _repeats(text: str, facts: Sequence[Statement], said: str) -> bool:
    subjects = {fact.subject for fact in facts}
    given = " ".join([*subjects, *(fact.text or f"{fact.type} {fact.value}" for fact in facts)]).casefold()
    names = {name.casefold() for name in (*subjects, *(value for fact in facts for value in values_of(fact)))}
    patterns = (re.compile(value_pattern(name)) for name in names - FUNCTION_WORDS if name)
    is_doubled = any(len(one.findall(text.casefold())) > len(one.findall(given)) for one in patterns)
    return is_doubled or (stutters(text) and not stutters(said)) or bool(_TWO_ARTICLES.search(text))
