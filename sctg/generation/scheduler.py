"""Write many records at once, and give them back in the order in which they came."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

from sctg.core.errors import RecordError
from sctg.core.records import DEFAULT_FIELDS, Fields, Record
from sctg.core.streams import at_hand, attempt
from sctg.runtime.backend import Backend, Run

# Finished records wait behind a long one. This many batches of them bound the memory.
_BATCHES_AHEAD = 4


class Author(Protocol):
    backend: Backend

    def write(self, record: Record, plan: Sequence[str] | None, fields: Fields) -> Run: ...


def write_in_order(
    records: Iterable[Record],
    author_for: Callable[[Record], Author],
    plan: Sequence[str] | None = None,
    fields: Fields = DEFAULT_FIELDS,
    reuse: Callable[[Record], Record | None] = lambda record: None,
) -> Iterator[Record | RecordError]:
    """Yield each record with `generated`, or its error. The back end of the oldest unfinished record works first.

    A record that `reuse` finds a draft for needs no author.
    """
    source = iter(records)
    running: dict[int, tuple[Run, Backend]] = {}
    finished: dict[int, Record | RecordError] = {}
    taken = given = 0

    def advance(number: int, continuations: list[str] | RecordError | None) -> None:
        run, backend = running[number]
        try:
            if isinstance(continuations, RecordError):
                raise continuations
            backend.submit(number, next(run) if continuations is None else run.send(continuations))
        except (StopIteration, RecordError) as end:
            finished[number] = end.value if isinstance(end, StopIteration) else end
            del running[number]
            backend.release(number)

    def has_room() -> bool:
        capacity = min(backend.capacity for _, backend in running.values())
        return len(running) < capacity and taken - given < _BATCHES_AHEAD * capacity and at_hand(source)

    try:
        while True:
            if given in finished:
                yield finished.pop(given)
                given += 1
            elif (not running or has_room()) and (record := next(source, None)) is not None:
                if (kept := attempt(reuse, record)) is not None:
                    finished[taken] = kept
                elif isinstance(author := attempt(author_for, record), RecordError):
                    finished[taken] = author
                else:
                    running[taken] = author.write(record, plan, fields), author.backend
                    advance(taken, None)
                taken += 1
            elif running:
                for number, continuations in running[min(running)][1].collect().items():
                    advance(number, continuations)
            else:
                return
    finally:
        for number, (_, backend) in running.items():
            backend.release(number)
