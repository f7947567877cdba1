"""What the importers share: each gives a line of JSON for a record, so bad ones are handled as in any input."""

import io
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from sctg.core.errors import RecordError
from sctg.core.jsonl import encode_record
from sctg.core.lines import MAX_LINE_BYTES, STDIN, TOO_LONG, Line, is_gzip, open_bytes
from sctg.core.records import JsonObject

DEFAULT_ENCODING = "utf-8-sig"


@contextmanager
def open_seekable(path: str) -> Iterator[IO[bytes]]:
    """For a format whose index is at its end."""
    with open_bytes(path) as stream, TemporaryFile() as spool:
        if is_copied := path == STDIN or is_gzip(path) or not stream.seekable():
            shutil.copyfileobj(stream, spool)
            spool.seek(0)
        yield spool if is_copied else stream


def unpacked(name: str | Path) -> Path:
    """The name that a file has without its .gz."""
    return Path(name).with_suffix("") if is_gzip(str(name)) else Path(name)


def entry(path: str, number: int, raw: bytes, make: Callable[[], JsonObject]) -> Line:
    """`raw` is what the rejects keep if no record can be made."""
    try:
        content = encode_record(make())
        if len(content) > MAX_LINE_BYTES:
            raise RecordError(TOO_LONG)
    except UnicodeDecodeError:
        return Line(path, number, raw, opens_file=False, fault="it holds binary data; leave that out with --drop")
    except (RecordError, ValueError, RecursionError) as error:
        return Line(path, number, raw, opens_file=False, fault=str(error))
    return Line(path, number, content, opens_file=False)


def wrong_encoding(encoding: str) -> str:
    name = "UTF-8" if encoding == DEFAULT_ENCODING else encoding
    return f"not {name} text; name its encoding with --encoding, such as cp1252 or utf-16"


def whole_text(raw: bytes, encoding: str) -> str:
    if len(raw) > MAX_LINE_BYTES:
        raise RecordError(TOO_LONG)
    try:
        text = io.TextIOWrapper(io.BytesIO(raw), encoding).read()
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise RecordError(wrong_encoding(encoding))
    return text.removeprefix("\ufeff")


def is_hidden(relative: str) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in Path(relative).parts)


def files_under(folder: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        if (
            unpacked(path).suffix.lower() in suffixes
            and path.is_file()
            and not is_hidden(str(path.relative_to(folder)))
        ):
            yield path
