"""What the ranker sees of a fact, and of a pair of facts. A feature is its kind and then its arguments."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sctg.core.facts import Triple
from sctg.core.sequences import grouped
from sctg.english.words import without_plural
from sctg.ordering.entities import Entities

Feature = tuple[str, ...]
Weights = dict[Feature, list[float]]

# Each feature has a weight for each of these. `early` counts once for every fact that comes later.
FACT_SLOTS = ("early", "first", "second", "third", "last")
PAIR_SLOTS = ("before", "next")
_MOST_COMPANY = 8
_MOST_WORDS = 4
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_VALUE_FORMS = {
    "a date": re.compile(r"\d{4}-\d\d-\d\d|.*\b(?:1\d|20)\d\d$"),
    "a number": re.compile(r"[-+$£€]?[\d.,]+(?:\W|$)"),
    "a code": re.compile(r"\S*\d|[A-Z]+$"),
    "a list": re.compile(r".*,.*,"),
    "a phrase": re.compile(r"[a-z]"),
}


_THEMES = {
    "forms": ("form", "form at depth", "forms"),
    "words": ("word", "words", "shared word", "word leads", "word follows", "value word"),
    "links": ("depth", "place", "opens", "link", "link at depth", "link opening", "link among", "same type"),
}
_THEME_OF_KIND = {kind: theme for theme, kinds in _THEMES.items() for kind in kinds}


def theme_of(feature: Feature) -> str:
    """What a curator would say that a feature is about. All but "types" carry over to types that were never seen."""
    return _THEME_OF_KIND.get(feature[0], "types")


class Attributes(NamedTuple):
    """`opens` counts the facts about its value, and `turn` is its place among the facts of its type."""

    type: str
    form: str
    depth: str
    opens: str
    siblings: str
    turn: str


def _few(count: int) -> str:
    return str(count) if count < 3 else "3 or more"


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """Split at capitals and punctuation, and drop a plural's ending."""
    words = [without_plural(word.lower()) for word in _WORDS.findall(name) if len(word) > 1]
    return tuple(dict.fromkeys(words))[-_MOST_WORDS:]


def _form(fact: Triple, subject: str, value: str) -> str:
    if subject and value and (subject in value or value in subject):
        return "like its subject"
    bare = fact.value.strip('"').replace("_", " ")[:80]
    other = "a name" if bare == fact.value.replace("_", " ")[:80] else "in quotes"
    return next((name for name, pattern in _VALUE_FORMS.items() if pattern.match(bare)), other)


def _turns(facts: Sequence[Triple], walk: Sequence[int]) -> dict[int, str]:
    """Tell the facts of a repeated type apart, so that they need not all stand in one place."""
    by_type = grouped((facts[index].type, index) for index in walk)
    return {
        index: "first" if index == alike[0] else "last" if index == alike[-1] else f"quarter {4 * turn // len(alike)}"
        for alike in by_type.values()
        if len(alike) > 1
        for turn, index in enumerate(alike)
    }


class FactFeatures:
    """One set of facts, in the neutral order."""

    def __init__(self, facts: Sequence[Triple]) -> None:
        self.entities = entities = Entities(facts)
        turns = _turns(facts, entities.walk)
        self.attributes = []
        for index, fact in enumerate(facts):
            subject, child = entities.subjects[index], entities.introduces[index]
            depth, siblings = _few(entities.depth[subject]), _few(len(entities.about[subject]) - 1)
            opens = _few(len(entities.about[child]) if child else 0)
            form = _form(fact, subject, entities.values[index])
            self.attributes.append(Attributes(fact.type, form, depth, opens, siblings, turns.get(index, "")))
        self._values = [fact.value for fact in facts]
        types = sorted({fact.type for fact in facts})
        self._company = types if len(types) <= _MOST_COMPANY else []
        self._whole = ", ".join(self._company)
        self._parents = {name: entities.subjects[index] for name, index in entities.introducer.items()}

    def link(self, one: int, other: int) -> str:
        entities, parents = self.entities, self._parents
        subject, other_subject = entities.subjects[one], entities.subjects[other]
        if subject == other_subject:
            if self.attributes[one].type == self.attributes[other].type:
                return "twin up" if one < other else "twin down"
            return "sibling" if entities.values[one] != entities.values[other] else "echo"
        if entities.introduces[one] == other_subject:
            return "parent"
        if entities.introduces[other] == subject:
            return "child"
        if entities.values[one] == entities.values[other]:
            return "same value"
        if parents.get(other_subject) == subject:
            return "uncle"
        if parents.get(subject) == other_subject:
            return "nephew"
        return "cousin" if parents.get(subject) == parents.get(other_subject) else "far"

    def of_fact(self, index: int) -> list[Feature]:
        own = self.attributes[index]
        features = [
            ("depth", own.depth),
            ("place", own.depth, own.opens, own.siblings),
            ("opens", own.opens),
            ("form", own.form),
            ("form at depth", own.form, own.depth),
            *(("word", word) for word in words_of(own.type)),
            *(("value word", word) for word in words_of(self._values[index][:80])),
            ("type", own.type),
            *([("turn", own.type, own.turn)] if own.turn else []),
            ("type at place", own.type, own.depth, own.opens),
            ("value", own.type, self.entities.values[index][:40]),
            ("type of subject", own.type, self.entities.subjects[index]),
            *(("company", own.type, other) for other in self._company if other != own.type),
        ]
        return [*features, ("type in set", own.type, self._whole)] if self._whole else features

    def of_pair(self, one: int, other: int) -> list[Feature]:
        return pair_features(self.attributes[one], self.attributes[other], self.link(one, other))


def pair_features(one: Attributes, other: Attributes, link: str) -> list[Feature]:
    words, other_words = words_of(one.type), words_of(other.type)
    features = [
        ("link", link),
        ("link at depth", link, one.depth, other.depth),
        ("link opening", link, one.opens, other.opens),
        ("link among", link, one.siblings, other.siblings),
        ("forms", link, one.form, other.form),
        ("types", one.type, other.type),
        ("linked types", link, one.type, other.type),
        ("type leads", link, one.type),
        ("type follows", link, other.type),
        *(("word leads", link, word) for word in words),
        *(("word follows", link, word) for word in other_words),
    ]
    if one.turn or other.turn:
        features.append(("turns", one.type, one.turn, other.type, other.turn))
    if one.type == other.type:
        return [*features, ("same type", link)]
    if not set(words).isdisjoint(other_words):
        features.append(("shared word", link))
    return [*features, *(("words", word, other_word) for word in words for other_word in other_words)]
