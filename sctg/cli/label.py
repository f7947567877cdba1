"""sctg-label"""

import click

from sctg.cli import options
from sctg.cli.base import Job
from sctg.labeling.records import label_outcomes, labeling_stage
from sctg.models.catalog import require_default, require_folder


@options.command(
    "label",
    example="""echo '{"title": "Mill shuts", "text": "Orley mill shut on Monday. It opened in 1911."}' |
  sctg-segment | sctg-label""",
)
@click.option("--model", metavar="NAME|DIR", show_default="the schema's own", help="A shipped or trained labeller.")
@options.schema
@click.option("--relabel", is_flag=True, help='Label every unit, and keep a role that is replaced in "gold".')
@options.device
@options.precision("Of the encoder. auto is int8 for BERT and DistilBERT on a processor, and bf16 on CUDA.", "int8")
@click.option("--batch-size", type=options.POSITIVE, metavar="N", default=32, help="Units encoded at once.")
@options.seed("Has no effect: labelling draws no random numbers.")
@options.batch_job
def command(
    job: Job,
    model: str | None,
    schema_name: str | None,
    relabel: bool,
    device: str,
    precision: str,
    batch_size: int,
    seed: int,
) -> None:
    """Give each unit its discourse role.

    Adds "role" and "confidence" to each of "units" and "generated.units" that has no role, reading it
    with its title and its neighbours. The role "none" marks bylines and page debris.
    """
    given = options.given_schema(schema_name)
    folder = None if model is None else require_folder(model, "labeler")
    first = job.first_to_do(labeling_stage(relabel))
    if first is None:
        return
    folder = folder or require_default("labeler", options.schema_for_run(given, first))
    folder.require("labeler", given)

    from sctg.labeling.labeler import Labeler

    labeler = Labeler(folder, device, batch_size, precision)
    job.write(job.records.settle(label_outcomes(job.records, labeler, relabel, job.fields)))
