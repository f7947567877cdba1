from collections.abc import Iterator
from typing import Any

from sctg.api.arguments import FilePath, Layout, Mode, Records, UnitKind, public
from sctg.api.defaults import given_schema, schema_for_run
from sctg.api.generation_options import refuse_inline_definitions
from sctg.api.job import FilterOptions, Job
from sctg.core.records import JsonObject
from sctg.instructions.pairs import make_pairs


@public(FilterOptions)
def make_instructions(
    records: Records,
    *,
    mode: Mode = "past",
    layout: Layout = "paper",
    definitions: bool = False,
    unit: UnitKind = "sentence",
    schema: FilePath | None = None,
    **shared: Any,
) -> Iterator[JsonObject]:
    """Turn labelled records into training pairs."""
    refuse_inline_definitions(layout, definitions)
    job, given = Job(records, shared), given_schema(schema)

    def pairs() -> Iterator[JsonObject]:
        roles = schema_for_run(given, job.records.first_good())
        for some in job.records.map(lambda one: make_pairs(one, roles, mode, layout, definitions, unit, job.fields)):
            yield from some

    return job.deliver(pairs())
