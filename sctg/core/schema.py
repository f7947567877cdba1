"""A schema: the roles of one kind of document, read from TOML."""

import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from sctg.core.errors import RecordError, SchemaError
from sctg.core.records import Record, string_at

DEFAULT_SCHEMA = "news"
NO_ROLE = "none"
_BUILT_IN = Path(__file__).parent / "schemas"


@dataclass(frozen=True)
class Role:
    id: str
    label: str
    definition: str


@dataclass(frozen=True)
class Decoding:
    """Temperature 0 is greedy, top_k 0 is no limit, and more than one beam is a search with no sampling."""

    temperature: float = 0.7
    top_p: float = 1.0
    top_k: int = 0
    beams: int = 1
    phrase_penalty: float = 0.0

    @property
    def samples(self) -> bool:
        return self.beams == 1 and self.temperature > 0


@dataclass(frozen=True)
class Schema:
    name: str
    document: str
    roles: tuple[Role, ...]
    decoding: Decoding = Decoding()

    @property
    def role_ids(self) -> list[str]:
        return [role.id for role in self.roles]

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

    def as_table(self) -> dict[str, Any]:
        return {**asdict(self), "roles": [asdict(role) for role in self.roles]}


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


def schema_from_table(table: dict[str, Any], source: str) -> Schema:
    name, document = _text(table, "name", source), _text(table, "document", source)
    entries = table.get("roles")
    if not entries or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise SchemaError(f"{source}: needs at least one [[roles]] table")
    roles: list[Role] = []
    for number, entry in enumerate(entries, 1):
        place = f"{source}: role {number}"
        role = Role(*(_text(entry, key, place) for key in ("id", "label", "definition")))
        if role.id == NO_ROLE or re.search(r"[,\s]", role.id):
            raise SchemaError(f'{place}: the id may not be "{NO_ROLE}", or hold a comma or a space')
        if re.search(r"[\[\]]", role.label):
            raise SchemaError(f"{place}: the label may not hold square brackets")
        if any(role.id == other.id or role.label == other.label for other in roles):
            raise SchemaError(f"{place}: repeats the id or the label of an earlier role")
        roles.append(role)
    return Schema(name, document, tuple(roles), _decoding(table.get("decoding", {}), source))


def _text(table: dict[str, Any], key: str, place: str) -> str:
    value = table.get(key)
    if not isinstance(value, str) or not value.strip():
        raise SchemaError(f'{place}: needs "{key}", a string that is not empty')
    return " ".join(value.split())


def _decoding(table: object, source: str) -> Decoding:
    rules: dict[str, tuple[str, Callable[[float], bool]]] = {
        "temperature": ("a number from 0 to 100", lambda value: 0 <= value <= 100),
        "phrase_penalty": ("a number from 0 to 100", lambda value: 0 <= value <= 100),
        "top_p": ("a number above 0, at most 1", lambda value: 0 < value <= 1),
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
