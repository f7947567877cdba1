"""Lines from files or a pipe, with a size limit and a sign for when reading would wait."""

import os
import re
import select
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass

MAX_LINE_BYTES = 16 * 1024 * 1024
STDIN = "-"
_CHUNK_BYTES = 64 * 1024
_KEPT_OF_LONG_LINE = 1024
TOO_LONG = f"longer than the limit of {MAX_LINE_BYTES // 2**20} MB"
_BLANK = re.compile(rb"(?:\xef\xbb\xbf)?\s*")


@dataclass(frozen=True)
class Line:
    """`fault` says why the line cannot be used, if the reader already knows.

    A record that a program handed over has no `path` and no `content`, and is in `given`.
    """

    path: str
    number: int
    content: bytes
    opens_file: bool
    fault: str = ""
    given: object = None


@dataclass
class Pause:
    """No line has arrived yet. Set `wait` to have the reader block until more bytes come."""

    wait: bool = False


def read_lines(path: str) -> Iterator[Line | Pause]:
    """Yield the lines of a file that are not blank. A regular file never pauses."""
    with nullcontext(sys.stdin.buffer) if path == STDIN else open(path, "rb") as stream:
        partial = bytearray()
        number, opens_file, discarding = 1, True, False
        while True:
            pause = Pause()
            while not pause.wait and not select.select([stream], [], [], 0)[0]:
                yield pause
            chunk = os.read(stream.fileno(), _CHUNK_BYTES)
            pieces = (chunk or b"\n").split(b"\n")
            for count, piece in enumerate(pieces, 1):
                if not discarding:
                    partial += piece
                if len(partial) > MAX_LINE_BYTES:
                    yield Line(path, number, bytes(partial[:_KEPT_OF_LONG_LINE]), opens_file, TOO_LONG)
                    partial.clear()
                    opens_file, discarding = False, True
                if count < len(pieces):
                    if not _BLANK.fullmatch(partial):
                        yield Line(path, number, bytes(partial).removesuffix(b"\r"), opens_file)
                        opens_file = False
                    partial.clear()
                    number, discarding = number + 1, False
            if not chunk:
                return
