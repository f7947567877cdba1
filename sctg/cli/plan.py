"""sctg-plan"""

import click

from sctg.cli import options
from sctg.cli.base import Job
from sctg.core.keeping import implied_schema
from sctg.models.catalog import require_folder
from sctg.planning.plans import LONGEST_PLAN, load_planner, plan, template_planner


@options.command("plan", example="""echo '{"title": "Orley mill shuts after a century"}' | sctg-plan --length 6""")
@click.option(
    "--model", "--planner", metavar="NAME|DIR", show_default="the schema's own", help="A shipped or trained planner."
)
@click.option("--template", metavar="NAME", help="A fixed plan from the schema's file, such as brief for news.")
@click.option(
    "--length",
    type=click.IntRange(1, LONGEST_PLAN),
    metavar="N",
    show_default="drawn by the planner, or the template's",
    help="How many roles each plan has.",
)
@click.option("--overwrite", is_flag=True, help='Replace a "plan" that a record has, as --template does.')
@options.schema
@options.seed("Seeds the drawing, with each record's id and title.")
@options.filters_records
def command(
    job: Job,
    model: str | None,
    template: str | None,
    length: int | None,
    schema_name: str | None,
    seed: int,
    overwrite: bool,
) -> None:
    """Plan a document that is yet to be written.

    Sets "plan", a list of roles for sctg-generate to follow. A planner draws plans like those of the documents
    that it learned from. It does not read the title.
    """
    if model is not None and template is not None:
        raise click.UsageError("give --model or --template, not both")
    given = options.given_schema(schema_name)
    if model is not None:
        given = given or require_folder(model, "planner").schema
    first = job.records.first_good()
    if first is None:
        return
    schema = options.schema_for_run(given, {"schema": implied_schema(first)})
    planner = load_planner(schema, model) if template is None else template_planner(schema, template)
    overwrite, implied = overwrite or template is not None, given is None
    job.write(
        job.records.map(lambda record: plan(record, planner, schema, seed, length, job.fields, overwrite, implied))
    )
