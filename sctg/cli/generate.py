"""sctg-generate"""

from dataclasses import fields
from typing import Any

import click

from sctg.cli import options
from sctg.cli.base import Job
from sctg.cli.generate_authors import Authors
from sctg.cli.server_options import server_flags, take_server_flags
from sctg.core.errors import RecordError
from sctg.core.schema import Schema
from sctg.generation.grounded.plain import load_templates
from sctg.generation.plans import generation_stage
from sctg.generation.scheduler import write_in_order
from sctg.generation.settings import (
    DEFAULT_BATCH_SIZE,
    DEFAULT_CANDIDATES,
    DEFAULT_GUIDE_WEIGHT,
    DEFAULT_ROUNDS,
    MAX_TOKENS,
    Wishes,
)
from sctg.instructions.document import ALL_MODES, DEFAULT_CONTEXT, LAYOUTS
from sctg.models.catalog import find_folder, require_folder
from sctg.models.folder import ModelFolder

_FROM_SCHEMA = "from the schema"
_UNLESS_SAMPLING = "from the schema, or 0 with --temperature, --top-p or --top-k"


def _role_list(ctx: click.Context, param: click.Parameter, value: str | None) -> list[str] | None:
    if value is None:
        return None
    roles = value.replace(",", " ").split()
    if not roles:
        raise click.BadParameter("it names no role.")
    return roles


def _check_plan(plan: list[str] | None, schema: Schema) -> None:
    try:
        schema.plan(plan or [])
    except RecordError as error:
        raise click.BadParameter(str(error), param_hint="--plan") from None


