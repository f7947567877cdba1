"""Order the facts of a record."""

from sctg.core.records import Record
from sctg.facts.constraints import Constraints
from sctg.facts.orderer import Orderer
from sctg.facts.records import REASONS, listed_facts, neutral_order, read_fact
from sctg.facts.stepwise import ByEntity


def order_facts(
    record: Record, orderer: Orderer | None = None, constraints: Constraints | None = None, explain: bool = False
) -> Record:
    """Return the record with `facts` as a reordered list. Reasons for an earlier order are dropped."""
    given = listed_facts(record)
    read = [read_fact(fact) for fact in given]
    neutral = neutral_order(read)
    facts = [read[index] for index in neutral]
    if len(facts) < 2:
        arranged = [(0, "it is the only fact")] * len(facts)
    else:
        arranged = list((orderer or ByEntity()).arrange(facts, (constraints or Constraints()).among(facts), explain))
    ordered = {key: value for key, value in record.items() if key != REASONS}
    ordered["facts"] = [given[neutral[index]] for index, _ in arranged]
    return ordered | {REASONS: [reason for _, reason in arranged]} if explain else ordered
