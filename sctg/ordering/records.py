"""Order the facts of a record."""

from typing import Any

from sctg.core.facts import listed_facts, read_fact
from sctg.core.keeping import without_scores
from sctg.core.records import Generated, Record
from sctg.core.resuming import without
from sctg.ordering.constraints import Constraints
from sctg.ordering.examples import neutral_order
from sctg.ordering.orderer import Orderer
from sctg.ordering.stepwise import ByEntity


def _renumbered(holder: Any, key: str, places: dict[int, int]) -> Any:
    if not isinstance(holder, dict) or not isinstance(holder.get(key), list):
        return holder
    return holder | {key: [places.get(index, index) if isinstance(index, int) else index for index in holder[key]]}


def order_facts(
    record: Record, orderer: Orderer | None = None, constraints: Constraints | None = None, explain: bool = False
) -> Record:
    """Return the record with `facts` as a reordered list. Old reasons are dropped, and a draft is renumbered."""
    given = listed_facts(record)
    read = [read_fact(fact) for fact in given]
    neutral = neutral_order(read)
    facts = [read[index] for index in neutral]
    if len(facts) < 2:
        arranged = [(0, "it is the only fact")] * len(facts)
    else:
        arranged = list((orderer or ByEntity()).arrange(facts, (constraints or Constraints()).among(facts), explain))
    order = [neutral[index] for index, _ in arranged]
    ordered: Record = {**without(record, "order_reasons"), "facts": [given[index] for index in order]}
    if order != sorted(order):
        ordered = without_scores(ordered, "order")
        places = {index: place for place, index in enumerate(order)}
        draft: Generated | None = _renumbered(record.get("generated"), "omitted", places)
        if isinstance(draft, dict) and draft.get("ground") != "text":
            if isinstance(draft.get("units"), list):
                draft = draft | {"units": [_renumbered(unit, "facts", places) for unit in draft["units"]]}
            ordered["generated"] = draft
    return ordered | {"order_reasons": [reason for _, reason in arranged]} if explain else ordered
