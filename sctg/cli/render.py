"""sctg-render"""

import os
import shutil
from functools import partial

import click

from sctg.cli import options
from sctg.cli.base import Job
from sctg.core.errors import SchemaError
from sctg.core.lines import STDIN
from sctg.core.records import Record
from sctg.core.schema import Schema
from sctg.facts.sheet import with_preface, write_set
from sctg.rendering.markdown import MarkdownRenderer
from sctg.rendering.text import TextRenderer
from sctg.rendering.view import Legend


@options.command(
    "render",
    example="""echo '{"title": "Mill shuts", "units": [{"text": "Orley mill shut.", "role": "main_event"}]}' |
  sctg-render""",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "markdown", "html", "facts"]),
    default="text",
    help="facts writes a fact a line, to reorder in an editor and give to sctg-train orderer.",
)
@click.option("--roles/--no-roles", default=True, help="Put each unit beside its role, or set the text as prose.")
@click.option("--source", is_flag=True, help="Show the record's own text even if it has a generated one.")
@click.option(
    "--color",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    help="Colour by role. auto does so on a terminal, unless NO_COLOR is set.",
)
@click.option(
    "--width",
    type=click.IntRange(min=0),
    metavar="N",
    show_default="the terminal's, else 0",
    help="Wrap at this column; 0 does not wrap.",
)
@click.option(
    "--plot", metavar="FILE", callback=options.figure_path, help="Draw heat maps of role by position: PNG, SVG or PDF."
)
@options.schema
@options.filters_records
def command(
    job: Job,
    output_format: str,
    roles: bool,
    source: bool,
    color: str,
    width: int | None,
    plot: str | None,
    schema_name: str | None,
) -> None:
    """Show records for people.

    Shows the generated text if there is one, marked as machine-written, and else the record's own. html shows
    both side by side, with heat maps and scores, in one page that loads nothing. Lines from sctg-score, given
    after the records, become a table.
    """
    if output_format == "facts":
        if plot:
            raise click.UsageError("--plot draws roles, and cannot go with --format facts")
        job.write(with_preface(job.records.map(lambda record: write_set(record, job.fields))))
        return
    from sctg.rendering.heat_maps import HeatMaps
    from sctg.rendering.tables import checked_score_line, format_scores, is_score_line

    if plot:
        job.reserve(plot)
    paths = job.files or [STDIN]
    streams = [job.read([path]) for path in paths]
    firsts = [stream.first_good() for stream in streams]
    with_records = [
        (path, first) for path, first in zip(paths, firsts, strict=True) if first and not is_score_line(first)
    ]
    given = options.given_schema(schema_name)
    try:
        schema = options.schema_for_run(given, with_records[0][1] if with_records else None)
    except SchemaError:
        schema = None  # Role ids stand in for the labels of a schema that was not given.
    heat_maps, scores = HeatMaps(Legend(schema)), list[Record]()
    page = summary = None
    if output_format == "html":
        from sctg.rendering.page import Page
        from sctg.scoring.summary import Summary

        page, summary = Page(heat_maps.legend, roles), Summary(schema)
        job.write([page.opening()])
    renderer = (
        MarkdownRenderer(schema, roles) if output_format == "markdown" else _text(job, schema, color, roles, width)
    )

    def show(record: Record, path: str) -> str:
        if is_score_line(record):
            scores.append(checked_score_line(record))
            return ""
        several = len(with_records) > 1
        system = path if several else ""
        shown = (
            page.article(record, system, source, job.fields) if page else renderer.render(record, source, job.fields)
        )
        if page or plot:
            # Systems share their sources, which must be counted once.
            heat_maps.add(
                record, system, not several or path == with_records[0][0] or "generated" not in record, job.fields
            )
        if summary:
            summary.add(record, system)
        return shown

    for path, stream in zip(paths, streams, strict=True):
        job.write(stream.map(partial(show, path=path)))
    if page and summary:
        job.write([page.closing(heat_maps, scores or summary.lines())])
    elif scores:
        job.write([format_scores(scores, "markdown" if output_format == "markdown" else "table")])
    if plot:
        heat_maps.save(plot)


def _text(job: Job, schema: Schema | None, color: str, roles: bool, width: int | None) -> TextRenderer:
    terminal = job.output.is_terminal()
    colour = color == "always" or (color == "auto" and terminal and not os.environ.get("NO_COLOR"))
    if width is None:
        width = shutil.get_terminal_size().columns if terminal else 0
    return TextRenderer(schema, colour, roles, width)
