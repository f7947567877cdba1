"""A record's facts and their acceptable orders."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sctg.core.errors import RecordError
from sctg.core.jsonl import encode_record
from sctg.core.records import Fact, Record, checked_list, string_at, wrong_type
from sctg.core.text import one_line

# Every pair of facts is weighed, so the time grows with the square.
MAX_FACTS = 2000
Types = tuple[str, ...]


class Triple(NamedTuple):
    """What an orderer reads of a fact. The subject is empty if there is none."""

    type: str
    subject: str
    value: str


def as_text(value: object) -> str:
    return one_line(value if isinstance(value, str) else encode_record(value).decode())


def type_key(name: str) -> str:
    """The form in which a type that a user typed is matched."""
    return one_line(name).casefold()


def listed_facts(record: Record) -> list[Fact]:
    """Return `facts` as a list, also when it is an object of type to value."""
    facts: object = record.get("facts")
    if facts is None:
        raise RecordError('no "facts"')
    if isinstance(facts, dict):
        facts = [{"type": name, "value": value} for name, value in facts.items()]
    facts = checked_list(facts, "facts", "a list or an object", dict, 'an object with "type" and "value"')
    if len(facts) > MAX_FACTS:
        raise RecordError(f"it has {len(facts)} facts, and the limit is {MAX_FACTS}")
    for index, fact in enumerate(facts):
        string_at(fact, "type", f"facts[{index}].")
        if "value" not in fact:
            raise RecordError(f'no "facts[{index}].value"')
    return facts


def read_fact(fact: Fact) -> Triple:
    subject = fact.get("subject")
    return Triple(one_line(fact["type"]), "" if subject is None else as_text(subject), as_text(fact["value"]))


def orders_of(record: Record) -> list[Types]:
    """A lone list of types is one order."""
    orders: object = record.get("orders")
    if orders is None:
        return []
    if not isinstance(orders, list):
        raise wrong_type("orders", orders, "a list of lists of types")
    if orders and all(isinstance(name, str) for name in orders):
        orders = [orders]
    for index, order in enumerate(orders):
        if not isinstance(order, list) or not all(isinstance(name, str) for name in order):
            raise RecordError(f'"orders[{index}]" is not a list of types')
    return [tuple(map(one_line, order)) for order in orders]


def permutations_of(types: Sequence[str], orders: Sequence[Types]) -> list[Types]:
    wanted = Counter(types)
    return [order for order in orders if Counter(order) == wanted]
