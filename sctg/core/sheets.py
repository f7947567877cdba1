"""Write CSV that a spreadsheet opens as text."""

import csv
import io
import re
from collections.abc import Iterable

from sctg.core.seeds import fingerprint
from sctg.core.text import one_line


def _as_text(text: str) -> str:
    """A spreadsheet would run a cell that opens like a formula."""
    cell = "\n\n".join(filter(None, map(one_line, re.split(r"\n\s*\n", text))))
    return f"'{cell}" if cell.startswith(tuple("=+-@＝＋－＠")) else cell


def row_code(*texts: str) -> str:
    """A hash by which a row is known when it comes back. Its "t" stops a spreadsheet from reading a number."""
    return f"t{fingerprint(*texts)[:12]}"


def sheet_row(cells: Iterable[str]) -> str:
    row = io.StringIO()
    csv.writer(row, quoting=csv.QUOTE_ALL).writerow(map(_as_text, cells))
    return row.getvalue()


def sheet_header(names: Iterable[str]) -> str:
    """Without the byte-order mark, Excel does not read UTF-8."""
    return "\ufeff" + sheet_row(names)
