"""Which row of a spreadsheet is its header, and what separates the cells."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, islice

from sctg.core.errors import SctgError
from sctg.core.text import one_line
from sctg.corpora.rows import ONE_COLUMN, Cells, filled, split_rows

_SEPARATORS = "\t;,|" + ONE_COLUMN
NAME_THE_LINE = "name the header's line with --header-line"
LINES_SEARCHED = 30
_NUMBER = re.compile(r"\W*\d[\W\d]*|\d\d?[ -][A-Z][a-z]{2,8}(?:[ -]\d+)?")
_YEARS = re.compile(r"(?:19|20)\d\d(?:[-–/]\d+)?")


def column_name(cell: str) -> str:
    """In lower case, unless it is camelCase, whose capitals mark its words."""
    name = one_line(cell)
    return name if re.search("[a-z][A-Z]", name) else name.lower()


def _known(row: Cells, expected: Collection[str]) -> int:
    return len({column_name(cell).lower() for cell in row.cells}.intersection(expected))


def _has_number(cells: list[str], but_years: bool = False) -> bool:
    """A year may name a column."""
    return any(_NUMBER.fullmatch(cell) and not (but_years and _YEARS.fullmatch(cell)) for cell in map(str.strip, cells))


def _choose(rows: list[Cells], expected: Collection[str]) -> tuple[Cells, str]:
    """Return the header, and a message if it is in doubt. By default it is the first row that is over half full."""
    lengths = Counter(len(row.cells) for row in rows)
    width = max(lengths, key=lambda length: (length > 1 and lengths[length] > 1, length))
    fills = [filled(row.cells[:width]) for row in rows]
    start = next(at for at, row in enumerate(rows) if 2 * fills[at] > max(fills) or _known(row, expected) > 1)
    first, doubt = rows[start], ""
    if _has_number(first.cells, but_years=True) and not _known(first, expected):
        doubt = f"line {first.line} looks like values, not the names of columns; add a header, or {{remedy}}"
    unnamed = max(place for place, cell in enumerate(first.cells, 1) if cell.strip())
    for at, row in enumerate(rows[start + 1 :], start + 1):
        if _has_number(row.cells) or fills[at] < fills[start]:
            continue
        wider = fills[at] > max(fills[:at]) and filled(row.cells[unnamed:width]) > 0
        names, is_next = min(2, _known(row, expected) - _known(first, expected)), at == start + 1
        set_apart = row.line > rows[at - 1].end and (is_next or wider or names > 1)
        under_a_date = is_next and _has_number(first.cells, but_years=True)
        heads_numbers = wider and any(_has_number(below.cells[unnamed:]) for below in rows[at + 1 :])
        signs = names + wider + set_apart * (1 + (width == 1)) + under_a_date + 2 * heads_numbers
        if signs > 2:
            return row, ""
        if signs > 1 or (signs > 0 and wider):
            doubt = f"the header may be line {first.line} or line {row.line}; {{remedy}}"
    return first, doubt


def header_among(rows: list[Cells], expected: Collection[str], line: int | None = None) -> Cells:
    """For the first rows of a sheet, whose cells are apart already. `line` is the header's."""
    if line:
        if not (named := [row for row in rows if row.line == line]):
            raise SctgError(f"there is no header on line {line}")
        return named[0]
    for count in range(1, len(rows) + 1):
        header, doubt = _choose(rows[:count], expected)
        if _known(header, expected) > 1 and not doubt:
            break
    if doubt:
        raise SctgError(doubt.format(remedy=NAME_THE_LINE))
    return header


def _guess(
    head: list[str], separator: str, expected: Collection[str], line: int | None
) -> tuple[tuple[int, ...], Cells, str, str]:
    """Return a score for the separator, the header that it gives, a message if that is in doubt, and the separator."""
    rows: list[Cells] = []
    for row in split_rows(head[(line or 1) - 1 :], separator, line or 1):
        # The head may end inside a long cell, whose lines are no rows.
        if row.fault and any(filled(above.cells) > 1 for above in rows):
            break
        rows.append(row)
    if not rows:
        return (-1,), Cells(1, 1, "", [], ""), "", separator
    header, doubt = (rows[0], "") if line else _choose(rows, expected)
    width, known = len(header.cells), _known(header, expected)
    fits = sum(-1 if len(row.cells) < 2 else len(row.cells) <= width for row in rows if row.line >= header.line)
    fits = max(fits, 0) if header is rows[0] else fits
    merit = (known * (header is rows[0]), 0 if separator == ONE_COLUMN else fits, known, width)
    if width < 2 and separator != ONE_COLUMN:
        merit = (-1, 0, 0, 0)
    return merit, header, f"line {header.line}: {header.fault}" if header.fault else doubt, separator


def find_header(
    lines: Iterator[str], expected: Collection[str], remedy: str, line: int | None = None
) -> tuple[Cells, str, Iterator[str]] | None:
    """Return the header, the separator and the lines below, or None for an empty file. `line` is the header's."""
    head, header = list(islice(lines, (line or 1) - 1)), None
    for text in lines:
        if len(head) + 1 == line and not text.strip():
            break
        head.append(text)
        guesses = (_guess(head, separator, expected, line) for separator in _SEPARATORS)
        _, header, doubt, separator = max(guesses, key=lambda guess: guess[0])
        # A plain header is taken at once, so that rows from a pipe need not wait.
        is_plain = _known(header, expected) > 1 and not doubt
        if is_plain or (header.cells and len(head) >= (line or 0) + LINES_SEARCHED):
            break
    if header is None or not header.cells:
        if line:
            raise SctgError(f"there is no header on line {line}")
        return None
    if doubt:
        raise SctgError(doubt.format(remedy=remedy))
    return header, separator, chain(head[header.end - 1 :], lines)
