"""What the stages know of a planner."""

import random
from typing import NamedTuple, Protocol

from sctg.core.records import DEFAULT_FIELDS, Fields, Record, strings_at
from sctg.core.seeds import derive_seed
from sctg.core.text import one_line


class Planner(Protocol):
    def draw(self, chance: random.Random, length: int | None = None, ingredients: int = 0) -> list[str]: ...


def draw_plan(
    record: Record, planner: Planner, seed: int = 0, length: int | None = None, fields: Fields = DEFAULT_FIELDS
) -> list[str]:
    ingredients = [one_line(ingredient) for ingredient in strings_at(record, "ingredients")]
    chance = random.Random(derive_seed("plan", seed, record.get("id"), one_line(fields.title(record)), ingredients))
    return planner.draw(chance, length, len(ingredients))


class Example(NamedTuple):
    roles: list[str]
    ingredients: int
