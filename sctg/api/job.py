"""One call's input, output and bad records."""

import io
import os
import re
import shutil
import stat
import sys
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Literal, Self, TypeVar
from weakref import WeakKeyDictionary

from sctg.api.arguments import FilePath, Records, pick, public, refuse
from sctg.core.errors import SctgError, UsageError
from sctg.core.lines import STDIN
from sctg.core.messages import log, progress
from sctg.core.output import Output, Packer, as_bytes
from sctg.core.records import Fields, Record
from sctg.core.resuming import Stage, pass_done
from sctg.core.streams import BadRecord, Reader, RecordStream, Shard, stop_at

Item = TypeVar("Item")

# The files that each lazy result has yet to read, so that a later stage does not write over them.
_SOURCES = WeakKeyDictionary[object, list[str]]()


@public()
def read(*files: FilePath) -> RecordStream:
    """Yield the records of JSON Lines files, or of stdin if none is named. A .gz file is unpacked."""
    return open_stream(files)


def open_stream(files: Sequence[FilePath], folders: bool = False) -> RecordStream:
    refuse(not all(isinstance(file, str | os.PathLike) for file in files), "the input must be the names of files")
    paths = [os.fspath(file) for file in files]
    for path in paths:
        if path != STDIN and stat.S_ISDIR(os.stat(path).st_mode) and not folders:
            raise SctgError(f"{path}: Is a directory")
    return RecordStream(paths)


@public()
def write(records: Iterable[Mapping[str, Any] | str] | str, file: FilePath = STDIN) -> None:
    """Write records as JSON Lines, or text as it is. The file changes only at the end, so it may be the input."""
    are_records = isinstance(records, Iterable) and not isinstance(records, Mapping)
    refuse(not (are_records and isinstance(file, str | os.PathLike)), "write() takes records, then a file")
    pieces = map(as_bytes, [records] if isinstance(records, str) else records)
    if file == STDIN:
        sys.stdout.writelines(piece.decode() for piece in pieces)
        return
    packer = Packer(os.fspath(file))
    with open(file, "ab"), TemporaryFile() as spool:
        spool.writelines(map(packer.pack, pieces))
        spool.write(packer.end())
        spool.seek(0)
        with open(file, "wb") as target:
            shutil.copyfileobj(spool, target)


@dataclass(frozen=True)
class InputOptions:
    on_error: Literal["stop", "skip"] = "stop"
    rejects: FilePath | None = None
    title_field: str | None = None
    text_field: str = "text"


@dataclass(frozen=True)
class FilterOptions(InputOptions):
    output: FilePath | None = None


@dataclass(frozen=True)
class BatchOptions(FilterOptions):
    shard: str = "1/1"
    resume: bool = False


