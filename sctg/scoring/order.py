"""How near an order of facts is to the acceptable ones."""

from bisect import bisect
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from sctg.core.errors import RecordError
from sctg.core.facts import Types, listed_facts, orders_of, permutations_of, read_fact
from sctg.core.records import JsonObject, Record
from sctg.core.sequences import grouped, numbered
from sctg.scoring.bootstrap import mean_with_interval, method_signature
from sctg.scoring.metric import Counts, Figures, Metric, means

# One set's figures, by metric. A figure that is not defined for the set is absent.
Measures = dict[str, float]

EXACT, TAU, EDITS, POSITION, STAGE = "order", "order/tau", "order/edit_distance", "order/position_", "order/stage_"
MOST_POSITIONS = 20


def kendall_tau(types: Types, order: Types) -> float:
    """The first fact of a repeated type is matched with the first, and so on."""
    places = {fact: place for place, fact in enumerate(numbered(order))}
    ranks: list[int] = []
    inversions = 0
    for fact in numbered(types):
        at = bisect(ranks, places[fact])
        inversions += len(ranks) - at
        ranks.insert(at, places[fact])
    return 1 - 4 * inversions / (len(types) * (len(types) - 1))


def compare(types: Types, orders: Sequence[Types]) -> Measures:
    """Each figure is the best that any of the orders gives."""
    exact = types in orders
    measures = {EXACT: float(exact), EDITS: float(min(Levenshtein.distance(types, one) for one in orders))}
    if len(types) > 1 and (whole := permutations_of(types, orders)):
        measures[TAU] = 1.0 if exact else max(kendall_tau(types, order) for order in whole)
    for place, name in enumerate(types[:MOST_POSITIONS]):
        measures[f"{POSITION}{place + 1}"] = float(any(order[place : place + 1] == (name,) for order in orders))
    return measures


def _required_orders(record: Record) -> list[Types]:
    orders = orders_of(record)
    if not orders:
        raise RecordError('no "orders" to compare the facts with')
    return orders


def measure_order(record: Record) -> Measures:
    return compare(tuple(read_fact(fact).type for fact in listed_facts(record)), _required_orders(record))


def _place_in_report(metric: str) -> tuple[int, int]:
    stem = metric.rstrip("0123456789")
    return [EXACT, TAU, EDITS, POSITION, STAGE].index(stem), int(metric[len(stem) :] or 0)


def order_scores(sets: Sequence[Measures], seed: int = 0, method: str = "") -> Iterator[JsonObject]:
    """Yield the mean of each figure over the sets that have it. `method` goes into the signature."""
    values = grouped(pair for measures in sets for pair in measures.items())
    signature = f"references:best|{method}{method_signature(seed)}"
    for metric in sorted(values, key=_place_in_report):
        figures = dict(zip(("value", "low", "high"), mean_with_interval(values[metric], seed), strict=True))
        yield {"metric": metric, **figures, "documents": len(values[metric]), "signature": signature}


class Order(Metric):
    name = EXACT

    def check(self, record: Record) -> list[Types]:
        listed_facts(record)
        return _required_orders(record)

    def count_one(self, record: Record) -> Counts:
        return means(measure_order(record))

    def figures(self, totals: Counts) -> Figures:
        return dict(sorted(super().figures(totals).items(), key=lambda figure: _place_in_report(figure[0])))

    def signature(self, records: Sequence[Record]) -> str:
        return "references:best"
