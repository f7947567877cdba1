"""Invented headlines with seeded plans, so that speed can be measured without a corpus."""

import random

from sctg.core.records import Record

_PLACES = ("Orley", "Port Selwyn", "Harrow Vale", "Kestrel Bay", "Dunmarrow", "Ashgrove", "Tolland Ridge", "Wrenfield")
_EVENTS = (
    "mill shuts after a century",
    "council votes to raise bus fares",
    "hospital turns patients away as flu spreads",
    "mayor resigns over housing contract",
    "floods force hundreds from their homes",
)
_LATER_ROLES = {
    "main_event": 1,
    "consequence": 1,
    "previous_event": 1,
    "current_context": 3,
    "historical_event": 1,
    "anecdotal_event": 1,
    "journalist_evaluation": 5,
    "future_consequences": 2,
}


def plans(documents: int, roles: int = 20) -> list[Record]:
    draw = random.Random(0)
    return [
        {
            "id": number,
            "title": f"{_PLACES[number % len(_PLACES)]} {_EVENTS[number % len(_EVENTS)]}",
            "plan": ["main_event", *draw.choices(list(_LATER_ROLES), list(_LATER_ROLES.values()), k=roles - 1)],
        }
        for number in range(documents)
    ]


def words_written(records: list[Record]) -> int:
    return sum(len(record["generated"]["text"].split()) for record in records)
