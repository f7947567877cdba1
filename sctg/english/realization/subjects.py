"""What each sentence is about, and how to refer to it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sctg.english.headlines import reports_event
from sctg.english.statements import Statement
from sctg.english.words import fold, is_common, word_set, words_in

KINDS = ("kind", "type", "object", "object type", "item", "product type", "category")
# Only people have facts of the first kind, and values of the second kind are mostly people.
_OF_PEOPLE = word_set(
    """birth born birthplace death died nationality occupation alma spouse married children age club clubs youthclub
    crew education employer profession job residence office party mission award awards position influenced email"""
)
_TO_PEOPLE = word_set(
    """leader author creator architect maker artist designer painter sculptor director manager president mayor founder
    commander editor starring chairman spouse coach dean rector pilot composer producer writer senators person"""
)
_WHERE = word_set("location city place capital state region")
_OF_WARES = word_set("ingredient ingredients course dish maker creator author material price")
_NAME = re.compile(r"(?:(?:Dr|Mr|Mrs|Ms|Sir)\.? )?[^\W\d][\w'’.-]*(?: [^\W\d][\w'’.-]*){1,3}")
_TAKES_THE = re.compile(
    r"United (?:States|Kingdom|Nations|Arab)\b.*|Philippines|Netherlands|(?:Republic|University|Kingdom|School) of .*"
    r"|(?!The )[A-Z][\w ]* (?:Republic|Union|Association|Force|Navy|Army|Empire|Society|League)"
)
_PARTICLES = word_set("de del della da di du van von der ten ter al el bin le la ni")
_SINGULARS = word_set("atlas canvas lens series species news")
_NO_SURNAMES = word_set("jr sr ii iii iv")
_PLACES = word_set(
    """airport airbase building museum university college school institute hotel hall house tower bridge monument church
    company journal club stadium library gallery castle mill society"""
)
_PLURALS = {"is": "are", "was": "were", "has": "have", "it": "they", "its": "their", "It": "They", "Its": "Their"}
_PLURALS |= {
    f"{verb}s": verb
    for verb in """date weigh cost measure stand hold come contain bear belong portray show depict include fit serve
    feature require cover""".split()
}
_VERB = "|".join(word for word in _PLURALS if not word.lower().startswith("it"))


def _as_a_noun(title: str, facts: Sequence[Statement]) -> str:
    """Lower a capital that only marks the title, as in "Wedding quilt". "Ash bowl" by Tom Ash keeps its own."""
    first, *rest = title.split() or [""]
    is_named = any(re.search(rf" {re.escape(first)}\b", fact.value) for fact in facts)
    is_plain = rest and title[1:].islower() and is_common(fold(first.partition("-")[0])) and not is_named
    return title[0].lower() + title[1:] if is_plain and fold(first) not in ("the", "a", "an") else title


def with_subjects(facts: Sequence[Statement], title: str) -> list[Statement]:
    """A fact with no subject is about what the title names, or else about what a fact of the type "name" does."""
    names = (fact.value for fact in facts if fact.type == "name" and not fact.subject)
    name = _as_a_noun(title, facts) or next(names, "")
    if not (reports_event(title) or any(fact.role for fact in facts)):
        facts = [fact if fact.subject or fact.text else replace(fact, subject=name) for fact in facts]
    places = {fact.value for fact in facts if not _WHERE.isdisjoint(words_in(fact.type))}
    places |= {fact.subject for fact in facts if not _PLACES.isdisjoint(words_in(fact.subject))}
    places |= {fact.subject for fact in facts if fact.type in ("location", "city", "state", "is part of", "capital")}
    wares = {fact.subject for fact in facts if not _OF_WARES.isdisjoint(words_in(fact.type))}

    def placed(fact: Statement) -> Statement:
        """A town is in its country, and a dish comes from it."""
        return replace(fact, told_as="location" if fact.subject in places else "origin" * (fact.subject in wares))

    return [placed(fact) if fact.type in ("country", "region") else fact for fact in facts]


def capitalised(text: str) -> str:
    """ "iPod" keeps its spelling."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() and not re.search(r"[/@_]|\.\w", first) else text


def with_article(name: str) -> str:
    return f"the {name}" if _TAKES_THE.fullmatch(name) else name


def is_implied(fact: Statement) -> bool:
    """Whether the subject's name already says its kind: the Tessick lamp need not be called a lamp."""
    return fact.type in KINDS and fact.subject.lower().endswith(f" {fact.value.lower()}")


def worth_saying(facts: Sequence[Statement]) -> list[Statement]:
    return [fact for fact in facts if not is_implied(fact)] or list(facts[:1])


def _head(subject: str) -> str:
    """The noun that a phrase is about: "pair" in "Pair of candlesticks"."""
    return "".join(re.split(r",| \(| (?:of|with|in|from|at|for|by|and) ", subject)[0].split()[-1:])


