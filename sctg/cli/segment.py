"""sctg-segment"""

import click

from sctg.cli import options
from sctg.cli.base import Job


@options.command("segment", example="""echo '{"text": "Dr. Vey resigned. She gave no reason."}' | sctg-segment""")
@options.unit("What to split into.")
@click.option(
    "--lines/--no-lines",
    default=None,
    show_default='on for a record with "ingredients"',
    help="End a unit at every line break too.",
)
@click.option("--overwrite", is_flag=True, help='Replace "units" even if they have roles or notes.')
@options.filters_records
def command(job: Job, unit: str, lines: bool | None, overwrite: bool) -> None:
    """Split each record's text into sentences or paragraphs.

    Adds "units", each with its text, its paragraph's number, and its start and end in characters.
    A blank line ends a paragraph. No character but white space is lost.
    """
    from sctg.segmentation.units import segment

    job.write(job.records.map(lambda record: segment(record, unit, lines, job.fields, overwrite)))
