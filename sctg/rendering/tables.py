"""Score lines as tables for people."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tabulate import tabulate

from sctg.core.errors import RecordError
from sctg.core.records import JsonObject
from sctg.core.sequences import grouped
from sctg.rendering import markdown
from sctg.rendering.view import printable

SIGNIFICANT = 0.05
_WIDE_SCALES = ("bleu", "rouge", "perplexity", "length")


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def is_score_line(record: Mapping[str, object]) -> bool:
    return record.keys() >= {"metric", "value", "signature"} and not record.keys() & {"text", "units", "generated"}


def checked_score_line(line: JsonObject) -> JsonObject:
    tests = line.get("against", {})
    if isinstance(tests, dict) and all(isinstance(test, dict) for test in tests.values()):
        numbers = [*map(line.get, ("value", "low", "high", "spread", "p")), *(test.get("p") for test in tests.values())]
        names = [line["metric"], line["signature"], line.get("system", ""), line.get("baseline", "")]
        if all(isinstance(one, int | float | None) for one in numbers) and all(isinstance(one, str) for one in names):
            return line
    raise RecordError("not a score as sctg-score writes them")


def _cell(line: JsonObject | None) -> str:
    if line is None or line["value"] is None:
        return "" if line is None else "n/a"
    digits = 1 if line["metric"] in _WIDE_SCALES else 3
    value, low, high, spread = (f"{line.get(key) or 0:.{digits}f}" for key in ("value", "low", "high", "spread"))
    differs = any(test.get("p") is not None and test["p"] < SIGNIFICANT for test in line.get("against", {}).values())
    return f"{value}{f' ±{spread}' if 'spread' in line else ''}{'*' * differs} ({low} to {high})"


def score_tables(lines: Sequence[JsonObject]) -> list[Table]:
    own, compared = ([line for line in lines if ("baseline" in line) == flag] for flag in (False, True))
    tables = _tables_by_system(own) if own else []
    for (system, baseline), some in grouped(((one.get("system"), one["baseline"]), one) for one in compared).items():
        rows = [[line["metric"], _cell(line), "" if line.get("p") is None else f"{line['p']:.3f}"] for line in some]
        tables.append(Table([f"{system} against {baseline}", "value", "p"], rows))
    return tables


def _tables_by_system(lines: Sequence[JsonObject]) -> list[Table]:
    """A row for each system, as in the paper. The breakdowns are too many for columns, so they follow as rows."""
    cells = {(line.get("system", ""), line["metric"]): line for line in lines}
    systems, metrics = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
    if systems == [""]:
        rows = [[name, _cell(cells["", name]), str(cells["", name].get("documents", ""))] for name in metrics]
        return [Table(["metric", "value", "documents"], rows)]
    main = [name for name in metrics if "/" not in name]
    by_system = [[system, *(_cell(cells.get((system, name))) for name in main)] for system in systems]
    by_part = [[name, *(_cell(cells.get((system, name))) for system in systems)] for name in metrics if "/" in name]
    tables = Table(["system", *main], by_system if main else []), Table(["metric", *systems], by_part)
    return [table for table in tables if table.rows]


def score_notes(lines: Sequence[JsonObject]) -> list[str]:
    notes = ["In brackets is the 95% interval over documents."]
    if any("spread" in line for line in lines):
        notes.append("± is the standard deviation over seeds.")
    if baselines := dict.fromkeys(name for line in lines for name in line.get("against", {})):
        notes.append(f"A star marks a difference from {' or '.join(baselines)} (paired test, p < {SIGNIFICANT}).")
    if any("baseline" in line for line in lines):
        notes.append("p is from a permutation test over documents. The halves are those of the corpus named second.")
    signed = grouped(dict.fromkeys((line["signature"], line["metric"].partition("/")[0]) for line in lines))
    return [*notes, *(f"{', '.join(names)}: {signature}" for signature, names in signed.items())]


def format_scores(lines: Sequence[JsonObject], style: str = "table") -> str:
    """`style` is table, markdown or latex. LaTeX needs the booktabs package."""

    def safe(text: str) -> str:
        if style == "latex":
            # After a row's end, LaTeX would take an opening bracket or star for an option.
            return re.sub(r"^[\[*]", r"'\g<0>", printable(text))
        return markdown.escape(printable(text)) if style == "markdown" else printable(text)

    layout = {"table": "simple", "markdown": "pipe", "latex": "latex_booktabs"}[style]
    cells = ([list(map(safe, row)) for row in (header, *rows)] for header, rows in score_tables(lines))
    parts = [tabulate(rows, header, layout, disable_numparse=True) for header, *rows in cells]
    mark = {"table": "", "markdown": "- ", "latex": "% "}[style]
    return "\n\n".join([*parts, "\n".join(mark + safe(note) for note in score_notes(lines))]) + "\n"
