import os
import shutil
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, Literal

from sctg.api.arguments import FilePath, Range, Records, public, refuse
from sctg.api.defaults import given_schema, schema_for_run
from sctg.api.job import FilterOptions, Job, check_figure_path
from sctg.core.errors import RecordError, SchemaError
from sctg.core.fact_sheet import with_preface, write_set
from sctg.core.records import JsonObject, Record


@public(FilterOptions)
def render(
    records: Records,
    *others: Records,
    format: Literal["text", "markdown", "html", "csv", "facts"] = "text",
    roles: bool = True,
    source: bool = False,
    notice: bool = True,
    color: Literal["auto", "always", "never"] = "auto",
    width: Annotated[int, Range(0)] | None = None,
    plot: FilePath | None = None,
    schema: FilePath | None = None,
    **shared: Any,
) -> Iterator[str]:
    """Yield text for people, piece by piece. `others` are the records of other systems, or score lines."""
    check_figure_path(plot)
    refuse(plot and format == "facts", "--plot draws roles, and cannot go with --format facts")
    job, given = Job(records, shared), given_schema(schema)
    streams = job.systems(others)
    if format == "facts":
        sets = (text for _, stream in streams for text in stream.map(partial(write_set, fields=job.fields)))
        return job.deliver(with_preface(sets))
    if plot:
        job.reserve(str(plot))
    terminal = bool(job.output and job.output.is_terminal())
    colour = color == "always" or (color == "auto" and terminal and not os.environ.get("NO_COLOR"))
    columns = width if width is not None else shutil.get_terminal_size().columns if terminal else 0

    def pieces() -> Iterator[str]:
        from sctg.rendering.heat_maps import HeatMaps
        from sctg.rendering.markdown import MarkdownRenderer
        from sctg.rendering.sheet import Sheet
        from sctg.rendering.tables import checked_score_line, format_scores, is_score_line
        from sctg.rendering.text import TextRenderer
        from sctg.rendering.view import Legend

        firsts = [(name, stream.first_good()) for name, stream in streams]
        systems = [(name, first) for name, first in firsts if first and not is_score_line(first)]
        try:
            labels = schema_for_run(given, systems[0][1] if systems else None)
        except SchemaError:
            labels = None  # Role ids stand in for the labels of a schema that was not given.
        heat_maps, scores = HeatMaps(Legend(labels)), list[JsonObject]()
        renderer = (
            MarkdownRenderer(labels, roles) if format == "markdown" else TextRenderer(labels, colour, roles, columns)
        )
        page = summary = None
        if format == "html":
            from sctg.rendering.page import Page
            from sctg.scoring.summary import Summary

            page, summary = Page(heat_maps.legend, roles, notice), Summary(labels)
            yield page.opening()
        sheet = Sheet([first for _, first in systems], job.fields, source, notice) if format == "csv" else None
        if sheet:
            yield sheet.header()

        def show(record: Record, name: str) -> str:
            if is_score_line(record):
                if sheet:
                    raise RecordError("--format csv has rows for records, and this is a score")
                scores.append(checked_score_line(dict(record)))
                return ""
            system = name if len(systems) > 1 else ""
            shown = (
                page.article(record, system, source, job.fields)
                if page
                else sheet.row(record, system)
                if sheet
                else renderer.render(record, source, job.fields, notice)
            )
            if page or plot:
                # Systems share their sources, which must be counted once.
                heat_maps.add(
                    record, system, not system or name == systems[0][0] or record.get("generated") is None, job.fields
                )
            if summary:
                summary.add(record, system)
            return shown

        for name, stream in streams:
            yield from stream.map(partial(show, name=name))
        if page and summary:
            yield page.closing(heat_maps, scores or summary.lines())
        elif scores:
            yield format_scores(scores, "markdown" if format == "markdown" else "table")
        if plot:
            heat_maps.save(str(plot))

    return job.deliver(pieces())
