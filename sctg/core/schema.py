"""A schema: the roles of one kind of document, read from TOML."""

import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path

from sctg.core.errors import RecordError, SchemaError
from sctg.core.records import JsonObject, Record, string_at

DEFAULT_SCHEMA = "news"
NO_ROLE = "none"
_BUILT_IN = Path(__file__).parent / "schemas"


@dataclass(frozen=True)
class Role:
    id: str
    label: str
    definition: str
    verbs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rules:
    """How the roles' verbs label a unit.

    `nouns` and `adjectives` are verbs that are as often those. One that is `first_only` is nearly always a noun,
    unless it opens an order. No verb counts inside one of the `idioms`.
    """

    decides: str | None = None
    otherwise: str | None = None
    nouns: tuple[str, ...] = ()
    adjectives: tuple[str, ...] = ()
    first_only: tuple[str, ...] = ()
    idioms: tuple[str, ...] = ()


@dataclass(frozen=True)
class Template:
    name: str
    plan: tuple[str, ...]


@dataclass(frozen=True)
class Decoding:
    """Temperature 0 is greedy, top_k 0 is no limit, and more than one beam is a search with no sampling.

    An `opening_temperature` above 0 is for a unit's first tokens, which are then drawn from nearly all.
    `stop_penalty` is taken from the logit of a full stop while the sentence is short, and `presence_penalty` from that
    of a content word which the document already has. A `guidance_scale` above 1 is classifier-free guidance.
    `history` is the most tokens of earlier units that the inline layout shows, and 0 is as many as fit.
    """

    temperature: float = 0.7
    top_p: float = 1.0
    top_k: int = 0
    beams: int = 1
    phrase_penalty: float = 0.0
    opening_temperature: float = 0.0
    stop_penalty: float = 0.0
    # Not in the repr, by which a checkpoint knows its schema.
    guidance_scale: float = field(default=1.0, repr=False)
    presence_penalty: float = field(default=0.0, repr=False)
    history: int = field(default=0, repr=False)

    @property
    def samples(self) -> bool:
        return self.beams == 1 and self.temperature > 0


@dataclass(frozen=True)
class Schema:
    """`in_order` says that documents mostly have the roles in the order in which they are listed."""

    name: str
    document: str
    roles: tuple[Role, ...]
    decoding: Decoding = Decoding()
    rules: Rules = Rules()
    templates: tuple[Template, ...] = ()
    in_order: bool = field(default=False, repr=False)

    @property
    def has_verbs(self) -> bool:
        return any(role.verbs for role in self.roles)

    @property
    def role_ids(self) -> list[str]:
        return [role.id for role in self.roles]

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(self.role_ids)})"

    def matches(self, other: "Schema") -> bool:
        """Whether the two have the same name and role ids, so that a model for one suits the other."""
        return (self.name, set(self.role_ids)) == (other.name, set(other.role_ids))

    def role(self, role_id: str) -> Role:
        for role in self.roles:
            if role.id == role_id:
                return role
        raise RecordError(f"{role_id!r} is no role of the schema {self.name}; it has {', '.join(self.role_ids)}")

    def plan(self, role_ids: Iterable[str]) -> list[Role]:
        """Look up each role, leaving out `none`."""
        return [self.role(role_id) for role_id in role_ids if role_id != NO_ROLE]

    def check_record(self, record: Record) -> None:
        name = schema_name_of(record)
        if name not in (None, self.name):
            raise RecordError(f"its schema is {name!r}, but this run uses {self.name!r}")

    def as_table(self) -> JsonObject:
        templates = {template.name: list(template.plan) for template in self.templates}
        return {**asdict(self), "roles": [asdict(role) for role in self.roles], "templates": templates}


def built_in_names() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.toml"))


def schema_name_of(record: Record) -> str | None:
    return None if record.get("schema") is None else string_at(record, "schema")


def load_schema(name_or_path: str = DEFAULT_SCHEMA) -> Schema:
    built_in = name_or_path in built_in_names()
    path = _BUILT_IN / f"{name_or_path}.toml" if built_in else Path(name_or_path)
    if not path.exists():
        raise SchemaError(f"no schema {name_or_path!r}; give {', '.join(built_in_names())} or a TOML file")
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SchemaError(f"{name_or_path}: not TOML in UTF-8: {error}") from None
    return schema_from_table(table, name_or_path)


def schema_from_table(table: JsonObject, source: str) -> Schema:
    _refuse_misspelled(table, Schema, source)
    name, document = _text(table, "name", source), _text(table, "document", source)
    roles = _roles(table.get("roles"), source)
    ids = [role.id for role in roles]
    decoding, rules = _decoding(table.get("decoding", {}), source), _rules(table.get("rules", {}), ids, source)
    if not isinstance(in_order := table.get("in_order", False), bool):
        raise SchemaError(f"{source}: in_order must be true or false")
    return Schema(name, document, roles, decoding, rules, _templates(table.get("templates", {}), ids, source), in_order)