class Referrer:
    """Names a subject in full the first time. It never guesses a gender, so a person goes by their surname."""

    def __init__(self, facts: Sequence[Statement], title: str) -> None:
        self._title = title
        names = {name for fact in facts for name in (fact.subject, fact.value)}
        self._last_words = Counter(words[-1] for name in names if len(words := words_in(name)) > 1)
        self._people = {fact.subject for fact in facts if not _OF_PEOPLE.isdisjoint(words_in(fact.type))}
        self._perhaps_people = {fact.value for fact in facts if not _TO_PEOPLE.isdisjoint(words_in(fact.type))}
        self._kinds = {fact.subject: fact.value for fact in facts if fact.type in KINDS[:-1] and fact.value.islower()}
        self._named: set[str] = set()
        self._previous, self._was_pronoun, self._led = "", False, False

    def in_full(self, subject: str) -> str:
        """A title such as "Blue glass jug" needs an article."""
        first, *rest = subject.split() or [""]
        is_title = capitalised(subject) == capitalised(self._title)
        is_common_noun = rest and rest[-1].islower() and fold(first) not in ("the", "a", "an")
        return f"the {subject}" if is_title and is_common_noun else with_article(subject)

    def is_person(self, subject: str) -> bool:
        return (subject in self._people or subject in self._perhaps_people) and _PLACES.isdisjoint(words_in(subject))

    def is_plural(self, subject: str) -> bool:
        head = _head(subject)
        return head.islower() and bool(re.search(r"(?<![siu'’])s$", head)) and head not in _SINGULARS

    def continues(self, subject: str) -> bool:
        return bool(subject) and subject == self._previous

    def forms(self, text: str, subject: str) -> Iterator[str]:
        """Yield the sentence with each shorter way to name its subject, the best first, and then in full."""
        names = [self.in_full(subject), f"the {_head(subject)}"]
        for form in self._forms(text, subject):
            yield in_plural(form, names) if self.is_plural(subject) else form

    def _forms(self, text: str, subject: str) -> Iterator[str]:
        name = rf"(?:[Tt]he )?(?i:{re.escape(subject)})(?!\w)"
        for short in self._short_names(subject):
            owner = "its" if short == "it" else f"{short}'s"
            if found := re.match(rf"{name}(?:(?P<owns>['’]s?)(?= )|(?=,? [a-z]))", text):
                rest = text[found.end() :]
                if short != "it" or found["owns"] or (self._led and not rest.startswith(",")):
                    yield capitalised(owner if found["owns"] else short) + rest
            elif found := re.match(rf"The (?P<thing>[a-z][\w ()-]*?) of {name}(?= (?:is|was|are|were) )", text):
                yield f"{capitalised(owner)} {found['thing']}{text[found.end() :]}"
            elif short != "it" and (found := re.search(rf"(?<= ){name}(?=[,. ])", text)):
                yield text[: found.start()] + short + text[found.end() :]
        if subject and (found := re.match(name, text)):
            yield capitalised(self.in_full(subject)) + text[found.end() :]
        yield text

    def remember(self, facts: Sequence[Statement], text: str, in_full: str) -> None:
        """`text` is the sentence as it stands, and `in_full` as it was with its subject's whole name."""
        # After "The capital of Ostrel is Varn", "it" would be Varn.
        self._led = bool(re.match(rf"(?:the )?{re.escape(facts[-1].subject)} ", in_full, re.IGNORECASE))
        self._named |= {name for fact in facts for name in (fact.subject, fact.value)}
        self._previous, self._was_pronoun = facts[-1].subject, text.startswith(("It ", "Its ", "They ", "Their "))

    def _short_names(self, subject: str) -> list[str]:
        if not subject or subject not in self._named:
            return []
        words = re.sub(r" \(.*\)$", "", subject).split()
        is_unique = self._last_words[fold(words[-1])] <= 1
        if subject in self._perhaps_people and subject not in self._people and is_common(fold(words[-1])):
            return []
        if self.is_person(subject) and words[-1][:1].isupper():
            is_plain = _NAME.fullmatch(" ".join(words)) and fold(words[-1].rstrip(".")) not in _NO_SURNAMES
            first = next((at for at, word in enumerate(words[1:], 1) if fold(word) in _PARTICLES), -1)
            return [" ".join(words[first:])] if is_plain and is_unique else []
        head = _head(subject)
        is_noun = len(words) > 1 and (fold(head) in _PLACES or (head.islower() and is_common(fold(head))))
        noun = head.lower() if is_noun and is_unique else self._kinds.get(subject)
        nouns = [f"the {noun}"] if noun else []
        pronouns = ["it"] if self.continues(subject) else []
        return nouns + pronouns if self._was_pronoun else pronouns + nouns


def in_plural(text: str, names: Sequence[str]) -> str:
    """Make verbs and pronouns agree with a plural subject, which the sentence calls by one of `names`."""
    opening = re.match(rf"(?:It|(?i:{'|'.join(map(re.escape, names))})) (?:{_VERB})\b", text)
    if not opening:
        return re.sub(r"^Its\b", "Their", text)
    later = rf"^It\b|(?<=and )its?\b|(?:(?<=and )|(?<=and it ))(?:{_VERB})\b"
    head, _, verb = opening[0].rpartition(" ")
    return re.sub(later, lambda found: _PLURALS[found[0]], f"{head} {_PLURALS[verb]}{text[opening.end() :]}")
