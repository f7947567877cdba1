"""Add a plan to a record, from a planner or a template."""

import random
from dataclasses import dataclass

from sctg.core.errors import SchemaError
from sctg.core.keeping import with_schema, would_lose
from sctg.core.plans import Planner, draw_plan
from sctg.core.records import DEFAULT_FIELDS, Fields, Record
from sctg.core.resuming import without
from sctg.core.schema import Schema
from sctg.planning.chain import ChainPlanner
from sctg.runtime.catalog import default_folder, require_folder

LONGEST_PLAN = 1000


@dataclass(frozen=True)
class TemplatePlanner:
    """For a plan of another length, roles are repeated or left out evenly. The first and the last are kept."""

    roles: tuple[str, ...]

    def draw(self, chance: random.Random, length: int | None = None, ingredients: int = 0) -> list[str]:
        length, last = length or len(self.roles), len(self.roles) - 1
        return [self.roles[round(index * last / max(1, length - 1))] for index in range(length)]


def template_planner(schema: Schema, name: str) -> TemplatePlanner:
    def key(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold()))

    for template in sorted(schema.templates, key=lambda template: template.name != name):
        if key(template.name) == key(name):
            return TemplatePlanner(template.plan)
    names = ", ".join(template.name for template in schema.templates)
    others = f"it has {names}" if names else "add one under [templates] in its file"
    raise SchemaError(f"the schema {schema.name} has no template {name!r}; {others}")


def load_planner(schema: Schema, model: str | None = None) -> Planner:
    """Where no planner ships, the schema's first template stands in, or else its roles in their order."""
    folder = default_folder("planner", schema) if model is None else require_folder(model, "planner")
    if folder is None:
        return TemplatePlanner(schema.templates[0].plan if schema.templates else tuple(schema.role_ids))
    folder.require("planner", schema)
    return ChainPlanner.load(folder)


def plan(
    record: Record,
    planner: Planner,
    schema: Schema,
    seed: int = 0,
    length: int | None = None,
    fields: Fields = DEFAULT_FIELDS,
    overwrite: bool = False,
    implied: bool = False,
) -> Record:
    """Return the record with `plan` and `schema`. A plan that it already has is replaced only with `overwrite`."""
    drawn = draw_plan(record, planner, seed, length, fields)
    if not overwrite and record.get("plan") not in (None, [], drawn):
        raise would_lose('the "plan" that it has')
    return with_schema(without(record, "plan") if overwrite else record, schema, implied) | {"plan": drawn}
