"""sctg-render"""

import os
import shutil

import click

from sctg.cli import options
from sctg.cli.base import Job
from sctg.core.errors import SchemaError
from sctg.facts.sheet import with_preface, write_set
from sctg.rendering.text import TextRenderer


@options.command(
    "render",
    example="""echo '{"title": "Mill shuts", "units": [{"text": "Orley mill shut.", "role": "main_event"}]}' |
  sctg-render""",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "facts"]),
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
@options.schema
@options.filters_records
def command(
    job: Job, output_format: str, roles: bool, source: bool, color: str, width: int | None, schema_name: str | None
) -> None:
    """Show records as text for people.

    Shows the generated text if there is one, marked as machine-written, and else the record's own.
    """
    if output_format == "facts":
        job.write(with_preface(job.records.map(lambda record: write_set(record, job.fields))))
        return
    given, terminal = options.given_schema(schema_name), job.output.is_terminal()
    try:
        schema = options.schema_for_run(given, job.records.first_good())
    except SchemaError:
        schema = None  # Role ids stand in for the labels of a schema that was not given.
    colour = color == "always" or (color == "auto" and terminal and not os.environ.get("NO_COLOR"))
    if width is None:
        width = shutil.get_terminal_size().columns if terminal else 0
    renderer = TextRenderer(schema, colour, roles, width)
    job.write(job.records.map(lambda record: renderer.render(record, source, job.fields)))
