import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sctg.api.arguments import FilePath, Positive, Records, Seed, listed, public, refuse
from sctg.api.job import FilterOptions, Job
from sctg.core.errors import UsageError
from sctg.core.lines import STDIN
from sctg.core.messages import warn
from sctg.core.records import Record

PARTS = ("train", "validation", "test")


def _shares(given: str | Sequence[float]) -> list[float]:
    with suppress(ValueError):
        shares = [float(part) for part in ",".join(map(str, listed(given))).replace("%", "").split(",")]
        if len(shares) == len(PARTS) and any(shares) and all(0 <= share < math.inf for share in shares):
            return shares
    raise UsageError(f"--shares {given} is not three shares, such as 80,10,10")


@public(FilterOptions)
def split(
    records: Records,
    *,
    sample: Positive | None = None,
    into: FilePath | None = None,
    shares: str | Sequence[float] = "80,10,10",
    seed: Seed = 0,
    **shared: Any,
) -> Iterator[Record]:
    """Yield a seeded sample. With `into`, write three files there at once, and yield nothing."""
    from sctg.corpora import splitting

    has_output = shared.get("output") not in (None, STDIN)
    refuse(
        (sample is None) == (into is None) or (into and has_output), "give either --sample N, or --into DIR with no -o"
    )
    job, sizes = Job(records, shared), _shares(shares)

    def sampled(size: int) -> Iterator[Record]:
        chosen = splitting.sample(job.records, size, seed)
        yield from chosen
        if len(chosen) < size:
            warn(f"the input has only {len(chosen)} records, so the sample is all of them")

    if sample:
        return job.deliver(sampled(sample))
    with job:
        Path(str(into)).mkdir(parents=True, exist_ok=True)
        outputs = [job.open(Path(str(into), f"{part}.jsonl")) for part in PARTS]
        for part, record in job.records.map(lambda one: (splitting.part_of(one, sizes, seed, job.fields), one)):
            outputs[part].write(record)
    return iter(())
