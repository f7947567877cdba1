"""Where a command writes: stdout, or a file that no other run may write at the same time."""

import fcntl
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from sctg.core.errors import RecordError, SctgError
from sctg.core.jsonl import decode_record, encode_record
from sctg.core.lines import STDIN
from sctg.core.records import Record


def as_bytes(item: object) -> bytes:
    """Text goes out as it is, and anything else as a line of JSON."""
    item = dict(item) if isinstance(item, Mapping) else item
    try:
        return item.encode("utf-8", "replace") if isinstance(item, str) else encode_record(item) + b"\n"
    except (TypeError, ValueError) as error:
        raise RecordError(f"a record cannot be written as JSON: {error}") from None


class Output:
    """The file is emptied only when it is first written, so a run that cannot start leaves it as it was."""

    def __init__(self, path: str, resume: bool = False) -> None:
        self.path, self._resume = path, resume

    def claim(self) -> None:
        """Fail now, and not after the first record's work, if the file cannot be had."""
        self._locked.flush()

    @cached_property
    def _locked(self) -> Any:
        if self.path == STDIN:
            return sys.stdout.buffer
        stream = open(self.path, "ab")  # noqa: SIM115 - it holds the lock until the run ends.
        if os.path.isfile(self.path):
            try:
                # The kernel lets go of this lock however the process ends.
                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise SctgError(f"{self.path} is being written by another run") from None
        elif self._resume:
            raise SctgError(f"{self.path} is not a regular file, so it cannot be resumed")
        return stream

    @cached_property
    def _stream(self) -> Any:
        if self.path != STDIN and not self._resume and os.path.isfile(self.path):
            self._locked.truncate(0)
        return self._locked

    def earlier_records(self) -> Iterator[Record]:
        """Yield what the file holds. Only when all of that has been taken is a half-written last line cut off."""
        stream, whole, line = self._stream, 0, b"\n"
        with open(self.path, "rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        yield decode_record(line)
                except RecordError as error:
                    # A power cut leaves zero bytes where a write did not reach the disk.
                    if line.endswith(b"\n") or not line.startswith((b"{", b"\0")):
                        raise SctgError(f"cannot resume {self.path}: line {number}: {error}") from None
                    stream.truncate(whole)
                    return
                whole += len(line)
        if not line.endswith(b"\n"):
            self.write("\n")

    def write(self, item: object) -> None:
        self._stream.write(as_bytes(item))
        self._stream.flush()

    def is_terminal(self) -> bool:
        return self.path == STDIN and sys.stdout.isatty()

    def close(self) -> None:
        self._stream.flush() if self.path == STDIN else self._stream.close()

    def release(self) -> None:
        """Give up the lock after a failure, without emptying a file that was not written."""
        if self.path != STDIN and "_locked" in vars(self):
            with suppress(OSError):
                self._locked.close()
