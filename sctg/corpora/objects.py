"""A record for each nested object, as JSON and Parquet hold them."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import jmespath
from jmespath import exceptions, functions

from sctg.core.errors import RecordError, UsageError
from sctg.core.facts import as_text
from sctg.core.lines import file_prefix
from sctg.core.messages import warn
from sctg.core.records import JsonObject, wrong_type
from sctg.corpora.header import column_name
from sctg.corpora.spreadsheet import LISTS, OWN_KEYS, Spreadsheet, free_key, split_cell

# A value's place as a JMESPath, the type of its fact, and the value.
Leaf = tuple[str, str, Any]


class _Functions(functions.Functions):
    @functions.signature({"types": []})
    def _func_to_string(self, value: object) -> str:
        """The library's own would turn 12.50 into 12.5."""
        return value if isinstance(value, str) else as_text(value)


_OPTIONS = jmespath.Options(custom_functions=_Functions())


def _is_empty(value: object) -> bool:
    return value in (None, [], {}) or (isinstance(value, str) and not value.strip())


def _leaves(value: Any, path: str = "", kind: str = "") -> Iterator[Leaf]:
    """A list of plain values is one fact. Other items are numbered from the second, so the first's types never vary."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}.{key}", f"{kind} {column_name(key)}".strip())
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        for at, item in enumerate(value):
            yield from _leaves(item, f"{path}[{at}]", f"{kind} {at + 1}" if at or isinstance(item, list) else kind)
    else:
        value = [item for item in value if not _is_empty(item)] if isinstance(value, list) else value
        if not _is_empty(value):
            yield path, kind, value.strip() if isinstance(value, str) else value


def _is_within(path: str, sources: Collection[str]) -> bool:
    return any(f"{path.lower()}.".startswith((f".{source}.", f".{source}[")) for source in sources)


class Objects:
    """Applies a table's options to objects, which need not all have the same keys."""

    def __init__(self, table: Spreadsheet) -> None:
        self.table, self._found = table, set[str]()
        for name, source in table.picked:
            try:
                with suppress(exceptions.JMESPathTypeError):
                    jmespath.search(source, {})
            except (ValueError, TypeError) as error:
                cause = str(error).splitlines()[0].rstrip(":")
                raise UsageError(
                    f"--fact {name}={source} is not JMESPath ({cause}); put a key with spaces or marks in double quotes"
                ) from None

    def make(self, item: JsonObject) -> JsonObject:
        table, keys = self.table, {column_name(key).lower(): key for key in item} | {key: key for key in item}
        own = {"title": keys["headline"]} if "headline" in keys else {}
        own |= {key: keys[key] for key in OWN_KEYS if key in keys}
        own |= {key: keys.get(name) or keys.get(name.lower(), name) for key, name in table.named.items()}
        record = {key: self._own(key, own[key], item) for key in OWN_KEYS if key in own}
        record = {key: value for key, value in record.items() if key in ("title", "text") or not _is_empty(value)}
        wanted = self._select(item, table.drop, keep=False)
        rest = {key: value for key, value in wanted.items() if key not in own.values()}
        has_facts = table.facts or table.picked
        names = [*table.carry] if table.facts else [*table.keep, *table.carry]
        carried = self._select(wanted, names) | ({} if has_facts or table.keep else rest)
        for key, value in carried.items():
            # Without facts to make, the objects may be records already, whose facts and units stay what they are.
            if own.get(key.lower()) != key:
                record[free_key(key) if has_facts or key in own else key] = value
        if has_facts:
            parts = [self._select(wanted, [name]) for name in table.keep] or [rest]
            record["facts"] = self._facts(item, parts if table.facts else [])
        if not any(record.get(key) for key in ("title", "text", "facts", "units")):
            remedy = "" if has_facts else "; name them with --title-field and --text-field, or give --facts"
            raise RecordError(f"it has no {'title, text or facts' if has_facts else 'title or text'}{remedy}")
        return record

    def finish(self, path: str) -> None:
        """Only the end of a file shows that a name fits no object, as a misspelt one does."""
        names = [*self.table.keep, *self.table.drop, *self.table.carry, *(source for _, source in self.table.picked)]
        for name in dict.fromkeys(name for name in names if name.lower() not in self._found):
            warn(f'{file_prefix(path)}no object has "{name}"')

    def _facts(self, item: JsonObject, parts: list[JsonObject]) -> list[JsonObject]:
        table = self.table
        leaves = [leaf for name, source in table.picked for leaf in _leaves(self._search(source, item), "", name)]
        # What is picked, or is the title, is not told a second time.
        sources = [*(source for _, source in table.picked), *([] if table.keep else table.named.values())]
        taken = [source.replace('"', "").lower() for source in sources]
        flat = {leaf[0]: leaf for part in parts for leaf in _leaves(self._select(part, table.carry, keep=False))}
        leaves += [leaf for path, leaf in flat.items() if not _is_within(path, taken)]
        return [{"type": kind, "value": value} for _, kind, value in leaves]

    def _own(self, key: str, source: str, item: JsonObject) -> Any:
        value = item[source] if source in item else self._search(source, item)
        if value is None and source not in item:
            raise RecordError(f'no "{source}" for its {key}, among: {", ".join(item)[:300]}')
        if key in LISTS:
            return split_cell(key, value) if isinstance(value, str) else value
        if isinstance(value, dict | list):
            advice = f"; name a value within it with --{key}-field" * (key != "schema")
            raise RecordError(f"{wrong_type(source, value, 'one value')}{advice}")
        return value if key == "id" or isinstance(value, str) else "" if value is None else as_text(value)

    def _search(self, source: str, item: JsonObject) -> Any:
        try:
            value = jmespath.search(source, item, _OPTIONS)
        except exceptions.ParseError:
            return None
        except (ValueError, TypeError) as error:
            # A function that is given a missing value has nothing to tell.
            if getattr(error, "current_value", error) is None:
                return None
            raise RecordError(f"{source}: {str(error)[:300]}") from None
        self._found.update([] if _is_empty(value) else [source.lower()])
        return value

    def _select(self, value: Any, names: Collection[str], keep: bool = True, above: str = "") -> Any:
        """Keep only the named keys, or all but those. A name such as "makers.born" reaches through lists."""
        if isinstance(value, list):
            return [self._select(item, names, keep, above) for item in value]
        if not isinstance(value, dict) or not names:
            return value if not keep else {} if isinstance(value, dict) else None
        paths, chosen = {re.sub(r"\[\*?]", "", name.lower()): name.lower() for name in names}, {}
        for key, inner in value.items():
            path = above + column_name(key).lower()
            if path in paths:
                self._found.add(paths[path])
            if path not in paths and any(name.startswith(f"{path}.") for name in paths):
                chosen[key] = self._select(inner, names, keep, f"{path}.")
            elif (path in paths) == keep:
                chosen[key] = inner
        return chosen
