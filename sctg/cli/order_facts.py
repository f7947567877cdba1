"""sctg-order-facts"""

from itertools import pairwise

import click

from sctg.cli import fact_options, options
from sctg.cli.base import Job
from sctg.core.errors import ConstraintError
from sctg.models.catalog import require_folder


def _one_type(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> str | None:
    names = list(dict.fromkeys(name for value in values for name in fact_options.type_list(value)))
    if len(names) > 1:
        raise click.BadParameter(f"{' and '.join(names)} cannot all be {param.name}; order them with --before.")
    return names[0] if names else None


def _pairs(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list[tuple[str, str]]:
    chains = [fact_options.type_list(value) for value in values]
    if any(len(chain) < 2 for chain in chains):
        raise click.BadParameter("it takes two or more types, such as period,material.")
    return [pair for chain in chains for pair in pairwise(chain)]


@options.command(
    "order-facts",
    example="""echo '{"facts": {"material": "clay", "kind": "jug", "period": "Late Orley"}}' |
  sctg-order-facts --first kind --before period,material --explain""",
)
@click.option("--model", metavar="DIR", help="An orderer from sctg-train orderer.")
@fact_options.order("A fixed order of types. Any other type comes after these.")
@click.option("--first", metavar="TYPE", multiple=True, callback=_one_type, help="Facts of this type open the set.")
@click.option("--last", metavar="TYPE", multiple=True, callback=_one_type, help="Facts of this type close the set.")
@click.option(
    "--before", metavar="A,B", multiple=True, callback=_pairs, help="Every A comes before every B. Can be repeated."
)
@click.option("--explain", is_flag=True, help='Add "order_reasons": why each fact stands where it does.')
@options.filters_records
def command(
    job: Job,
    model: str | None,
    order: list[str] | None,
    first: str | None,
    last: str | None,
    before: list[tuple[str, str]],
    explain: bool,
) -> None:
    """Put each record's facts in the order in which they are best told.

    With neither --model nor --order, each entity's facts stay together, and an entity is introduced
    before it is described. --first, --last and --before always hold.
    """
    if model is not None and order is not None:
        raise click.UsageError("give --model or --order, not both; --before can bind a model")

    from sctg.facts.constraints import Constraints
    from sctg.facts.methods import load_orderer
    from sctg.facts.ordering import order_facts
    from sctg.facts.stepwise import FixedOrder

    try:
        constraints = Constraints(first, last, before)
    except ConstraintError as error:
        raise click.UsageError(f"the constraints contradict each other: {error}") from None
    fixed = FixedOrder(order) if order else None
    orderer = fixed if model is None else load_orderer(require_folder(model, "orderer"))
    job.write(job.records.map(lambda record: order_facts(record, orderer, constraints, explain)))
