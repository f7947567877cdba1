from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from sctg.api.arguments import FilePath, Names, Records, listed, name_list, public, refuse
from sctg.api.job import FilterOptions, Job
from sctg.core.errors import ConstraintError, UsageError
from sctg.core.records import Record
from sctg.runtime.catalog import require_folder


def _one_type(place: str, given: Names) -> str | None:
    names = list(dict.fromkeys(name for value in listed(given) for name in name_list(f"--{place}", value)))
    refuse(len(names) > 1, f"{' and '.join(names)} cannot all be {place}; order them with --before")
    return names[0] if names else None


@public(FilterOptions)
def order_facts(
    records: Records,
    *,
    model: FilePath | None = None,
    order: Names | None = None,
    first: Names = (),
    last: Names = (),
    before: str | Sequence[Names] = (),
    explain: bool = False,
    **shared: Any,
) -> Iterator[Record]:
    """Put each record's `facts` in the order in which they are best told."""
    from sctg.ordering.constraints import Constraints
    from sctg.ordering.methods import load_orderer
    from sctg.ordering.records import order_facts as order_record
    from sctg.ordering.stepwise import FixedOrder

    refuse(model is not None and order is not None, "give --model or --order, not both; --before can bind a model")
    chains = [name_list("--before", chain) for chain in listed(before)]
    refuse(any(len(chain) < 2 for chain in chains), "--before takes two or more types, such as period,material")
    pairs = [pair for chain in chains for pair in pairwise(chain)]
    try:
        constraints = Constraints(_one_type("first", first), _one_type("last", last), pairs)
    except ConstraintError as error:
        raise UsageError(f"the constraints contradict each other: {error}") from None
    fixed = None if order is None else FixedOrder(name_list("--order", order))
    orderer = fixed if model is None else load_orderer(require_folder(str(model), "orderer"))
    job = Job(records, shared)
    return job.deliver(job.records.map(lambda record: order_record(record, orderer, constraints, explain)))
