"""Which words of an English instruction are used as verbs, judged by their neighbours, with no tagger to download."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sctg.core.schema import Rules
from sctg.core.text import one_line
from sctg.english.words import without_accents, word_set

# The words that a verb's sense depends on come before any of these.
CLAUSE_ENDS = (";", ".", "until", "then")


_TOKEN = re.compile(r"\d+(?:[.,/⁄]\d+)*(?:-[a-z]+)*|[a-z]+(?:['-][a-z]+)*|\S")
_BREAKS = word_set('. ; : ! ? ( ) [ ] — – - * • " “ ”') | {""}
_JOINS = word_set(", and or but &")
_DETERMINERS = word_set(
    "a an the this that these those each every some any all both another its their your my our half"
)
_PRONOUNS = word_set("it them everything")
_SUBJECTS = word_set("i we you they")
_PREPOSITIONS = word_set(
    """in into on onto over under with without from of off at by for to through about around between across along
    up down out away aside together back well again once twice"""
)
_ADVERBS = word_set(
    "then now just also first next always never still even well further meanwhile please best again very"
)
_MODALS = word_set("can could will would may might must should do don't not cannot can't won't doesn't you'll")
_BE = word_set("is are was were be been being has have it's they're")
_OPENS_CLAUSE = word_set("until till til when as while once if before after so because unless")
_GOAL = word_set("until till til")
_BEFORE_GERUND = word_set("before after while when by without for if continue keep finish start begin stop avoid")
_FRONTED = word_set("in into on over with using to from working at")
_NO_ADVERBS = word_set("jelly family belly")
_IRREGULAR = {"beat": "beaten", "make": "made", "keep": "kept", "lay": "laid", "shake": "shaken", "grind": "ground"}
_IRREGULAR |= {"freeze": "frozen", "bring": "brought", "drink": "drunk", "take": "taken", "write": "written"}


def tokens_of(text: str) -> list[str]:
    """In lower case and without accents, so that "Sauté" is "saute"."""
    return _TOKEN.findall(without_accents(one_line(text).lower()))


def _inflections(lemma: str) -> Iterator[tuple[str, str]]:
    """Yield each possible form and its kind. Some are misspelled, which is harmless, since no text has them."""
    for stem in (lemma, lemma.removesuffix("e"), lemma + lemma[-1]):
        yield from ((stem + "ing", "gerund"), (stem + "ed", "participle"))
    if lemma.endswith("y"):
        yield from ((lemma[:-1] + "ied", "participle"), (lemma[:-1] + "ies", "third"))
    yield from ((lemma + "s", "third"), (lemma + "es", "third"), (_IRREGULAR.get(lemma, ""), "participle"))


def _is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and word not in _NO_ADVERBS)


def _is_number(word: str) -> bool:
    return word[:1].isdigit()


@dataclass(frozen=True)
class _Place:
    """A word's surroundings. `before` skips adverbs, and `clause` holds the words since the last punctuation."""

    before: str
    after: str
    following: list[str]
    clause: list[str]
    is_first_verb: bool

    @property
    def opener(self) -> str:
        """The "until" or "when" that the word stands under, if any."""
        return next((word for word in reversed(self.clause) if word in _OPENS_CLAUSE), "")

    @property
    def follows_subject(self) -> bool:
        before = self.before
        modifies = before in _DETERMINERS | _PREPOSITIONS | _BE | _OPENS_CLAUSE or before.endswith("ed")
        return before[:1].isalpha() and not modifies


