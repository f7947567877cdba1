from collections.abc import Iterator
from typing import Annotated, Any

from sctg.api.arguments import Device, FilePath, Positive, Range, Records, Seed, public, refuse
from sctg.api.job import FilterOptions, Job
from sctg.api.loading import asker, check_device, check_model
from sctg.api.server import ServerOptions, server_of
from sctg.checking.check import check as check_record
from sctg.checking.check import hold_if_faulty
from sctg.checking.entailment import DEFAULT_CHECKER, DEFAULT_THRESHOLD, AskedEntailer, Entailer, EntailmentModel
from sctg.core.records import Record
from sctg.core.schema import load_schema
from sctg.english.realization.plain import describe
from sctg.english.sources import draft_units
from sctg.runtime.catalog import find_folder


@public(ServerOptions, FilterOptions)
def check(
    records: Records,
    *,
    strict: bool = False,
    allow_cuts: bool = False,
    entail: bool = False,
    threshold: Annotated[float, Range(0, 1)] | None = None,
    model: FilePath | None = None,
    device: Device = "auto",
    batch_size: Positive = 8,
    seed: Seed = 0,
    **shared: Any,
) -> Iterator[Record]:
    """Add what each draft says that its record does not, and the facts that it leaves out."""
    server, name = server_of(shared), str(model or shared.get("served_name") or "")
    for flag, value in (("--endpoint", server), ("--model", model), ("--threshold", threshold)):
        refuse(value is not None and not entail, f"{flag} needs --entail")
    refuse(allow_cuts and not strict, "--allow-cuts needs --strict")
    refuse(server and not name, "--endpoint needs --model, the name of a chat model there")
    refuse(server and threshold is not None, "--threshold has no effect with --endpoint, which answers yes or no")
    if entail and not server:
        check_device(device)
        if folder := find_folder(name or DEFAULT_CHECKER):
            folder.require("checker")
        check_model(folder or name)
    job = Job(records, shared)

    def load_entailer() -> Entailer:
        if server:
            return AskedEntailer(name, describe, asker(name, load_schema("news"), server))
        limit = DEFAULT_THRESHOLD if threshold is None else threshold
        return EntailmentModel(name or DEFAULT_CHECKER, describe, device, batch_size, limit)

    def checked() -> Iterator[Record]:
        entailer = load_entailer() if entail and job.records.first_good(draft_units) is not None else None

        def check_one(record: Record) -> Record:
            done = check_record(record, job.fields, entailer)
            return hold_if_faulty(done, allow_cuts) if strict else done

        yield from job.records.map(check_one)

    return job.deliver(checked())
