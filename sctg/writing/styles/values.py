"""The values of a record by type, as a style sees them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sctg.core.facts import listed_facts
from sctg.core.records import Record
from sctg.core.sequences import grouped
from sctg.english.statements import Statement, value_words
from sctg.writing.styles.patterns import TITLE, type_key

_ANSWERS = {True: ("yes", "true", "y"), False: ("no", "false", "n")}


def value_key(value: object) -> str:
    return value_words(value, "name").casefold()


class Value(NamedTuple):
    """Several facts of one type are a list. `is_number` says that the record has it as a number, not as text."""

    facts: list[Statement]
    items: tuple[str, ...]
    is_number: bool = False

    @property
    def keys(self) -> tuple[str, ...]:
        """The names under which a style may list this value, the usual one first."""
        answer = self.facts[0].answer if len(self.facts) == 1 else None
        return (*(() if answer is None else _ANSWERS[answer]), ", ".join(self.items).casefold())


def values_by_subject(record: Record, facts: Sequence[Statement], title: str) -> Iterator[dict[str, Value]]:
    """Yield the values of each subject, with its name as the title. Facts with no subject belong to the title."""
    given = listed_facts(record)
    for subject, own in grouped((fact.subject or title, fact) for fact in facts).items() or [(title, [])]:
        values = {}
        for kind, alike in grouped((type_key(fact.type), fact) for fact in own).items():
            items = tuple(dict.fromkeys(item for fact in alike for item in fact.items or (fact.value,)))
            values[kind] = Value(alike, items, all(isinstance(given[one.index]["value"], int | float) for one in alike))
        yield {TITLE: Value([], (subject,))} | values if subject else values