class VerbFinder:
    def __init__(self, lemmas: Iterable[str], rules: Rules) -> None:
        known = sorted(set(lemmas))
        self._forms = {form: (lemma, kind) for lemma in known for form, kind in _inflections(lemma) if form}
        self._forms |= {lemma: (lemma, "base") for lemma in known}
        self._nouns, self._adjectives = frozenset(rules.nouns + rules.first_only), frozenset(rules.adjectives)
        self._first_only = frozenset(rules.first_only)
        self._idioms = {tuple(tokens_of(idiom)) for idiom in rules.idioms}
        self._longest_idiom = max(map(len, self._idioms), default=0)

    def find(self, tokens: list[str]) -> Iterator[tuple[int, str]]:
        """Yield the place and the lemma of each known word that is used as a verb."""
        clause: list[str] = []
        before, found = "", False
        for index, token in enumerate(tokens):
            following = tokens[index + 1 : index + 4]
            if token in self._forms:
                place = _Place(before, next(iter(following), ""), following, clause, not found)
                if self._is_verb(token, place) and not self._in_idiom(tokens, index, place):
                    found = True
                    yield index, self._forms[token][0]
            if token in _BREAKS or token == ",":
                # An aside in brackets does not start a new clause when it closes.
                before, clause = ("aside" if token == ")" and index > 3 else token), []
            elif token == "then":
                before, clause = "", []
            elif not _is_adverb(token) and (clause or found or not (_is_number(token) or token == "step")):
                before, clause = token, [*clause[:1], *clause[1:][-24:], token]

    def _in_idiom(self, tokens: list[str], index: int, place: _Place) -> bool:
        if place.before in _BREAKS and place.before != "(" and tokens[index] in self._adjectives:
            # "Warm water in a pan" is an order, and "Brown sugar gives…" a remark.
            third = next(iter(place.following[1:]), "")
            if not (third.endswith("s") or third in _MODALS):
                return False
        starts = range(max(0, index - self._longest_idiom + 1), index + 1)
        ends = range(index + 1, index + self._longest_idiom + 1)
        return any(tuple(tokens[start:end]) in self._idioms for start in starts for end in ends)

    def _is_verb(self, word: str, place: _Place) -> bool:
        kind = self._forms[word][1]
        if kind == "base":
            return self._is_base_verb(word, place)
        if kind == "third":
            if place.before in _BREAKS:
                return _is_number(place.after) or place.after in ("about", "one", "two", "four", "six", "eight")
            is_noun = self._forms[word][0] in self._nouns
            has_subject = place.before in ("it", "this", "which", "recipe")
            return has_subject or (bool(place.opener) and place.follows_subject and not is_noun)
        if kind == "gerund":
            leads = place.before in _BREAKS | _JOINS | _BEFORE_GERUND | _BE
            return leads and word not in self._nouns and self._ends_phrase(place.after)
        if place.before in _SUBJECTS:
            return True
        # "until browned" names what the step does, but "once browned" and "the browned onions" do not.
        is_passive = place.before in _BE and not place.opener
        is_goal = place.opener in _GOAL and place.before not in _DETERMINERS | _PREPOSITIONS
        return (is_passive or is_goal) and self._ends_phrase(place.after)

    def _is_base_verb(self, word: str, place: _Place) -> bool:
        before, after = place.before, place.after
        if after == "of" or after in _BE | _MODALS:
            return False
        if before in _BREAKS or before in _MODALS | _SUBJECTS:
            return not (word in self._nouns and after == ":")
        if before == "to":
            return word not in self._nouns or after in _DETERMINERS | _PRONOUNS | {"through", "up"}
        if before in _JOINS:
            return self._is_joined_verb(word, place)
        if not place.follows_subject:
            return False
        if {"let", "letting"} & set(place.clause):
            return word not in self._nouns
        if place.opener:
            return before.endswith("s") and word not in self._nouns
        # "In a bowl whisk the eggs", with no comma.
        is_fronted = place.is_first_verb and place.clause[0] in _FRONTED
        is_next = self._forms.get(after, ("", ""))[1] == "base" and after not in self._nouns | self._adjectives
        return is_fronted and after not in _BREAKS | _JOINS and not (is_next and word in self._nouns)

    def _is_joined_verb(self, word: str, place: _Place) -> bool:
        """After "and" or a comma, the word may instead be the next item of a list."""
        after = place.after
        if after in _DETERMINERS | _PRONOUNS:
            return True
        if word in self._adjectives:
            describes = place.opener or _BE & set(place.clause) or self._adjectives & set(place.clause[1:])
            return not describes or after == "aside"
        if word in self._first_only:
            return place.is_first_verb and not place.clause and after not in _BREAKS | _JOINS
        if word in self._nouns:
            return after not in _BREAKS | _JOINS | {"to", "in", "together"} or (place.is_first_verb and after.isalpha())
        return True

    def _ends_phrase(self, after: str) -> bool:
        """Whether the next word shows that this one does not describe a noun, as "baking" does "dish"."""
        closed = _BREAKS | _JOINS | _DETERMINERS | _PRONOUNS | _PREPOSITIONS | _OPENS_CLAUSE
        return after in closed or _is_adverb(after) or _is_number(after) or after in self._adjectives | {"often"}
