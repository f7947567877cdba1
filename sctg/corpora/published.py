"""All-The-News, RecipeNLG and Recipe1M+, in the layouts of their owners."""

import io
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from types import SimpleNamespace

import ijson

from sctg.core.errors import RecordError, SctgError
from sctg.core.jsonl import encode_record
from sctg.core.lines import Line, file_prefix, open_bytes
from sctg.core.records import JsonObject, string_at, strings_at
from sctg.corpora.entries import DEFAULT_ENCODING, entry
from sctg.corpora.table import MakeRecord, Row, read_table
from sctg.english.boilerplate import title_without_source

_UNNAMED_INDEX = "column 1"


def _read_layout(path: str, encoding: str, required: tuple[str, ...], make: MakeRecord) -> Iterator[Line]:
    def prepare(columns: list[str]) -> MakeRecord:
        if missing := [name for name in required if name not in columns]:
            raise SctgError(f'no column "{missing[0]}", so it is not in this layout; for any table, use --from csv')
        return make

    return read_table(path, encoding, required, prepare)


def _whole(cell: str) -> int | str:
    """pandas wrote 2016 as 2016.0."""
    return int(cell.removesuffix(".0")) if re.fullmatch(r"(?:0|[1-9][0-9]{0,17})(?:\.0)?", cell) else cell


def _article(row: Row) -> JsonObject:
    others = {key: cell for key, cell in row.items() if cell and key not in (_UNNAMED_INDEX, "title", "content")}
    numbers: JsonObject = {key: _whole(others[key]) for key in ("id", "year", "month") if key in others}
    title = title_without_source(row["title"], row.get("publication", ""))
    return {**others, **numbers, "title": title, "text": row["content"]}


def read_all_the_news(path: str, encoding: str = DEFAULT_ENCODING) -> Iterator[Line]:
    return _read_layout(path, encoding, ("title", "content"), _article)


def _recipe(record_id: object, title: str, ingredients: list[str], steps: list[str], others: JsonObject) -> JsonObject:
    # A step is one paragraph, whatever line breaks it has.
    text = "\n\n".join(" ".join(step.split()) for step in steps if step.strip())
    identity = {} if record_id in (None, "") else {"id": record_id}
    return {**identity, "title": title, "ingredients": ingredients, "text": text, "schema": "recipe", **others}


def _listed(row: Row, column: str) -> list[str]:
    try:
        return strings_at({column: json.loads(row[column])}, column)
    except (ValueError, RecursionError):
        raise RecordError(f'"{column}" is not a JSON list') from None


def _recipenlg(row: Row) -> JsonObject:
    others = {key: row[column] for key, column in (("url", "link"), ("source", "source")) if row.get(column)}
    ingredients, steps = (_listed(row, column) for column in ("ingredients", "directions"))
    return _recipe(_whole(row.get(_UNNAMED_INDEX, "")), row["title"], ingredients, steps, others)


def read_recipenlg(path: str, encoding: str = DEFAULT_ENCODING) -> Iterator[Line]:
    return _read_layout(path, encoding, ("title", "ingredients", "directions"), _recipenlg)


def _texts(item: JsonObject, key: str) -> list[str]:
    parts = item.get(key)
    if not isinstance(parts, list) or not all(isinstance(part, dict) for part in parts):
        raise RecordError(f'"{key}" is not a list of objects with "text"')
    return [string_at(part, "text", f"{key}[{index}].") for index, part in enumerate(parts)]


def _recipe1m(item: object) -> JsonObject:
    if not isinstance(item, dict):
        raise RecordError("not a JSON object")
    others = {key: item[key] for key in ("url", "partition") if key in item}
    ingredients, steps = _texts(item, "ingredients"), _texts(item, "instructions")
    return _recipe(item.get("id"), string_at(item, "title"), ingredients, steps, others)


def read_recipe1m(path: str, encoding: str = DEFAULT_ENCODING) -> Iterator[Line]:
    """The file is one array, so a recipe's place in it stands for its line."""
    prefix, number = file_prefix(path), 0
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, encoding)
        events = ijson.parse(SimpleNamespace(read=lambda size: text.read(size).encode()))
        try:
            if (first := next(events))[1] != "start_array":
                raise SctgError(f"{prefix}not one JSON array of recipes, as layer1.json is")
            for number, item in enumerate(ijson.items(chain([first], events), "item"), 1):
                yield entry(path, number, encode_record(item), partial(_recipe1m, item))
        except (ijson.JSONError, UnicodeError) as error:
            raise SctgError(f"{prefix}not valid JSON after recipe {number}: {str(error).splitlines()[0]}") from None
