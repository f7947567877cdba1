"""Pass over the input that an earlier run has done."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeVar, cast

from sctg.core.errors import RecordError, SctgError
from sctg.core.records import Record
from sctg.core.streams import RecordStream, attempt

Holder = TypeVar("Holder", bound=Mapping[str, object])


@dataclass(frozen=True)
class Stage:
    """`check` refuses a bad input record, and `source` returns a record without the keys that the stage writes."""

    check: Callable[[Record], object]
    source: Callable[[Record], Record]
    is_done: Callable[[Record], bool]


def without(holder: Holder, *keys: str) -> Holder:
    return cast(Holder, {key: value for key, value in holder.items() if key not in keys})


def pass_done(records: RecordStream, earlier: Iterable[Record], stage: Stage, name: str) -> None:
    """Match records by their content and order, since ids may be missing or repeat, and bad records leave no line.

    `name` is that of the file which `earlier` comes from.
    """

    def require_same(done: Record, record: Record) -> None:
        if attempt(stage.source, record) != done:
            stage.check(record)
            raise RecordError(f"not the next record in {name}: an earlier run skipped it, or the input has changed")

    for number, done in enumerate(earlier, 1):
        if attempt(stage.is_done, done) is not True:
            raise SctgError(f"cannot resume {name}: its record {number} was not written by this command")
        if records.first_good(partial(require_same, stage.source(done))) is None:
            raise SctgError(f"cannot resume {name}: its record {number} is not in this input")
        next(records)