class Job:
    """Use it in a `with`, or end it with `deliver`, so that its files are closed."""

    def __init__(self, records: Records, shared: Mapping[str, Any]) -> None:
        self._options = options = pick(BatchOptions, shared)
        refuse(options.resume and options.output in (None, STDIN), "--resume needs -o FILE")
        shard = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", options.shard)
        if not shard or not 1 <= int(shard[1]) <= int(shard[2]):
            raise UsageError(f"--shard {options.shard} is not K/N with K from 1 to N, such as 1/4")
        self._shard = Shard(int(shard[1]), int(shard[2]))
        self.fields = Fields(options.title_field, options.text_field)
        self._read: list[str] = []
        self._written: list[str] = []
        self._outputs: list[Output] = []
        self.records = self.read(records)
        self.output = None if options.output is None else self.open(options.output, options.resume)
        self._rejects = self.open(options.rejects) if options.rejects else None

    def read(self, records: Records, reader: Reader | None = None) -> RecordStream:
        """Put records under this call's rules for bad ones. `reader` takes the place of a file's usual one."""
        is_one = isinstance(records, str | bytes | Mapping) or not isinstance(records, Iterable)
        refuse(is_one, "the records must be an iterable of dictionaries, such as a list or sctg.read(FILE)")
        stream = records if isinstance(records, RecordStream) else RecordStream.of(records)
        stream.on_bad, stream.shard, stream.reader = self._on_bad, self._shard, reader or stream.reader
        sources = _SOURCES.get(records, []) if isinstance(records, Generator) else stream.paths
        self._read += sources
        _keep_apart(sources, self._written)
        return stream

    def read_other(self, source: FilePath | Records, reader: Reader | None = None) -> RecordStream:
        """A flag names a file, where a keyword may also hold the records themselves."""
        return self.read(read(source) if isinstance(source, str | os.PathLike) else source, reader)

    def systems(self, others: Sequence[Records]) -> list[tuple[str, RecordStream]]:
        """Name the records of each system to compare. Each file is a system, even where they were read together."""
        named = []
        for number, stream in enumerate([self.records, *map(self.read, others)], 1):
            files = [(path, self.read(read(path))) for path in stream.paths] if len(stream.paths) > 1 else []
            named += files or [(stream.paths[0] if stream.paths else f"system {number}" if others else STDIN, stream)]
        return named

    def reserve(self, path: str) -> None:
        """Refuse to write a file that this call reads, or writes already."""
        taken = os.path.realpath(path) in map(os.path.realpath, self._written)
        refuse(taken, f"two outputs name the same file, {path}")
        if os.path.isdir(path) or not Path(path).parent.is_dir():
            raise SctgError(f"{path}: {'Is a directory' if os.path.isdir(path) else 'No such file or directory'}")
        _keep_apart(self._read, [path])
        self._written.append(path)

    def open(self, path: FilePath, resume: bool = False) -> Output:
        if path != STDIN:
            self.reserve(os.fspath(path))
        self._outputs.append(Output(os.fspath(path), resume))
        return self._outputs[-1]

    def first_to_do(self, stage: Stage) -> Record | None:
        """Return the first good record that is not in the output yet, without taking it."""
        if self.output:
            self.output.claim()
            if self._options.resume:
                pass_done(self.records, self.output.earlier_records(), stage, self.output.path)
        return self.records.first_good(stage.check)

    def deliver(self, results: Iterable[Item]) -> Iterator[Item]:
        """Yield the results lazily. With `output`, write them there at once, and yield nothing."""
        if self.output is None:
            _SOURCES[lazy := self._lazily(results)] = self._read
            return lazy
        with self:
            for item in progress(results, self.output.is_terminal(), unit=" records", leave=False, delay=1):
                self.output.write(item)
        return iter(())

    def _lazily(self, results: Iterable[Item]) -> Iterator[Item]:
        with self:
            yield from results

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for output in self._outputs:
            output.release() if failure else output.close()

    def _on_bad(self, bad: BadRecord) -> None:
        if self._rejects:
            self._rejects.write(bad.as_record())
        if self._options.on_error == "stop":
            stop_at(bad)
        if bad.held is not None or not bad.dropped:
            log.warning("%s", bad, extra={"outcome": "held" if bad.dropped else "skipped"})


def _keep_apart(sources: Sequence[str], targets: Sequence[str]) -> None:
    for path in sources:
        for target in targets:
            with suppress(FileNotFoundError):
                source = os.fstat(sys.stdin.fileno()) if path == STDIN else os.stat(path)
                is_same = stat.S_ISREG(source.st_mode) and os.path.samestat(source, os.stat(target))
                refuse(is_same, f"{target} is also the input, and writing it would destroy it")


def check_figure_path(path: FilePath | None) -> None:
    if path is not None:
        refuse(Path(path).suffix.lower() not in (".png", ".svg", ".pdf"), "--plot must end in .png, .svg or .pdf")
        refuse(not Path(path).parent.is_dir(), f"--plot: there is no folder {Path(path).parent}")


def text_encoding(name: str | None) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(), name or "utf-8-sig").encoding
    except LookupError:
        raise UsageError(f"--encoding {name} is no text encoding; try cp1252, latin-1 or utf-16") from None
