"""Write the invented museum collection: python scripts/make_museum.py > examples/museum.jsonl

Its orders are model-labelled: they follow the house style in `tell`, which a model wrote, with some slips.
"""

import json
import random
from collections.abc import Iterator

EXHIBITS, SETS_AN_EXHIBIT, FACTS_A_SET, SLIP_CHANCE = 40, 6, 6, 0.15

# Materials, techniques and purposes, by kind.
KINDS = {
    "jug": (["red clay", "pewter"], ["burnished", "stamped"], ["pouring cider", "measuring oil"]),
    "brooch": (["silver", "bronze"], ["cast", "enamelled"], ["fastening a cloak", "a wedding gift"]),
    "statuette": (["limestone", "boxwood"], ["carved", "gilded"], ["a household shrine", "a grave offering"]),
    "lamp": (["brass", "soapstone"], ["turned", "pierced"], ["lighting a ferry", "night fishing"]),
    "banner": (["wool", "linen"], ["embroidered", "block-printed"], ["harvest processions", "a guild hall"]),
}
PERIODS = {"Early Orley": 400, "Middle Orley": 700, "Late Orley": 1000, "Tessick": 1300}
VALUES = {
    "maker": ["Ansa Kerrow", "the Pell workshop", "Doran Wyke", "the Heron Master"],
    "portrays": ["Queen Ilsabet", "a river god", "two herons", "the siege of Varn"],
    "inscription": ["Edda owns me", "For a safe crossing", "Twice mended, never sold"],
    "findspot": ["Varn harbour", "a well at Tessick", "Cold Ferring", "the Mabry barrow"],
    "condition": ["complete", "mended", "scorched on one side", "in three pieces"],
    "donor": ["Maren Oakhollow", "the Ferring Society", "Tobin Rusk"],
    "gallery": ["Room 2", "the Long Gallery", "the River Room"],
}
USUAL = (
    "kind portrays purpose period material maker date technique inscription findspot condition donor gallery".split()
)
# A type moves up to stand right after the first of these that the set has.
FOLLOWS = {
    "material": ["portrays"],
    "date": ["period"],
    "technique": ["maker", "material"],
    "inscription": ["purpose", "portrays"],
    "condition": ["findspot", "material"],
}


def tell(types: list[str], chance: random.Random) -> list[str]:
    order = sorted(types, key=USUAL.index)
    for name, anchors in FOLLOWS.items():
        anchor = next((other for other in anchors if other in order), None)
        if name in order and anchor:
            order.remove(name)
            order.insert(order.index(anchor) + 1, name)
    if chance.random() < SLIP_CHANCE:
        place = chance.randrange(1, len(order) - 1)
        order[place], order[place + 1] = order[place + 1], order[place]
    return order


def collection(chance: random.Random) -> Iterator[dict[str, object]]:
    for number in range(1, EXHIBITS + 1):
        kind, period = chance.choice(list(KINDS)), chance.choice(list(PERIODS))
        choices = dict(zip(("material", "technique", "purpose"), KINDS[kind], strict=True)) | VALUES
        known = {"kind": kind, "period": period, "date": f"about {PERIODS[period] + 10 * chance.randrange(30)}"}
        known |= {name: chance.choice(values) for name, values in choices.items()}
        for letter in "abcdef"[:SETS_AN_EXHIBIT]:
            types = ["kind", *chance.sample(USUAL[1:], FACTS_A_SET - 1)]
            yield {
                "id": f"{number}{letter}",
                "exhibit": number,
                "title": f"{period} {kind}",
                "facts": [{"type": name, "value": known[name]} for name in sorted(types)],
                "orders": [tell(types, chance)],
            }


if __name__ == "__main__":
    for record in collection(random.Random(0)):
        print(json.dumps(record))
