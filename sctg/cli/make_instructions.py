"""sctg-make-instructions"""

import click

from sctg.cli import options
from sctg.cli.base import Job
from sctg.instructions.document import ALL_MODES, LAYOUTS
from sctg.instructions.pairs import make_pairs


@options.command(
    "make-instructions",
    example="""echo '{"title": "Mill shuts", "units": [{"text": "Orley mill shut.", "role": "main_event"}]}' |
  sctg-make-instructions --mode full --definitions""",
)
@click.option(
    "--mode",
    type=click.Choice(ALL_MODES),
    default="past",
    help="The roles that a prompt shows: the current one, the earlier ones too, the whole plan, or none.",
)
@click.option(
    "--layout",
    type=click.Choice(LAYOUTS),
    default="paper",
    help="The paper's instruction for each unit, or each unit behind its role's tag.",
)
@options.definitions
@options.unit("What the prompts call a unit.")
@options.schema
@options.filters_records
def command(job: Job, mode: str, layout: str, definitions: bool, unit: str, schema_name: str | None) -> None:
    """Turn labelled records into training pairs.

    Writes {id, prompt, completion, schema, mode, layout}: one pair a unit, or in the inline layout one a
    document (one a unit for local). Units labelled "none" are left out.
    """
    options.refuse_inline_definitions(layout, definitions)
    schema = options.schema_for_run(options.given_schema(schema_name), job.records.first_good())
    job.write_groups(
        job.records.map(lambda record: make_pairs(record, schema, mode, layout, definitions, unit, job.fields))
    )