@options.command(
    "generate",
    example="""echo '{"title": "Orley mill shuts after a century"}' |
  sctg-generate --plan main_event,historical_event,future_consequences""",
)
@click.option(
    "--model",
    metavar="NAME|DIR",
    show_default="the schema's own; SmolLM2 for facts, or for another schema",
    help="A shipped or trained generator, or any instruction-tuned hub model, which writes zero-shot.",
)
@click.option("--plan", metavar="A,B,C", callback=_role_list, help="The roles to write, for every record.")
@click.option("--planner", metavar="NAME|DIR", show_default="the schema's own", help="Plans for a record with no plan.")
@click.option(
    "--ground",
    type=click.Choice(["facts", "text"]),
    default="facts",
    help='Keep to a record\'s "facts" if it has any, or retell its own labelled "units".',
)
@click.option("--templates", metavar="FILE", help="A TOML file of a sentence for each type of fact, to fall back on.")
@click.option(
    "--mode",
    type=click.Choice(ALL_MODES),
    show_default="past",
    help="The roles that the model sees: the current one, the earlier ones too, the whole plan, or none.",
)
@options.schema
@options.unit("What each role gets; by default what the model was trained on, else a sentence.", default=None)
@click.option(
    "--candidates",
    type=click.IntRange(1, 64),
    metavar="N",
    show_default=f"{DEFAULT_CANDIDATES}, or 1 with no ranker or --mode none",
    help="Take N samples, or the N best beams, and keep the best fit for the role that is no repeat.",
)
@click.option(
    "--rounds",
    type=click.IntRange(1, 16),
    metavar="N",
    show_default=f"{DEFAULT_ROUNDS}, or 1 with --candidates or zero-shot",
    help="Draw candidates up to N times, until one is likelier than not to have the role.",
)
@click.option("--ranker", metavar="NAME|DIR", show_default="the schema's own", help="The labeller that judges the fit.")
@click.option("--guide", metavar="NAME|DIR", help="A labeller that chooses each token from the five likeliest.")
@click.option(
    "--guide-weight",
    type=options.Number(0, 1),
    metavar="X",
    default=DEFAULT_GUIDE_WEIGHT,
    help="The guide's share of the say.",
)
@click.option("--temperature", type=options.Number(0, 100), metavar="X", show_default=_FROM_SCHEMA, help="0 is greedy.")
@click.option(
    "--top-p",
    type=options.Number(0, 1, min_open=True),
    metavar="X",
    show_default=_FROM_SCHEMA,
    help="Sample from the likeliest tokens that together have this probability.",
)
@click.option(
    "--top-k",
    type=click.IntRange(min=0),
    metavar="N",
    show_default=_FROM_SCHEMA,
    help="Sample from N tokens; 0 is all.",
)
@click.option(
    "--beams",
    type=click.IntRange(1, 64),
    metavar="N",
    show_default=_FROM_SCHEMA,
    help="Above 1, search and do not sample.",
)
@click.option(
    "--phrase-penalty",
    type=options.Number(0, 100),
    metavar="X",
    show_default=_FROM_SCHEMA,
    help="Take this from the logit of a word that would carry on a phrase used before; 0 is off.",
)
@click.option(
    "--opening-temperature",
    type=options.Number(0, 100),
    metavar="X",
    show_default=_UNLESS_SAMPLING,
    help="Draw a sentence's first two tokens at this temperature, from nearly all; 0 is off.",
)
@click.option(
    "--stop-penalty",
    type=options.Number(0, 100),
    metavar="X",
    show_default=_UNLESS_SAMPLING,
    help="Take this from the logit of a full stop while the sentence is short; 0 is off.",
)
@click.option(
    "--max-tokens",
    type=click.IntRange(min=8),
    metavar="N",
    show_default=", ".join(f"{tokens} for a {unit}" for unit, tokens in MAX_TOKENS.items()),
    help="Give up on a candidate after N tokens, or a third of the context.",
)
@click.option(
    "--context",
    type=click.IntRange(32, 2**17),
    metavar="N",
    show_default=f"the model's, else {DEFAULT_CONTEXT}",
    help="Tokens in view. When they are used up, the oldest text goes.",
)
@click.option("--layout", type=click.Choice(LAYOUTS), show_default="the model's, else paper", help="The prompt layout.")
@click.option(
    "--definitions/--no-definitions",
    default=None,
    show_default="as the model was trained; on for zero-shot",
    help="Put the role's definition first (paper layout).",
)
@click.option("--overwrite", is_flag=True, help='Replace "generated" even if it was written, edited or rated by hand.')
@options.device
@options.precision("Of the generator. auto is int8 for Llama-like models on a processor, and bf16 on CUDA.", "int8")
@click.option(
    "--batch-size", type=options.POSITIVE, metavar="N", default=DEFAULT_BATCH_SIZE, help="Documents written at once."
)
@options.seed("Seeds the sampling, with each record's id and title.")
@server_flags("Write")
@options.batch_job
def command(
    job: Job,
    model: str | None,
    plan: list[str] | None,
    schema_name: str | None,
    templates: str | None,
    **flags: Any,
) -> None:
    """Write a document for each record: from its facts, or else from its title and a plan.

    From "facts", or with --ground text, every number, date, name and quotation is in the record, and a
    sentence that fails falls back on a plain one. A person still has to read the draft.

    From a title, the text is invented. The model sees the headline and not the article, so it makes up names,
    numbers and quotations, and makes false claims about real people. Do not publish it as fact.

    The plan is --plan, else the record's "plan", else the roles of its "units", else the planner's. Adds "generated".
    """
    options.refuse_inline_definitions(flags["layout"], flags["definitions"])
    server, guide = take_server_flags(flags), flags["guide"]
    if guide and (server or (flags["beams"] or 1) > 1):
        raise click.UsageError("--guide chooses token by token, and cannot go with --endpoint or --beams")
    if guide and all(flags[name] is None for name in ("temperature", "top_p", "top_k")):
        flags["temperature"] = 0.0
    wordings = load_templates(templates) if templates else {}
    given = options.given_schema(schema_name)
    generator = None if model is None else find_folder(model) or model
    if isinstance(generator, ModelFolder):
        generator.require("generator")
        given = given or generator.schema
    elif flags["planner"]:
        given = given or require_folder(flags["planner"], "planner").schema
    first = job.first_to_do(generation_stage(plan, job.fields, flags["ground"]))
    if first is None:
        return
    schema = options.schema_for_run(given, first)
    _check_plan(plan, schema)
    wishes = Wishes(**{field.name: flags.pop(field.name) for field in fields(Wishes)})
    authors = Authors(schema, wishes, model, generator, server, templates=wordings, **flags)
    job.write(job.records.settle(write_in_order(job.records, authors, plan, job.fields)))
