from collections.abc import Iterator
from typing import Annotated, Any

from sctg.api.arguments import FilePath, Range, Records, Seed, public, refuse
from sctg.api.defaults import check_ahead, given_schema, implied_schema_for_run
from sctg.api.job import FilterOptions, Job
from sctg.core.plans import Planner
from sctg.core.records import Record
from sctg.core.schema import Schema
from sctg.planning import plans
from sctg.runtime.catalog import require_folder


@public(FilterOptions)
def plan(
    records: Records,
    *,
    model: FilePath | None = None,
    template: str | None = None,
    length: Annotated[int, Range(1, plans.LONGEST_PLAN)] | None = None,
    overwrite: bool = False,
    schema: FilePath | None = None,
    seed: Seed = 0,
    **shared: Any,
) -> Iterator[Record]:
    """Give each record a `plan`, a list of roles for `generate` to follow."""
    refuse(model is not None and template is not None, "give --model or --template, not both")
    job, name = Job(records, shared), None if model is None else str(model)
    given = given_schema(schema) or (None if name is None else require_folder(name, "planner").schema)

    def planner_for(roles: Schema) -> Planner:
        return plans.load_planner(roles, name) if template is None else plans.template_planner(roles, template)

    def planned() -> Iterator[Record]:
        if (first := job.records.first_good()) is not None:
            roles = implied_schema_for_run(given, first)
            settings = planner_for(roles), roles, seed, length, job.fields, overwrite or template is not None, not given
            yield from job.records.map(lambda record: plans.plan(record, *settings))

    check_ahead(given, planner_for)
    return job.deliver(planned())
