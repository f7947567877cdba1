"""Orderers that fill one position after another, and the two of them that learn nothing."""

from collections.abc import Iterator, Sequence

from sctg.core.facts import Triple, type_key
from sctg.core.records import JsonObject
from sctg.ordering.entities import Entities
from sctg.ordering.orderer import Before

# A type, and why it was chosen.
Pick = tuple[str, str]


class Stepwise:
    """A subclass picks the type for each position. Links between entities break ties, and decide if it picks none."""

    def pick(self, placed: Sequence[str], waiting: Sequence[str], allowed: set[str]) -> Pick | None:
        return None

    def arrange(self, facts: Sequence[Triple], before: Before, explain: bool = False) -> Iterator[tuple[int, str]]:
        entities, blockers = Entities(facts), before.sum(0)
        waiting, placed, types = list(entities.walk), list[int](), list[str]()
        while waiting:
            free = [index for index in waiting if not blockers[index]]
            allowed = {facts[index].type for index in free}
            pick = None
            if len(allowed) > 1:
                pick = self.pick(types, [facts[index].type for index in waiting], allowed)
            chosen = entities.follow(placed, [index for index in free if not pick or facts[index].type == pick[0]])
            if len(waiting) == 1:
                reason = "it is the only fact left"
            elif len(free) == 1:
                reason = "the constraints leave no other choice"
            else:
                reason = pick[1] if pick else _linked_reason(facts, entities, placed, chosen)
            yield chosen, reason
            waiting.remove(chosen)
            placed.append(chosen)
            types.append(facts[chosen].type)
            blockers -= before[chosen]


def _linked_reason(facts: Sequence[Triple], entities: Entities, placed: list[int], chosen: int) -> str:
    subject, shown = entities.subjects[chosen], facts[chosen].subject or "the main subject"
    if len(entities.about) == 1:
        return "no link between entities decides, so it stands in alphabetical order"
    if placed and entities.subjects[placed[-1]] == subject:
        introduction = f", and introduces {facts[chosen].value}" if entities.introduces[chosen] else ""
        return f"it stays with {shown}{introduction}"
    if (introducer := entities.introducer.get(subject)) in placed:
        return f"it describes {shown}, which {facts[introducer].type} introduced"
    return f"it starts on {shown}" + (", which no other fact introduces" if subject not in entities.introduces else "")


class ByEntity(Stepwise):
    """Keeps each entity's facts together, and introduces an entity before it is described."""

    def rules(self) -> list[str]:
        return ["Each entity's facts stay together.", "An entity is introduced before it is described."]

    def as_table(self) -> JsonObject:
        return {}


class FixedOrder(Stepwise):
    """The paper's base planner. Types match in any case, and those that the order lacks come after the rest."""

    def __init__(self, order: Sequence[str]) -> None:
        self._order = list(order)
        self._ranks = {type_key(name): rank for rank, name in reversed(list(enumerate(order, 1)))}

    def as_table(self) -> JsonObject:
        return {"order": self._order}

    def pick(self, placed: Sequence[str], waiting: Sequence[str], allowed: set[str]) -> Pick | None:
        ranked = [(rank, name) for name in allowed if (rank := self._ranks.get(type_key(name)))]
        if not ranked:
            return None
        rank, name = min(ranked)
        return name, f"it is number {rank} in the fixed order"

    def rules(self) -> list[str]:
        return [f"The order is always: {', '.join(self._order)}.", "Any other type comes after these."]
