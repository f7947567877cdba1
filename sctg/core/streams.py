"""Records from files or a pipe, and what becomes of the bad ones."""

import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar, cast

from sctg.core.errors import Dropped, Held, RecordError, SctgError
from sctg.core.jsonl import decode_record, encode_record
from sctg.core.lines import STDIN, Line, Pause, file_prefix, read_lines
from sctg.core.records import JsonObject, Record, describe_type

Result = TypeVar("Result")
Reader = Callable[[str], Iterator[Line | Pause]]

_ARRAY_OF_RECORDS = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[\s*(?:\{|\]?\s*$)")


@dataclass(frozen=True)
class BadRecord:
    line: Line
    record_id: object
    reason: str
    dropped: bool = False
    held: Mapping[str, object] | None = None

    def __str__(self) -> str:
        place = f"{'line' if self.line.path else 'record'} {self.line.number}"
        if self.record_id is not None:
            shown = encode_record(self.record_id if self.line.path else str(self.record_id)).decode().strip('"')
            place += f" (id {shown[:80]})"
        return f"{file_prefix(self.line.path)}{place}: {self.reason}"

    def as_record(self) -> JsonObject:
        return {
            "file": self.line.path,
            "line": self.line.number,
            "id": self.record_id,
            "reason": self.reason,
            "raw": self.line.content.decode("utf-8", "surrogateescape")
            if self.line.path
            else json.dumps(self.line.given, default=str),
            **({} if self.held is None else {"record": self.held}),
        }


@dataclass(frozen=True)
class Shard:
    """Every `count`-th line of the input that is not blank, starting with line `number`, which counts from 1."""

    number: int
    count: int


WHOLE = Shard(1, 1)


def stop_at(bad: BadRecord) -> None:
    if not bad.dropped:
        raise RecordError(str(bad))


class RecordStream:
    """An iterator over records that can tell whether the next one is at hand.

    A stage may read ahead, so a bad line is held until the records before it are settled:
    see `settle`. `on_bad` then either raises, or returns to go on.
    """

    def __init__(
        self,
        paths: Sequence[str] = (),
        on_bad: Callable[[BadRecord], None] = stop_at,
        shard: Shard = WHOLE,
        reader: Reader = read_lines,
    ) -> None:
        self.paths, self.on_bad, self.shard, self.reader = paths or [STDIN], on_bad, shard, reader
        self._seen = 0
        self._next: tuple[Line, Record] | None = None
        self._unsettled: deque[tuple[Line, object]] = deque()
        self._held: BadRecord | SctgError | None = None
        self._settling = False

    @classmethod
    def of(cls, records: Iterable[object]) -> Self:
        stream = cls()
        stream.paths = []
        stream._lines = (Line("", number, b"", False, given=one) for number, one in enumerate(records, 1))
        return stream

    @cached_property
    def _lines(self) -> Iterator[Line | Pause]:
        return (line for path in self.paths for line in self.reader(path))

    def __iter__(self) -> Iterator[Record]:
        return self

    def __next__(self) -> Record:
        self._read_ahead(wait=True)
        if self._next is None:
            raise StopIteration
        (line, record), self._next = self._next, None
        if self._settling:
            self._unsettled.append((line, record.get("id")))
        return record

    def first_good(self, check: Callable[[Record], object] = bool) -> Record | None:
        """Return the first record that passes `check`, without taking it, so that no model is loaded in vain."""
        while True:
            self._read_ahead(wait=True)
            if self._next is None:
                return None
            line, record = self._next
            outcome = attempt(check, record)
            if not isinstance(outcome, RecordError):
                return record
            self._next, self._held = None, BadRecord(line, record.get("id"), str(outcome))

    def ready(self) -> bool:
        """Whether a record can be taken now. A stage that holds unfinished records asks before it takes more."""
        self._read_ahead(wait=False)
        return self._next is not None

    def settle(self, outcomes: Iterable[Result | RecordError]) -> Iterator[Result]:
        """Match a stage's outcomes, one a record and in order, with their lines, and yield the good ones."""
        self._settling = True
        for outcome in outcomes:
            line, record_id = self._unsettled.popleft()
            if isinstance(outcome, RecordError):
                held = outcome.record if isinstance(outcome, Held) else None
                self.on_bad(BadRecord(line, record_id, str(outcome), isinstance(outcome, Dropped), held))
            else:
                yield outcome

    def map(self, stage: Callable[[Record], Result]) -> Iterator[Result]:
        """Run a stage that takes one record at a time."""
        return self.settle(attempt(stage, record) for record in self)

    def _read_ahead(self, wait: bool) -> None:
        while self._next is None:
            if self._held is not None:
                if self._unsettled:
                    return
                held, self._held = self._held, None
                if isinstance(held, SctgError):
                    raise held
                self.on_bad(held)
            try:
                line = next(self._lines, None)
            except SctgError as error:  # An earlier stage has failed, and what came before that is still done.
                self._held = error
                continue
            if line is None:
                return
            if isinstance(line, Line):
                self._parse(line)
            elif wait:
                line.wait = True
            else:
                return

    def _parse(self, line: Line) -> None:
        self._seen += 1
        if line.opens_file and _ARRAY_OF_RECORDS.match(line.content):
            self._held = SctgError(
                f"{file_prefix(line.path)}this is a JSON array, not JSON Lines; "
                "convert it with sctg-import --from json, or with: jq -c '.[]' FILE"
            )
        elif (self._seen - self.shard.number) % self.shard.count:
            return
        elif line.fault:
            self._held = BadRecord(line, None, line.fault)
        elif isinstance(line.given, Mapping):
            self._next = (line, cast(Record, dict(line.given)))
        elif not line.path:
            self._held = BadRecord(line, None, f"not a dictionary but {describe_type(line.given)}")
        else:
            try:
                self._next = (line, decode_record(line.content))
            except RecordError as error:
                self._held = BadRecord(line, None, str(error))


def attempt(stage: Callable[[Record], Result], record: Record) -> Result | RecordError:
    try:
        return stage(record)
    except RecordError as error:
        return error


def at_hand(records: Iterable[Record]) -> bool:
    """Whether taking from `records` now would neither wait for a producer nor pass a bad line."""
    return records.ready() if isinstance(records, RecordStream) else True


def raise_errors(outcomes: Iterable[Result | RecordError]) -> Iterator[Result]:
    for outcome in outcomes:
        if isinstance(outcome, RecordError):
            raise outcome
        yield outcome
