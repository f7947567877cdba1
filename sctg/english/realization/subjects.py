"""What each fact is about, and what a reader has been told so far."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sctg.english.headlines import reports_event
from sctg.english.statements import Statement
from sctg.english.words import word_set

_KINDS = ("kind", "type", "object", "object type", "item", "product type", "category")
_LIKE_A_PERSON = re.compile(r"(?!The |An? )[^\W\da-z]\D* [^\W\da-z][^\d ]*")
_NAMES = word_set("name title")


def with_subjects(facts: Sequence[Statement], title: str) -> list[Statement]:
    """A fact with no subject is about what the title names, or else about what a fact of the type "name" does."""
    if reports_event(title) or any(fact.role for fact in facts):
        return list(facts)
    name = title or next((fact.value for fact in facts if fact.type == "name" and not fact.subject), "")
    return [fact if fact.subject or fact.text else replace(fact, subject=name) for fact in facts]


def capitalised(text: str) -> str:
    """ "iPod" keeps its spelling."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() and not re.search(r"[/@_]|\.\w", first) else text


def is_implied(fact: Statement) -> bool:
    """Whether the subject's name already says it: the Tessick lamp need not be called a lamp."""
    is_kind = fact.type in _KINDS and fact.subject.lower().endswith(f" {fact.value.lower()}")
    return not fact.text and (is_kind or (fact.type in _NAMES and fact.value == fact.subject))


@dataclass
class Discourse:
    """`named` are the subjects and values told so far. Only the `subjects` among them may be named again.

    `topics` are the subjects that may go without a name.
    """

    title: str
    named: set[str] = field(default_factory=set)
    topics: set[str] = field(default_factory=set)
    subjects: set[str] = field(default_factory=set)

    def takes_pronoun(self, subject: str) -> bool:
        """Whether "it" can only mean the subject. What might be a person is named again."""
        return bool(subject) and self.topics == {subject} and not _LIKE_A_PERSON.fullmatch(subject)

    def remember(self, facts: Sequence[Statement]) -> None:
        self.named |= {name for fact in facts for name in (fact.subject, fact.value) if name}
        self.topics = {fact.subject for fact in facts}
        self.subjects |= self.topics - {""}
