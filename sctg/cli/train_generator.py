"""sctg-train generator"""

from typing import Any

import click

from sctg.cli import options
from sctg.cli.base import Job
from sctg.cli.training_options import Defaults, TrainingRun, training_example, training_flags
from sctg.generation.corpus import CorpusReader
from sctg.instructions.document import ALL_MODES, DEFAULT_CONTEXT, LAYOUTS, MODES, PLAIN

DEFAULTS = Defaults(
    base="HuggingFaceTB/SmolLM2-135M-Instruct",
    rates={"lora": 1e-3, "full": 3e-5},
    epochs=1,
    batch_size=4,
    example="documents in the inline layout, units in the paper's",
)


@options.command("generator", example=training_example("generator"))
@training_flags(DEFAULTS)
@click.option(
    "--layout",
    type=click.Choice(LAYOUTS),
    show_default="that of the pairs; else inline, or paper for an encoder-decoder",
    help="The prompt layout.",
)
@click.option(
    "--mode",
    "modes",
    type=click.Choice(ALL_MODES),
    multiple=True,
    show_default="local, past and full",
    help="Records take the given modes in turn, so repeat one to give it more weight. Pairs have their own.",
)
@options.definitions
@options.unit("What the units are.")
@click.option("--context", type=click.IntRange(min=32), metavar="N", default=DEFAULT_CONTEXT, help="Tokens in view.")
@click.option("--max-unit-tokens", type=options.POSITIVE, metavar="N", default=256, help="Tokens learned of each unit.")
@options.reads_records
def command(
    job: Job,
    layout: str | None,
    modes: tuple[str, ...],
    definitions: bool,
    unit: str,
    context: int,
    max_unit_tokens: int,
    **flags: Any,
) -> None:
    """Train a generator on labelled records, or on pairs from sctg-make-instructions.

    The base may be a causal model, such as GPT-2 or SmolLM2, or an encoder-decoder, such as Flan-T5.
    It reads the whole input into memory, and reports the loss on stdout, one JSON line at a time.
    """
    options.refuse_inline_definitions(layout, definitions)
    run = TrainingRun(job, DEFAULTS, flags)
    reader = CorpusReader(run.schema, layout, job.fields, plain=set(modes) == {PLAIN})
    items, validation = run.read(reader.read)
    options.refuse_inline_definitions(reader.layout, definitions)

    from sctg.generation.training import PromptSettings, train_generator

    prompts = PromptSettings(reader.layout, modes or MODES, definitions, unit, context, max_unit_tokens)
    train_generator(
        items,
        validation,
        run.schema,
        run.workspace,
        run.base,
        run.tuning,
        run.schedule,
        prompts,
        run.device,
        run.report,
        run.precision,
    )