def _refuse_misspelled(table: JsonObject, shape: type, place: str) -> None:
    """Unknown keys are allowed as notes, unless they look like a typing error, or belong above the first table."""
    known = [one.name for one in fields(shape)]
    for key in sorted(table.keys() - known):
        if near := get_close_matches(key.lower(), known, 1, 0.8):
            raise SchemaError(f'{place}: has "{key}"; did you mean "{near[0]}"?')
        if key in ("templates", "rules", "decoding", "document", "in_order"):
            raise SchemaError(f'{place}: has "{key}", which belongs at the top of the file')


def _roles(entries: object, source: str) -> tuple[Role, ...]:
    if not entries or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise SchemaError(f"{source}: needs at least one [[roles]] table")
    roles: list[Role] = []
    for number, entry in enumerate(entries, 1):
        place = f"{source}: role {number}" + (f" ({entry['id']})" if isinstance(entry.get("id"), str) else "")
        place = " ".join(place.splitlines())
        _refuse_misspelled(entry, Role, place)
        role_id, label, definition = (_text(entry, key, place) for key in ("id", "label", "definition"))
        role = Role(role_id, label, definition, _word_list(entry, "verbs", place))
        if role.id == NO_ROLE or re.search(r"[,\s]", role.id):
            raise SchemaError(f'{place}: the id may not be "{NO_ROLE}", or hold a comma or a space')
        if re.search(r"[\[\]]", role.label):
            raise SchemaError(f"{place}: the label may not hold square brackets")
        for other in roles:
            if role.id == other.id or role.label == other.label:
                raise SchemaError(f"{place}: repeats the id or the label of an earlier role")
            if shared := set(role.verbs) & set(other.verbs):
                raise SchemaError(f'{place}: the verb "{min(shared)}" is listed for {other.id} too')
        roles.append(role)
    return tuple(roles)


def _word_list(table: JsonObject, key: str, place: str) -> tuple[str, ...]:
    words = table.get(key, [])
    if not isinstance(words, list | tuple) or not all(isinstance(w, str) and w.strip()[:1].isalpha() for w in words):
        raise SchemaError(f'{place}: "{key}" must be a list of words, such as ["stir", "stir in"]')
    return tuple(" ".join(word.lower().split()) for word in words)


def _rules(table: object, ids: list[str], source: str) -> Rules:
    known = [one.name for one in fields(Rules)]
    if not isinstance(table, dict) or table.keys() - known:
        raise SchemaError(f"{source}: [rules] is a table that takes only {', '.join(known)}")
    for key in ("decides", "otherwise"):
        if table.get(key) not in (None, *ids):
            raise SchemaError(f"{source}: rules.{key} is {table[key]!r}, which is none of {', '.join(ids)}")
    lists = (_word_list(table, key, f"{source}: [rules]") for key in known[2:])
    return Rules(table.get("decides"), table.get("otherwise"), *lists)


def _templates(table: object, ids: list[str], source: str) -> tuple[Template, ...]:
    if not isinstance(table, dict):
        raise SchemaError(f'{source}: [templates] is a table of plans, such as: brief = ["{ids[0]}"]')
    for name, plan in table.items():
        if not isinstance(plan, list) or not plan:
            raise SchemaError(f'{source}: templates.{name} must be a list of role ids, such as ["{ids[0]}"]')
        if wrong := [role for role in plan if role not in ids]:
            raise SchemaError(f"{source}: templates.{name} has {wrong[0]!r}, which is none of {', '.join(ids)}")
    return tuple(Template(name, tuple(plan)) for name, plan in table.items())


def _text(table: JsonObject, key: str, place: str) -> str:
    value = table.get(key)
    if not isinstance(value, str) or not value.strip():
        raise SchemaError(f'{place}: needs "{key}", a string that is not empty')
    return " ".join(value.split())


def _decoding(table: object, source: str) -> Decoding:
    strength = "a number from 0 to 100", lambda value: 0 <= value <= 100
    rules: dict[str, tuple[str, Callable[[float], bool]]] = {
        **dict.fromkeys(("temperature", "phrase_penalty", "opening_temperature", "stop_penalty"), strength),
        "presence_penalty": strength,
        "guidance_scale": ("a number from 1 to 100", lambda value: 1 <= value <= 100),
        "top_p": ("a number above 0, at most 1", lambda value: 0 < value <= 1),
        "history": ("a whole number, 0 or more", lambda value: isinstance(value, int) and value >= 0),
        "top_k": ("a whole number, 0 or more", lambda value: isinstance(value, int) and value >= 0),
        "beams": ("a whole number, 1 or more", lambda value: isinstance(value, int) and value >= 1),
    }
    if not isinstance(table, dict) or table.keys() - rules.keys():
        raise SchemaError(f"{source}: [decoding] is a table that takes only {', '.join(rules)}")
    for key, value in table.items():
        wanted, holds = rules[key]
        if type(value) not in (int, float) or not holds(value):
            raise SchemaError(f"{source}: decoding.{key} must be {wanted}")
    return Decoding(**table)
