from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from sctg.api.arguments import FilePath, Records, public, refuse
from sctg.api.defaults import given_schema, implied_schema_for_run
from sctg.api.job import FilterOptions, Job
from sctg.core.errors import SctgError
from sctg.core.findings import stored_findings
from sctg.core.keeping import with_draft, would_lose
from sctg.core.records import Record, roles_of, units_of
from sctg.core.schema import NO_ROLE, Schema
from sctg.core.streams import RecordStream
from sctg.planning.chain import read_example
from sctg.reviewing.findings import Reviewer
from sctg.reviewing.norm import Norm
from sctg.reviewing.reordering import reorder as propose_order
from sctg.runtime.catalog import default_folder, require_folder
from sctg.runtime.folder import ModelFolder

_LONGEST_OUTLINE = 40


@public(FilterOptions)
def review(
    records: Records,
    *,
    reference: FilePath | Records | None = None,
    planner: FilePath | None = None,
    reorder: bool = False,
    overwrite: bool = False,
    schema: FilePath | None = None,
    **shared: Any,
) -> Iterator[Record]:
    """Add `findings`: the roles that a labelled document lacks, tells late, or goes on with for too long."""
    refuse(reference is not None and planner is not None, "give --reference or --planner, not both")
    folder = None if planner is None else require_folder(str(planner), "planner")
    job, given = Job(records, shared), given_schema(schema) or (folder.schema if folder else None)
    archive = None if reference is None else job.read_other(reference)

    def reviewed() -> Iterator[Record]:
        if (first := job.records.first_good(lambda record: roles_of(units_of(record)))) is None:
            return
        roles = implied_schema_for_run(given, first)
        norm = (_shipped_norm(folder, roles) if archive is None else _learned_norm(archive, roles)).require_enough()
        reviewer, outline = Reviewer(norm, roles), cache(norm.outline)

        def review_one(record: Record) -> Record:
            roles.check_record(record)
            is_users_own = stored_findings(record) is None and any(map(record.get, ("findings", "norm")))
            if is_users_own and not overwrite:
                raise would_lose('its own "findings" or "norm"')
            findings = reviewer.findings(units := units_of(record))
            length = min(_LONGEST_OUTLINE, sum(unit["role"] != NO_ROLE for unit in units))
            done: Record = {**record, "findings": findings, "norm": {"name": norm.name, "roles": [*outline(length)]}}
            return with_draft(done, propose_order(units, findings, norm), overwrite) if reorder else done

        yield from job.records.map(review_one)

    return job.deliver(reviewed())


def _shipped_norm(folder: ModelFolder | None, schema: Schema) -> Norm:
    if (folder := folder or default_folder("planner", schema)) is None:
        raise SctgError(f"no norm ships for the schema {schema.name}; give --reference FILE, or --planner DIR")
    folder.require("planner", schema)
    return Norm.load(folder)


def _learned_norm(archive: RecordStream, schema: Schema) -> Norm:
    examples = archive.map(partial(read_example, schema=schema))
    return Norm(Path(archive.paths[0]).name if archive.paths else "the reference", (one.roles for one in examples))
