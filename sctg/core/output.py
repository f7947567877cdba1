"""Where a command writes: stdout, or a file that no other run may write at the same time."""

import fcntl
import os
import shutil
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from functools import cached_property
from itertools import islice
from tempfile import TemporaryFile
from typing import Any

from sctg.core.errors import RecordError, SctgError
from sctg.core.jsonl import decode_record, encode_record
from sctg.core.lines import STDIN, CutShort, is_gzip, open_bytes
from sctg.core.records import Record


def as_bytes(item: object) -> bytes:
    """Text goes out as it is, and anything else as a line of JSON."""
    item = dict(item) if isinstance(item, Mapping) else item
    try:
        return item.encode("utf-8", "replace") if isinstance(item, str) else encode_record(item) + b"\n"
    except (TypeError, ValueError) as error:
        raise RecordError(f"a record cannot be written as JSON: {error}") from None


class Packer:
    """Compresses what goes to a .gz file. It stores no time or name, so the same pieces give the same bytes."""

    def __init__(self, path: str) -> None:
        self._zlib = zlib.compressobj(wbits=31) if is_gzip(path) else None
        self.is_open = False

    def pack(self, piece: bytes) -> bytes:
        """Each piece can be unpacked as soon as it is written."""
        self.is_open = self._zlib is not None
        return self._zlib.compress(piece) + self._zlib.flush(zlib.Z_SYNC_FLUSH) if self._zlib else piece

    def end(self) -> bytes:
        last, self._zlib, self.is_open = self._zlib, None, False
        return last.flush() if last else b""


class Output:
    """The file is emptied only when it is first written, so a run that cannot start leaves it as it was."""

    def __init__(self, path: str, resume: bool = False) -> None:
        self.path, self._resume, self._packer = path, resume, Packer(path)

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
        self.claim()
        number, whole, line = 0, 0, b"\n"
        try:
            with open_bytes(self.path) as lines:
                for line in lines:
                    number += 1
                    if line.strip():
                        yield decode_record(line)
                    whole += len(line)
        except CutShort:
            self._cut(number, whole)
        except RecordError as error:
            # A power cut leaves zero bytes where a write did not reach the disk.
            if line.endswith(b"\n") or not line.startswith((b"{", b"\0")):
                raise SctgError(f"cannot resume {self.path}: line {number}: {error}") from None
            self._cut(number - 1, whole)
        else:
            if not line.endswith(b"\n"):
                self.write("\n")

    def _cut(self, lines: int, size: int) -> None:
        """Keep so many lines, of this size in all. A gzip stream cannot be cut, so they are packed again."""
        with TemporaryFile() as spool, open_bytes(self.path) as earlier:
            if is_gzip(self.path):
                spool.writelines(map(self._packer.pack, islice(earlier, lines)))
                spool.seek(size := 0)
            self._stream.truncate(size)
            shutil.copyfileobj(spool, self._stream)
            self._stream.flush()

    def write(self, item: object) -> None:
        self._stream.write(self._packer.pack(as_bytes(item)))
        self._stream.flush()

    def is_terminal(self) -> bool:
        return self.path == STDIN and sys.stdout.isatty()

    def close(self) -> None:
        stream = self._stream
        # Even with nothing in it, a .gz file has a header.
        if is_gzip(self.path) and not stream.closed and (self._packer.is_open or not os.path.getsize(self.path)):
            stream.write(self._packer.end())
        stream.flush() if self.path == STDIN else stream.close()

    def release(self) -> None:
        """Give up the lock after a failure, without emptying a file that was not written."""
        if self.path != STDIN and "_locked" in vars(self):
            with suppress(OSError), closing(self._locked):
                if self._packer.is_open:
                    self._locked.write(self._packer.end())
