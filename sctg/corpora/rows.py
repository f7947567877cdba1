"""Split lines into rows of cells. A stray quotation mark makes only its own line bad."""

import importlib.util
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sctg.core.lines import MAX_LINE_BYTES

ONE_COLUMN = "\x1f"
JOINED_ROWS = "a quotation mark makes one cell of this row and the next"

# The limit on a cell's size belongs to the module, so a copy of our own leaves the caller's limit alone.
_SPEC: Any = importlib.util.find_spec("_csv")
_csv: Any = importlib.util.module_from_spec(_SPEC)
_SPEC.loader.exec_module(_csv)
_csv.field_size_limit(MAX_LINE_BYTES)


class Cells(NamedTuple):
    """A row that starts on `line`. The next may start on `end`."""

    line: int
    end: int
    raw: str
    cells: list[str]
    fault: str


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _is_row(line: str, separator: str, width: int) -> bool:
    """Whether the line looks like a full row, and not like prose, in which a space follows each comma."""
    cells = line.split(separator)
    return len(cells) == width > 1 and filled(cells) >= min(width, 3) and f"{separator} " not in line


def split_rows(
    lines: Iterable[str], separator: str, number: int = 1, width: int = 0, trust_quotes: bool = False
) -> Iterator[Cells]:
    """Yield the rows that are not empty. `number` is that of the first line, and `width` is the header's."""
    source, again, taken, broken = iter(lines), deque[str](), list[str](), 0

    def take() -> str:
        taken.append(again.popleft() if again else next(source))
        return taken[-1]

    while True:
        taken.clear()
        fault = ""
        try:
            cells = next(_csv.reader(iter(take, None), delimiter=separator, skipinitialspace=True, strict=True))
        except StopIteration:
            return
        except _csv.Error:
            fault = "a cell opens with a quotation mark, and does not end with one"
        else:
            # An inch or a ditto mark further on closes a stray quotation mark, and the rows between become one cell.
            joined = len(taken) > 1 or (separator == "\t" and len(cells) < width)
            if joined and not trust_quotes and all(_is_row(line, separator, width) for line in taken):
                fault = JOINED_ROWS
        if fault:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].split(separator)
            # Tab-separated files are often written with no quoting at all, and then the mark is text.
            if separator == ONE_COLUMN or (separator == "\t" and len(cells) >= width):
                fault = ""
            broken = number if fault or again else 0
        elif broken and filled(cells):
            if len(cells) < width:
                fault = f"it has too few cells, and may be part of the cell that opens on line {broken}"
            else:
                broken = 0
        if filled(cells):
            yield Cells(number, number + len(taken), "".join(taken), cells, fault)
        number += len(taken)
