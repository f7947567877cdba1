"""Lines from files or a pipe, with a size limit and a sign for when reading would wait."""

import gzip
import os
import re
import select
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from io import BufferedReader
from typing import cast

from sctg.core.errors import SctgError

MAX_LINE_BYTES = 16 * 1024 * 1024
STDIN = "-"
CHUNK_BYTES = 64 * 1024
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


class CutShort(SctgError):
    """A compressed file stops before its end."""


def file_prefix(path: str) -> str:
    return "" if path in (STDIN, "") else f"{path}: "


def is_gzip(path: str) -> bool:
    return path.lower().endswith(".gz")


@contextmanager
def open_bytes(path: str) -> Iterator[BufferedReader]:
    """Open stdin or a file, which is unpacked if its name ends in .gz."""
    with nullcontext(sys.stdin.buffer) if path == STDIN else (gzip.open if is_gzip(path) else open)(path, "rb") as file:
        try:
            yield cast(BufferedReader, file)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            if not is_gzip(path):
                raise
            if isinstance(error, EOFError):
                raise CutShort(f"{path}: the gzip file is cut short, or is still being written") from None
            raise SctgError(f"{path}: damaged, or not gzip as its name says: {error}") from None


def _chunks(path: str) -> Iterator[bytes | Pause]:
    with open_bytes(path) as stream:
        while is_gzip(path):
            yield stream.read1(CHUNK_BYTES)
        while True:
            pause = Pause()
            while not pause.wait and not select.select([stream], [], [], 0)[0]:
                yield pause
            yield os.read(stream.fileno(), CHUNK_BYTES)


def read_lines(path: str) -> Iterator[Line | Pause]:
    """Yield the lines of a file that are not blank. A regular file never pauses."""
    return split_lines(path, _chunks(path))


def split_lines(path: str, chunks: Iterable[bytes | Pause]) -> Iterator[Line | Pause]:
    """An empty chunk ends the file."""
    partial = bytearray()
    number, opens_file, discarding = 1, True, False
    for chunk in chunks:
        if isinstance(chunk, Pause):
            yield chunk
            continue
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
