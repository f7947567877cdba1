"""A user's own spreadsheet, a record for each row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sctg.core.errors import RecordError, SctgError
from sctg.core.lines import Line
from sctg.core.records import DEFAULT_FIELDS, Fields, JsonObject
from sctg.corpora.entries import DEFAULT_ENCODING
from sctg.corpora.header import column_name
from sctg.corpora.table import Flags, MakeRecord, Row, is_unnamed, read_table
from sctg.english.cells import TOTALS_ROW

# The keys that are lists in a record, and what separates their items in a cell.
_LISTS = {"ingredients": r"\n", "plan": r"[,;\s]"}
_OWN_KEYS = ("id", "title", "text", "schema", *_LISTS)
_WRITTEN_BY_STAGES = ("units", "facts", "orders", "generated")
# Matched with a row's filled cells, between tabs.
_NO_RECORD = re.compile(rf"{TOTALS_ROW}|(?:[(\[]?(?:[$€£¥%]|[cmk]m|kg|```)[)\]]?(?:\t|$))+")


@dataclass(frozen=True)
class Spreadsheet:
    """`fields` names the columns of the title and the text. `keep` and `drop` choose among the other columns."""

    encoding: str = DEFAULT_ENCODING
    fields: Fields = DEFAULT_FIELDS
    facts: bool = False
    keep: Sequence[str] = ()
    drop: Sequence[str] = ()
    header_line: int | None = None
    trust_quotes: bool = False

    def read(self, path: str) -> Iterator[Line]:
        named = [self.fields.title_key or "headline", self.fields.text_key, *self.keep, *self.drop]
        expected = {*_OWN_KEYS, *(column_name(one).lower() for one in named)}
        return read_table(path, self.encoding, expected, self._prepare, Flags(self.header_line, self.trust_quotes))

    def _prepare(self, columns: list[str]) -> MakeRecord:
        by_name = {name.lower(): name for name in columns}

        def find(name: str) -> str:
            if column_name(name).lower() not in by_name:
                raise SctgError(f'no column "{name}"; the header has: {", ".join(columns)}')
            return by_name[column_name(name).lower()]

        own = {key: by_name[key] for key in _OWN_KEYS if key in by_name}
        if self.fields.title_key or ("title" not in own and "headline" in by_name):
            own["title"] = find(self.fields.title_key or "headline")
        if self.fields.text_key != "text":
            own["text"] = find(self.fields.text_key)
        written = [own[key] for key in ("title", "text") if key in own]
        if not self.facts and not written:
            raise SctgError(
                f'no column "title" or "text" among: {", ".join(columns)}; '
                "name them with --title-field and --text-field, name the header with --header-line, or give --facts"
            )
        dropped = set(map(find, self.drop))
        others = [*dict.fromkeys(map(find, self.keep))] or [name for name in columns if name not in own.values()]
        others = [name for name in others if name not in dropped]

        def make(row: Row) -> JsonObject:
            if written and not any(row[name] for name in written):
                raise RecordError("it has no title or text, like a row of totals or notes; --on-error skip passes it")
            if _NO_RECORD.fullmatch("\t".join(filter(None, row.values()))):
                raise RecordError("it holds only totals, units or marks; --on-error skip passes it")
            record: JsonObject = {key: row[own[key]] for key in _OWN_KEYS if key in own}
            for key in record.keys() & _LISTS.keys():
                record[key] = [item.strip() for item in re.split(_LISTS[key], record[key]) if item.strip()]
            record = {key: value for key, value in record.items() if value or key in ("title", "text")}
            if self.facts:
                return {**record, "facts": [{"type": name, "value": row[name]} for name in others if row[name]]}
            shown = (name for name in others if name not in own.values() and (row[name] or not is_unnamed(name)))
            return record | {_free_key(name): row[name] for name in shown}

        return make


def _free_key(column: str) -> str:
    """A column must not take the place of a key that means something else."""
    return f"column {column}" if column in (*_OWN_KEYS, *_WRITTEN_BY_STAGES) else column
