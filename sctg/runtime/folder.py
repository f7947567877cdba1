"""A model folder and its description. It holds JSON, text and safetensors only."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from sctg.core.errors import ModelError
from sctg.core.records import JsonObject
from sctg.core.schema import Schema, schema_from_table

FORMAT_VERSION = 1
DESCRIPTION_FILE = "sctg.json"


@dataclass(frozen=True)
class ModelFolder:
    """`tuning` says where the network is: `frozen` is the base, `lora` an adapter over it, `full` the folder.

    `revision` is the commit of the base on the hub. An orderer has no network and no schema.
    """

    path: Path
    name: str
    kind: str
    own_schema: Schema | None
    base: str | None
    tuning: str | None
    layout: str | None = None
    modes: tuple[str, ...] = ()
    unit: str = "sentence"
    settings: JsonObject = field(default_factory=dict)
    training: JsonObject = field(default_factory=dict)
    revision: str | None = None

    @property
    def schema(self) -> Schema:
        if self.own_schema is None:
            raise ModelError(f"{self.name} is {_one(self.kind)}, which has no schema")
        return self.own_schema

    def write(self) -> None:
        description = {"format_version": FORMAT_VERSION, **vars(self)}
        description["schema"] = self.own_schema and self.own_schema.as_table()
        del description["path"], description["own_schema"]
        (self.path / DESCRIPTION_FILE).write_text(json.dumps(description, indent=2) + "\n", encoding="utf-8")
        (self.path / "README.md").write_text(self._card(), encoding="utf-8")

    def require(self, kind: str, schema: Schema | None = None) -> None:
        if self.kind != kind:
            raise ModelError(f"{self.name} is {_one(self.kind)}, not {_one(kind)}")
        if schema is not None and not schema.matches(self.schema):
            raise ModelError(f"{self.name} was trained for the schema {self.schema}, not for {schema}")

    def _card(self) -> str:
        figures = "".join(f"- {key.replace('_', ' ')}: `{value}`\n" for key, value in self.training.items())
        schema = f" for the schema `{self.schema.name}`" if self.own_schema else ""
        network = f", over `{self.base}` (tuning: {self.tuning})" if self.base else ""
        return f"# {self.name}\n\nAn sctg {self.kind}{schema}{network}.\n\n{figures}"


def _one(kind: str) -> str:
    return f"an {kind}" if kind.startswith(tuple("aeiou")) else f"a {kind}"


def is_model_folder(path: Path) -> bool:
    return (path / DESCRIPTION_FILE).is_file()


def read_folder(path: Path) -> ModelFolder:
    source = path / DESCRIPTION_FILE
    try:
        description = json.loads(source.read_text(encoding="utf-8-sig"))
        version = description["format_version"]
        if version > FORMAT_VERSION:
            raise ModelError(f"{path} has format version {version}, and this sctg reads {FORMAT_VERSION}; upgrade sctg")
        schema = description["schema"]
        known = {key: value for key, value in description.items() if key in ModelFolder.__dataclass_fields__}
        own_schema = None if schema is None else schema_from_table(schema, str(source))
        known |= {"path": path, "own_schema": own_schema, "modes": tuple(description["modes"])}
        return ModelFolder(**known)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{source} is damaged ({type(error).__name__}: {error})") from None
