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
LISTS = {"ingredients": r"\n", "plan": r"[,;\s]"}
OWN_KEYS = ("id", "title", "text", "schema", *LISTS)
_WRITTEN_BY_STAGES = ("units", "facts", "orders", "generated")
# Matched with a row's filled cells, between tabs.
_NO_RECORD = re.compile(rf"{TOTALS_ROW}|(?:[(\[]?(?:[$€£¥%]|[cmk]m|kg|```)[)\]]?(?:\t|$))+")


@dataclass(frozen=True)
class Spreadsheet:
    """`fields` and `id_field` name the columns of the title, the text and the id.

    `keep` and `drop` choose among the other columns, and those in `carry` stay keys beside the facts.
    `picked` has a name and a source for each fact that was asked for singly.
    """

    encoding: str = DEFAULT_ENCODING
    fields: Fields = DEFAULT_FIELDS
    facts: bool = False
    keep: Sequence[str] = ()
    drop: Sequence[str] = ()
    header_line: int | None = None
    trust_quotes: bool = False
    id_field: str | None = None
    carry: Sequence[str] = ()
    picked: Sequence[tuple[str, str]] = ()

    @property
    def named(self) -> dict[str, str]:
        """The keys of a record for which the user named a column."""
        text = None if self.fields.text_key == "text" else self.fields.text_key
        return {
            key: name for key, name in (("id", self.id_field), ("title", self.fields.title_key), ("text", text)) if name
        }

    @property
    def expected(self) -> set[str]:
        """The names by which the header may be known."""
        named = [self.fields.title_key or "headline", *self.named.values(), *self.keep, *self.drop, *self.carry]
        return {*OWN_KEYS, *(column_name(one).lower() for one in [*named, *(column for _, column in self.picked)])}

    def read(self, path: str) -> Iterator[Line]:
        return read_table(path, self.encoding, self.expected, self.prepare, Flags(self.header_line, self.trust_quotes))

    def prepare(self, columns: list[str]) -> MakeRecord:
        by_name = {name.lower(): name for name in columns}

        def find(name: str) -> str:
            if column_name(name).lower() not in by_name:
                raise SctgError(f'no column "{name}"; the header has: {", ".join(columns)}')
            return by_name[column_name(name).lower()]

        own = {"title": by_name["headline"]} if "headline" in by_name else {}
        own |= {key: by_name[key] for key in OWN_KEYS if key in by_name}
        own |= {key: find(name) for key, name in self.named.items()}
        written = [own[key] for key in ("title", "text") if key in own]
        if not (self.facts or self.picked or written):
            raise SctgError(
                f'no column "title" or "text" among: {", ".join(columns)}; '
                "name them with --title-field and --text-field, name the header with --header-line, or give --facts"
            )
        dropped, carried = set(map(find, self.drop)), [*map(find, self.carry)]
        told = [(name, find(column.strip('"'))) for name, column in self.picked]
        rest = [name for name in columns if name not in own.values() and (self.facts or not self.picked)]
        others = [name for name in dict.fromkeys(map(find, self.keep)) or rest if name not in dropped]
        if self.facts:
            taken = {*carried, *(column for _, column in told)}
            told += [(name, name) for name in others if name not in taken]
        else:
            carried = [name for name in others if name not in own.values()] + carried
        carried = [name for name in carried if own.get(name) != name]

        def make(row: Row) -> JsonObject:
            if written and not any(row[name] for name in written):
                raise RecordError("it has no title or text, like a row of totals or notes; --on-error skip passes it")
            if _NO_RECORD.fullmatch("\t".join(filter(None, row.values()))):
                raise RecordError("it holds only totals, units or marks; --on-error skip passes it")
            record: JsonObject = {key: row[own[key]] for key in OWN_KEYS if key in own}
            record |= {key: split_cell(key, record[key]) for key in LISTS if key in record}
            record = {key: value for key, value in record.items() if value or key in ("title", "text")}
            record |= {free_key(name): row[name] for name in carried if row[name] or not is_unnamed(name)}
            if self.facts or self.picked:
                record["facts"] = [{"type": name, "value": row[column]} for name, column in told if row[column]]
            return record

        return make


def split_cell(key: str, cell: str) -> list[str]:
    return [item.strip() for item in re.split(LISTS[key], cell) if item.strip()]


def free_key(column: str) -> str:
    """A column must not take the place of a key that means something else."""
    return f"column {column}" if column in (*OWN_KEYS, *_WRITTEN_BY_STAGES) else column
