"""The rows of a spreadsheet, as people save it: any common separator, a title above the header, empty rows."""

import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from sctg.core.errors import RecordError, SctgError
from sctg.core.lines import MAX_LINE_BYTES, TOO_LONG, Line, file_prefix, open_bytes
from sctg.core.records import JsonObject
from sctg.corpora.entries import entry, wrong_encoding
from sctg.corpora.header import NAME_THE_LINE, column_name, find_header
from sctg.corpora.rows import JOINED_ROWS, filled, split_rows

Row = dict[str, str]
MakeRecord = Callable[[Row], JsonObject]

_UNDECODED = re.compile("[\0\udc80-\udcff]")


class Flags(NamedTuple):
    header_line: int | None = None
    trust_quotes: bool = False


def is_unnamed(column: str) -> bool:
    return bool(re.fullmatch(r"column \d+", column))


def columns_of(header: list[str]) -> list[str]:
    names = [column_name(cell) or f"column {number}" for number, cell in enumerate(header, 1)]
    name, count = Counter(map(str.lower, names)).most_common(1)[0]
    if count > 1:
        raise SctgError(f'{count} columns are named "{name}"; rename all but one')
    return names


def _text_lines(path: str, encoding: str) -> Iterator[str]:
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_BYTES + 1), ""), 1):
            if len(line) > MAX_LINE_BYTES:
                raise SctgError(f"line {number}: {TOO_LONG}")
            if number == 1 and line.startswith(("PK\3\4", "\udcd0\udccf")):
                raise SctgError("this is a workbook or an archive; save the sheet as CSV, or give --from xlsx")
            if number == 1 and "\0" in line:
                raise UnicodeError
            yield line.removeprefix("\ufeff")


def read_table(
    path: str,
    encoding: str,
    expected: Collection[str],
    prepare: Callable[[list[str]], MakeRecord],
    flags: Flags | None = None,
) -> Iterator[Line]:
    """`expected` are lower-case names by which the header may be known. `prepare` is given the columns.

    `flags` is None for a command that has no --header-line and --trust-quotes, so that no message suggests them.
    """
    header_line, trust_quotes = flags or Flags()
    remedy = NAME_THE_LINE if flags else "put the header on the first line"

    def record_of(cells: list[str]) -> JsonObject:
        if _UNDECODED.search("".join(cells)):
            raise RecordError(wrong_encoding(encoding))
        if filled(cells[len(columns) :]):
            raise RecordError(f"it has more cells than the header's {len(columns)}; quote a cell with {separator!r}")
        return make(dict.fromkeys(columns, "") | dict(zip(columns, map(str.strip, cells), strict=False)))

    try:
        if not (found := find_header(_text_lines(path, encoding), expected, remedy, header_line)):
            return
        header, separator, below = found
        if _UNDECODED.search(header.raw):
            raise UnicodeError
        columns = columns_of(header.cells)
        make = prepare(columns)
        for row in split_rows(below, separator, header.end, len(columns), trust_quotes):
            raw = row.raw.encode("utf-8", "surrogateescape").removesuffix(b"\n")
            if row.fault:
                advice = "; if it should, give --trust-quotes" if flags and row.fault == JOINED_ROWS else ""
                yield Line(path, row.line, raw, opens_file=False, fault=row.fault + advice)
            elif row.cells != header.cells:
                yield entry(path, row.line, raw, partial(record_of, row.cells))
    except (UnicodeError, SctgError) as error:
        cause = wrong_encoding(encoding) if isinstance(error, UnicodeError) else error
        raise SctgError(file_prefix(path) + str(cause).removeprefix(file_prefix(path))) from None
