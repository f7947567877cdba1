from collections.abc import Iterator
from functools import partial
from typing import Any

from sctg.api.arguments import Device, FilePath, Positive, Precision, Records, Seed, public, refuse
from sctg.api.defaults import check_ahead, given_schema, implied_schema_for_run
from sctg.api.job import BatchOptions, Job
from sctg.api.loading import asker, check_device, check_model
from sctg.api.server import ServerOptions, server_of
from sctg.core.messages import warn
from sctg.core.records import Record
from sctg.labeling.asked import AskedLabeler
from sctg.labeling.loading import default_labeler, find_labeler, load_labeler
from sctg.labeling.records import RoleModel, label_outcomes, labeling_stage
from sctg.labeling.rules import RULES
from sctg.runtime.folder import ModelFolder


@public(ServerOptions, BatchOptions)
def label(
    records: Records,
    *,
    model: FilePath | None = None,
    schema: FilePath | None = None,
    relabel: bool = False,
    device: Device = "auto",
    precision: Precision = "auto",
    batch_size: Positive = 32,
    seed: Seed = 0,
    **shared: Any,
) -> Iterator[Record]:
    """Give a `role` and a `confidence` to each of `units` and `generated.units` that has no role."""
    server, name = server_of(shared), str(model or shared.get("served_name") or "")
    refuse(server and name in ("", RULES), "--endpoint needs --model, the name of a chat model there")
    given, chosen = given_schema(schema), find_labeler(name) if name and not server else None
    if isinstance(chosen, ModelFolder):
        chosen.require("labeler", given)
        given = given or chosen.schema
    elif chosen == RULES:
        check_ahead(given, partial(load_labeler, RULES))
    else:
        check_model(chosen)
    check_device(device, precision)
    job = Job(records, shared)

    def labelled() -> Iterator[Record]:
        first = job.first_to_do(labeling_stage(relabel))
        if first is None:
            return
        roles = implied_schema_for_run(given, first)
        labeler: RoleModel
        if server:
            labeler = AskedLabeler(name, roles, asker(name, roles, server), batch_size)
        else:
            labeler = load_labeler(chosen or default_labeler(roles), roles, device, batch_size, precision)
        yield from job.records.settle(label_outcomes(job.records, labeler, relabel, job.fields, given is None))
        if isinstance(labeler, AskedLabeler) and labeler.unreadable:
            warn(f'{labeler.unreadable} replies named no role; their units have "none" and confidence 0')

    return job.deliver(labelled())
