"""The inputs of a prompt. The user's text is escaped, so that it cannot pass for a tag or a special token."""

import re
from dataclasses import dataclass
from functools import cache

from sctg.core.records import DEFAULT_FIELDS, Fields, Record, Unit, roles_of, strings_at, units_of
from sctg.core.schema import NO_ROLE, Role, Schema
from sctg.core.text import one_line

MODES = ("local", "past", "full")
PLAIN = "none"
ALL_MODES = (*MODES, PLAIN)
# What stands before each unit of the inline layout when no role is shown.
PLAIN_TAG = "[Next]"
LAYOUTS = ("paper", "inline")
DEFAULT_CONTEXT = 1024

TAG = re.compile(r"\[[^\[\]\n]+\]")
_SPECIAL_TOKENS = r"<\|[^|<>]{1,40}\|>|</?(?:s|pad|unk|bos|eos|mask|extra_id_\d+|(?:start|end)_of_turn)>"


def tag(role: Role) -> str:
    """Square brackets, because T5's tokenizer has no "<"."""
    return f"[{role.label}]"


@cache
def markup_pattern(schema: Schema) -> re.Pattern[str]:
    """Match whatever a model could take for a role tag or a special token."""
    labels = "|".join(re.escape(name) for role in schema.roles for name in (role.label, role.id))
    return re.compile(rf"[\[<] ?(?:{labels}) ?[\]>]|{re.escape(PLAIN_TAG)}|{_SPECIAL_TOKENS}", re.IGNORECASE)


def as_text(text: str, schema: Schema) -> str:
    """Put the text on one line, with round brackets on anything that looks like a tag."""
    return markup_pattern(schema).sub(lambda found: f"({found[0][1:-1]})", one_line(text))


@dataclass(frozen=True)
class Brief:
    """All that the model is told about a document. It holds none of the document's own text."""

    schema: Schema
    title: str
    ingredients: tuple[str, ...]
    plan: tuple[Role, ...]

    def ingredients_line(self) -> str:
        return f"Ingredients: {'; '.join(self.ingredients)}\n" if self.ingredients else ""


def make_brief(record: Record, schema: Schema, plan: list[Role], fields: Fields = DEFAULT_FIELDS) -> Brief:
    schema.check_record(record)
    title = as_text(fields.title(record, required=True), schema)
    ingredients = tuple(as_text(ingredient, schema) for ingredient in strings_at(record, "ingredients"))
    return Brief(schema, title, ingredients, tuple(plan))


def labelled_units(
    record: Record, schema: Schema, fields: Fields = DEFAULT_FIELDS, plain: bool = False
) -> tuple[Brief, list[Unit]]:
    """Return the brief that a labelled record fulfils, and each planned unit with its text made harmless.

    A `plain` prompt shows no role, so any will do for a unit that has none.
    """
    schema.check_record(record)
    units = units_of(record)
    if plain:
        units = [{**unit, "role": unit.get("role") or schema.role_ids[0]} for unit in units]
    roles_of(units)
    harmless: list[Unit] = [{**unit, "text": as_text(unit["text"], schema)} for unit in units]
    kept = [unit for unit in harmless if unit["role"] != NO_ROLE and unit["text"]]
    return make_brief(record, schema, schema.plan(roles_of(kept)), fields), kept
