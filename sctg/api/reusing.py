"""The files of `generate --reuse`."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sctg.api.arguments import FilePath, Records, refuse
from sctg.api.job import Job, read
from sctg.core.errors import RecordError, SctgError
from sctg.core.lines import STDIN
from sctg.core.messages import warn
from sctg.core.streams import WHOLE, stop_at
from sctg.generation.reusing import EarlierDrafts


def _is_same_file(one: object, other: object) -> bool:
    if not (isinstance(one, str) and isinstance(other, str)):
        return False
    both_exist = os.path.exists(one) and os.path.exists(other)
    return os.path.samefile(one, other) if both_exist else os.path.realpath(one) == os.path.realpath(other)


@contextmanager
def job_reusing(
    records: Records, shared: Mapping[str, Any], reuse: FilePath | Records | None, drafts: EarlierDrafts
) -> Iterator[Job]:
    """Fill `drafts`. If they come from the output, write beside it, so that a run that fails loses none of them."""
    refuse(reuse in (STDIN, ""), "--reuse needs the name of a file")
    if not _is_same_file(reuse, shared.get("output")):
        job = Job(records, shared)
        if isinstance(reuse, str) and not os.path.exists(reuse):
            warn(f"there is no {reuse} to reuse, so every draft is new")
        elif reuse is not None:
            _add_all(job, reuse, drafts)
        yield job
        return
    target = Path(shared["output"]).resolve()
    refuse(target.exists() and not target.is_file(), f"--reuse: {reuse} is not a regular file")
    partial, backup = (target.with_name(f"{word}.{target.name}") for word in ("unfinished", "previous"))
    job = Job(records, {**shared, "output": partial})
    job.reserve(shared["output"])
    job.reserve(str(backup))
    if target.exists():
        _add_all(Job([], {}), shared["output"], drafts)
    yield job
    if target.exists() and target.stat().st_size:
        if next(read(partial), None) is None:
            partial.unlink()
            raise SctgError(f"the input has no good record, so {reuse} is left as it was")
        shutil.copy2(target, backup)
        shutil.copymode(target, partial)
    partial.replace(target)


def _add_all(job: Job, source: FilePath | Records, drafts: EarlierDrafts) -> None:
    """A bad line may hold an editor's work, so it is never skipped."""
    earlier = job.read_other(source)
    earlier.on_bad, earlier.shard = stop_at, WHOLE
    try:
        has_draft = set(earlier.map(drafts.add))
    except RecordError as error:
        raise SctgError(f"--reuse: {error}") from None
    if has_draft == {False}:
        warn('no record to reuse has "generated", so every draft is new')
