"""The rows of a spreadsheet, as people save it: any common separator, a title above the header, empty rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import chain

from sctg.core.errors import RecordError, SctgError
from sctg.core.lines import MAX_LINE_BYTES, STDIN, TOO_LONG, Line
from sctg.core.records import Record
from sctg.core.text import one_line
from sctg.corpora.entries import entry, open_bytes, wrong_encoding

Row = dict[str, str]
MakeRecord = Callable[[Row], Record]

_SEPARATORS = "\t;,|"
_ONE_COLUMN = "\x1f"
_LINES_SEARCHED = 30
_UNDECODED = re.compile("[\0\udc80-\udcff]")


def column_name(cell: str) -> str:
    """In lower case, unless it is camelCase, whose capitals mark its words."""
    name = one_line(cell)
    return name if re.search("[a-z][A-Z]", name) else name.lower()


def is_unnamed(column: str) -> bool:
    return bool(re.fullmatch(r"column \d+", column))


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _reader(lines: Iterator[str], separator: str, strict: bool) -> Iterator[list[str]]:
    csv.field_size_limit(MAX_LINE_BYTES)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _guess(head: list[str], separator: str, expected: Collection[str]) -> tuple[tuple[int, int, int], int]:
    """Return how well a separator suits these lines, and which row is then the header."""
    rows = list(_reader(iter(head), separator, strict=False))
    known = [len({column_name(cell).lower() for cell in row}.intersection(expected)) for row in rows]
    filled = list(map(_filled, rows))
    header = max(range(len(rows)), key=lambda index: (known[index], 2 * filled[index] > max(filled)))
    width = len(rows[header])
    if separator != _ONE_COLUMN and width < 2:
        return (-1, 0, 0), header
    alike = sum(len(row) == width for row in rows[header:]) if width > 1 else 0
    return (known[header], alike, width), header


def _find_header(lines: Iterator[str], expected: Collection[str]) -> tuple[list[str], str, int]:
    """Return the lines that it took, the separator, and the number of rows above the header."""
    head: list[str] = []
    separator, above = _ONE_COLUMN, 0
    for line in lines:
        head.append(line)
        guesses = {mark: _guess(head, mark, expected) for mark in _SEPARATORS + _ONE_COLUMN}
        separator, ((known, *_), above) = max(guesses.items(), key=lambda guess: guess[1][0])
        if known > 1 or len(head) == _LINES_SEARCHED:
            break
    return head, separator, above


def _columns(header: list[str]) -> list[str]:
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
                raise SctgError("this is a workbook or an archive; save the sheet as CSV")
            yield line.removeprefix("\ufeff")


def read_table(
    path: str, encoding: str, expected: Collection[str], prepare: Callable[[list[str]], MakeRecord]
) -> Iterator[Line]:
    """`expected` are lower-case names by which the header may be known. `prepare` is given the columns."""
    try:
        yield from _entries(path, encoding, expected, prepare)
    except (UnicodeError, csv.Error, SctgError) as error:
        cause = wrong_encoding(encoding) if isinstance(error, UnicodeError) else error
        raise SctgError(f"{'' if path == STDIN else f'{path}: '}{cause}") from None


def _entries(
    path: str, encoding: str, expected: Collection[str], prepare: Callable[[list[str]], MakeRecord]
) -> Iterator[Line]:
    lines = _text_lines(path, encoding)
    head, separator, above = _find_header(lines, expected)
    if not "".join(head).strip():
        return
    taken: list[str] = []

    def recorded() -> Iterator[str]:
        for line in chain(head, lines):
            taken.append(line)
            yield line

    source = recorded()
    # What stands above the header need not be well-formed.
    *_, header = (row for _, row in zip(range(above + 1), _reader(source, separator, strict=False), strict=False))
    if _UNDECODED.search("".join(header)):
        raise UnicodeError
    columns = _columns(header)
    make, rows, number = prepare(columns), _reader(source, separator, strict=True), 1

    def record_of(cells: list[str]) -> Record:
        if _UNDECODED.search("".join(cells)):
            raise RecordError(wrong_encoding(encoding))
        if _filled(cells[len(columns) :]):
            raise RecordError(f"it has more cells than the header's {len(columns)}; quote a cell with {separator!r}")
        return make(
            {name: cell.strip() for name, cell in zip(columns, chain(cells, [""] * len(columns)), strict=False)}
        )

    while True:
        number += len(taken)
        taken.clear()
        cells, fault = [], ""
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            fault = f"a cell opens with a quotation mark, and does not end with one ({error})"
        raw = "".join(taken).encode("utf-8", "surrogateescape").removesuffix(b"\n")
        if fault:
            yield Line(path, number, raw, opens_file=False, fault=fault)
        elif _filled(cells) and cells != header:
            yield entry(path, number, raw, partial(record_of, cells))
