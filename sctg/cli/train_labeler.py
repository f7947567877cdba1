"""sctg-train labeler"""

from typing import Any

import click

from sctg.cli import options
from sctg.cli.base import Job
from sctg.cli.training_options import Defaults, TrainingRun, training_example, training_flags
from sctg.labeling.corpus import read_labelled

DEFAULTS = Defaults(
    base="sentence-transformers/all-MiniLM-L6-v2",
    rates={"frozen": 1e-3, "lora": 3e-4, "full": 3e-5},
    epochs=7,
    batch_size=8,
    example="documents, or units with --no-neighbours",
)


@options.command("labeler", example=training_example("labeler"))
@training_flags(DEFAULTS)
@click.option(
    "--neighbours/--no-neighbours",
    default=True,
    help="Read each unit with its title and neighbours, or alone as in the paper.",
)
@click.option(
    "--spans", is_flag=True, help="Learn from parts of units too, with no neighbours: for sctg-generate --guide."
)
@click.option(
    "--window",
    type=click.IntRange(min=64),
    metavar="N",
    help="Let the encoder read N tokens of a document at once, and not one unit. It suits --tune lora.",
)
@click.option(
    "--depth",
    type=options.POSITIVE,
    metavar="N",
    show_default="all",
    help="Keep only the encoder's first N layers, for a faster labeller.",
)
@click.option("--readers", type=options.POSITIVE, metavar="N", default=4, help="Small networks that vote in the head.")
@click.option(
    "--head-learning-rate",
    type=options.Number(min=0, min_open=True),
    metavar="X",
    default=1e-3,
    help="The head's rate, when the encoder learns too.",
)
@options.reads_records
def command(
    job: Job, neighbours: bool, spans: bool, window: int | None, readers: int, head_learning_rate: float, **flags: Any
) -> None:
    """Train a labeller on records whose units have roles.

    It reads the whole input into memory, and reports the loss on stdout, one JSON line at a time.
    """
    if window and (spans or not neighbours):
        raise click.UsageError("--window reads neighbours, and cannot go with --no-neighbours or --spans")
    run = TrainingRun(job, DEFAULTS, flags)
    documents, validation = run.read(lambda record: read_labelled(record, run.schema, job.fields))

    from sctg.labeling.training import HeadSettings, train_labeler

    head = HeadSettings(neighbours, readers, head_learning_rate, spans, window or 0)
    train_labeler(
        documents,
        validation,
        run.schema,
        run.workspace,
        run.base,
        run.tuning,
        run.schedule,
        head,
        run.device,
        run.report,
        run.precision,
    )
