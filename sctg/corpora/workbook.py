"""A sheet of an .xlsx workbook, with each cell as it shows."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from openpyxl import load_workbook
from openpyxl.utils.datetime import MAC_EPOCH, to_excel
from openpyxl.utils.escape import unescape
from xlfmt import format_value

from sctg.core.errors import RecordError, SctgError
from sctg.core.facts import as_text
from sctg.core.lines import Line, file_prefix
from sctg.core.records import JsonObject
from sctg.corpora.entries import entry, open_seekable
from sctg.corpora.header import LINES_SEARCHED, header_among
from sctg.corpora.rows import Cells, filled
from sctg.corpora.spreadsheet import Spreadsheet
from sctg.corpora.table import columns_of

# These two built-in formats follow the computer that opens the file, so they get the form that all read alike.
_SHORT_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}
_BARE_DOT = re.compile(r'("[^"]*"|\\.|\[[^]]*])|\.(?!0)')
# A cell with no usable value is marked, by a character that XML forbids, and matters only if a record takes it.
_UNUSABLE = re.compile("\uffff(\\w+)([^\uffff]*)\uffff")


def _shown(cell: Any, is_formula: bool, epoch: Any) -> str:
    value = cell.value
    # A formula whose result is empty text has the type "str".
    if (value is None and is_formula and cell.data_type != "str") or (cell.data_type == "e" and value != "#N/A"):
        return f"\uffff{cell.coordinate}{value or ''}\uffff"
    if value is None:
        return ""
    form = _SHORT_DATES.get(cell.number_format, cell.number_format)
    if isinstance(value, str):
        return str(format_value(unescape(value), form) if "@" in form else unescape(value)).strip()
    if cell.data_type == "d":
        if (serial := to_excel(value, epoch)) < 0:
            return str(value).removesuffix(" 00:00:00")
        # xlfmt would lose the dots of dd.mm.yyyy.
        value, form = serial, _BARE_DOT.sub(lambda found: found[1] or r"\.", form)
    elif form.title() in ("General", "@") and 1e11 <= abs(value) < 1e21:
        return f"{value:.0f}" if value % 1 == 0 else str(value)  # A barcode is of no use as 5.01235E+12.
    return str(format_value(value, form, epoch == MAC_EPOCH)).strip()


def _pick(sheets: list[Any], name: str | int | None) -> Any:
    if name is None:
        return next((sheet for sheet in sheets if sheet.sheet_state == "visible"), sheets[0])
    known = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    known |= {sheet.title.strip().casefold(): sheet for sheet in sheets if isinstance(name, str)}
    if (key := str(name).strip().casefold()) not in known:
        raise SctgError(f'no sheet "{name}"; the workbook has: {", ".join(sheet.title for sheet in sheets)}')
    return known[key]


def _rows(stream: IO[bytes], name: str | int | None) -> Iterator[Cells]:
    """openpyxl gives either the stored values or the formulas, so the sheet is read twice, in step."""
    try:
        books = [load_workbook(stream, read_only=True, data_only=only, keep_links=False) for only in (True, False)]
        values, formulas = (_pick(book.worksheets, name) for book in books)
        for sheet in (values, formulas):
            sheet.reset_dimensions()  # Some programs store a size that is too small.
        for number, pair in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
            cells = [_shown(cell, twin.data_type == "f", books[0].epoch) for cell, twin in zip(*pair, strict=True)]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Cells(number, number + 1, _UNUSABLE.sub(r"\2", "\t".join(cells)), cells, "")
    except SctgError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise SctgError(f"cannot be read as a workbook ({error}); save it as .xlsx, with no password") from None


def _usable(made: Any) -> Any:
    if found := _UNUSABLE.search(as_text(made)):
        unstored = "has a formula with no stored value; open the workbook in a spreadsheet program and save it"
        raise RecordError(f"cell {found[1].upper()} {f'shows the error {found[2]}' if found[2] else unstored}")
    return made


def read_workbook(path: str, table: Spreadsheet, sheet: str | int | None = None) -> Iterator[Line]:
    """A row's number stands for its line."""

    def record_of(cells: list[str]) -> JsonObject:
        if filled(cells[len(columns) :]):
            raise RecordError(f"it has a cell beyond the header's {len(columns)} columns; give that column a name")
        record: JsonObject = _usable(make(dict.fromkeys(columns, "") | dict(zip(columns, cells, strict=False))))
        return record

    def padded(row: Cells) -> Cells:
        return row._replace(cells=row.cells + [""] * (width - len(row.cells)))

    with open_seekable(path) as stream:
        try:
            rows = _rows(stream, sheet)
            if not (head := list(islice(rows, (table.header_line or 0) + LINES_SEARCHED))):
                raise SctgError("the sheet is empty; name another with --sheet")
            width = max(len(row.cells) for row in head)
            header = header_among([*map(padded, head)], table.expected, table.header_line)
            columns = columns_of(_usable(header.cells))
            make = table.prepare(columns)
            for row in map(padded, chain(head, rows)):
                if row.line > header.line and row.cells != header.cells:
                    yield entry(path, row.line, row.raw.encode("utf-8", "replace"), partial(record_of, row.cells))
        except SctgError as error:
            raise SctgError(f"{file_prefix(path)}{error}") from None
