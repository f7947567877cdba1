from collections.abc import Iterator
from typing import Any

from sctg.api.arguments import Records, UnitKind, public
from sctg.api.job import FilterOptions, Job
from sctg.core.records import Record


@public(FilterOptions)
def segment(
    records: Records, *, unit: UnitKind = "sentence", lines: bool | None = None, overwrite: bool = False, **shared: Any
) -> Iterator[Record]:
    """Split each record's text into `units`."""
    from sctg.segmentation.units import segment as segment_record

    job = Job(records, shared)
    return job.deliver(job.records.map(lambda record: segment_record(record, unit, lines, job.fields, overwrite)))
