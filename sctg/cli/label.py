"""sctg-label"""

from typing import Any

import click

from sctg.cli import options
from sctg.cli.base import Job, say
from sctg.cli.server_options import ask_server, server_flags, take_server_flags
from sctg.core.keeping import implied_schema
from sctg.labeling.asked import AskedLabeler
from sctg.labeling.loading import default_labeler, find_labeler, load_labeler
from sctg.labeling.records import RoleModel, label_outcomes, labeling_stage
from sctg.labeling.rules import RULES
from sctg.models.folder import ModelFolder


@options.command(
    "label",
    example="""echo '{"title": "Mill shuts", "text": "Orley mill shut on Monday. It opened in 1911."}' |
  sctg-segment | sctg-label""",
)
@click.option(
    "--model",
    metavar="NAME|DIR",
    show_default="the schema's own, else zero-shot",
    help="A shipped or trained labeller; rules, for the schema's verbs; or an instruction-tuned model, zero-shot.",
)
@options.schema
@click.option("--relabel", is_flag=True, help='Label every unit, and keep a role that is replaced in "gold".')
@options.device
@options.precision("Of the encoder. auto is int8 for BERT and its kin on a processor, and bf16 on CUDA.", "int8")
@click.option("--batch-size", type=options.POSITIVE, metavar="N", default=32, help="Units encoded at once.")
@options.seed("Has no effect: labelling draws no random numbers.")
@server_flags("Label zero-shot")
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
    **flags: Any,
) -> None:
    """Give each unit its discourse role.

    Adds "role" and "confidence" to each of "units" and "generated.units" that has no role, reading it
    with its title and its neighbours. The role "none" marks bylines and page debris.
    """
    server = take_server_flags(flags)
    if server and (model or server["served_name"]) in (None, RULES):
        raise click.UsageError("--endpoint needs --model, the name of a chat model there")
    given = options.given_schema(schema_name)
    chosen = None if model is None or server else find_labeler(model)
    first = job.first_to_do(labeling_stage(relabel))
    if first is None:
        return
    given = given or (chosen.schema if isinstance(chosen, ModelFolder) else None)
    schema = given or options.schema_for_run(None, {"schema": implied_schema(first)})
    labeler: RoleModel
    if server:
        name = model or server["served_name"]
        labeler = AskedLabeler(name, schema, ask_server(server, name, schema), batch_size)
    else:
        labeler = load_labeler(chosen or default_labeler(schema), schema, device, batch_size, precision)
    job.write(job.records.settle(label_outcomes(job.records, labeler, relabel, job.fields, implied=given is None)))
    if isinstance(labeler, AskedLabeler) and labeler.unreadable:
        say(f'warning: {labeler.unreadable} replies named no role; their units have "none" and confidence 0')
