from collections.abc import Iterator
from typing import Any

from sctg.api.arguments import Device, FilePath, Positive, Records, Seed, public, refuse
from sctg.api.defaults import ENTAILMENT_MODEL
from sctg.api.job import FilterOptions, Job
from sctg.api.loading import check_device, check_model
from sctg.core.records import Record


@public(FilterOptions)
def check(
    records: Records,
    *,
    strict: bool = False,
    entail: bool = False,
    model: FilePath | None = None,
    device: Device = "auto",
    batch_size: Positive = 8,
    seed: Seed = 0,
    **shared: Any,
) -> Iterator[Record]:
    """Add what each draft says that its record does not, and the facts that it leaves out."""
    from sctg.checking.check import check as check_record
    from sctg.checking.check import hold_if_faulty
    from sctg.english.realization.plain import describe
    from sctg.english.sources import draft_units

    refuse(model and not entail, "--model needs --entail")
    if entail:
        check_device(device)
        check_model(str(model) if model else None)
    job = Job(records, shared)

    def checked() -> Iterator[Record]:
        entailer = None
        if entail and job.records.first_good(draft_units) is not None:
            from sctg.checking.entailment import EntailmentModel

            entailer = EntailmentModel(str(model or ENTAILMENT_MODEL), describe, device, batch_size)

        def check_one(record: Record) -> Record:
            done = check_record(record, job.fields, entailer)
            return hold_if_faulty(done) if strict else done

        yield from job.records.map(check_one)

    return job.deliver(checked())
