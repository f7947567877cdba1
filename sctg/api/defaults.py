"""The schema and the models that a call uses when none is named."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sctg.api.arguments import FilePath
from sctg.core.errors import SchemaError, SctgError
from sctg.core.keeping import implied_schema
from sctg.core.records import Record
from sctg.core.schema import DEFAULT_SCHEMA, Schema, built_in_names, load_schema
from sctg.runtime.catalog import default_folder
from sctg.runtime.folder import ModelFolder

FACT_WRITER = "fact-writer"
# Hub models that are used as they are, where no shipped one suits.
ZERO_SHOT_WRITER = "HuggingFaceTB/SmolLM2-360M-Instruct"


def default_ranker(schema: Schema) -> ModelFolder | None:
    """Not the labeller that sctg-label takes by default, so that the default pipeline does not score itself."""
    return default_folder("ranker", schema) or default_folder("labeler", schema)


def given_schema(name: FilePath | None) -> Schema | None:
    return None if name is None else load_schema(str(name))


def schema_for_run(given: Schema | None, first: Record | None) -> Schema:
    """Return the schema of the flag, else of the first record. A record that disagrees is refused later."""
    if given is not None:
        return given
    name = first.get("schema") if first else None
    if not isinstance(name, str):
        return load_schema(DEFAULT_SCHEMA)
    if name in built_in_names():
        return load_schema(name)
    if re.fullmatch(r"[\w -]{1,100}", name) and Path(f"{name}.toml").is_file():
        return load_schema(f"{name}.toml")
    raise SchemaError(f"the first record's schema {name!r} is not built in; give its file with --schema")


def implied_schema_for_run(given: Schema | None, first: Record | None) -> Schema:
    """Like `schema_for_run`, but a record that names no schema goes by its roles or its kind of document."""
    return schema_for_run(given, {"schema": implied_schema(first or {})})


def check_ahead(given: Schema | None, check: Callable[[Schema], object]) -> None:
    """Refuse an argument before any record is read, if it suits no schema that the first record could name."""
    for name in [] if given else [*built_in_names(), *map(str, Path().glob("*.toml"))]:
        with suppress(SctgError, OSError):
            check(load_schema(name))
            return
    check(schema_for_run(given, None))
