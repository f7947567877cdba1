"""What every command does alike: messages, exit codes, input and output."""

import atexit
import gc
import os
import signal
import stat
import sys
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import click
from tqdm import tqdm

from sctg.cli.output import Output
from sctg.core.errors import SctgError
from sctg.core.lines import STDIN, read_lines
from sctg.core.records import Fields, Record
from sctg.core.resuming import Stage, pass_done
from sctg.core.streams import WHOLE, BadRecord, Reader, RecordStream, Shard, stop_at

EXIT_FAILURE = 1
EXIT_SKIPPED = 3
EXIT_HELD = 4


def program_name() -> str:
    """Return `sctg-label` for both `sctg-label` and `sctg label`."""
    context = click.get_current_context()
    names = [step.command.name for step in (context.parent, context) if step and step.command.name != "sctg"]
    return f"sctg-{names[0]}"


def say(message: object) -> None:
    tqdm.write(f"{program_name()}: {' '.join(str(message).splitlines())}", file=sys.stderr)


def discard_stdout() -> None:
    """Once a write has failed, every later flush would fail too, the one at exit included."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class Command(click.Command):
    """The one place where failures become messages."""

    def invoke(self, ctx: click.Context) -> Any:
        _quieten_libraries()
        _collect_garbage_seldom()
        status = EXIT_FAILURE
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            discard_stdout()
            status = 0
        except SctgError as error:
            say(error)
        except OSError as error:
            discard_stdout()
            say(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
        except KeyboardInterrupt:
            status = 128 + signal.SIGINT
        raise click.exceptions.Exit(status)


def _quieten_libraries() -> None:
    """A good run prints nothing. These are read when the libraries are first imported."""
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    # Otherwise the hub's client calls home even to load from its cache.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    # The commands of a pipeline share the cores, and threads that spin while they wait starve each other.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    if not sys.warnoptions:
        warnings.simplefilter("ignore")


def _collect_garbage_seldom() -> None:
    """torch and transformers import a million lasting objects, and walking them takes seconds of a short run."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _keep_apart(sources: Sequence[str], targets: Sequence[str]) -> None:
    for path in sources or [STDIN]:
        source = os.fstat(sys.stdin.fileno()) if path == STDIN else os.stat(path)
        for target in targets:
            with suppress(FileNotFoundError):
                if stat.S_ISREG(source.st_mode) and os.path.samestat(source, os.stat(target)):
                    raise click.UsageError(f"{target} is also the input, and writing it would destroy it")


@dataclass
class Job:
    """One run's input, output and bad records."""

    files: Sequence[str]
    output_path: str
    skip: bool
    rejects_path: str | None
    fields: Fields
    shard: Shard = WHOLE
    resume: bool = False
    skipped: int = field(default=0, init=False)
    held: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        if self.resume and self.output_path == STDIN:
            raise click.UsageError("--resume needs -o FILE")
        self.output = Output(self.output_path, self.resume)
        self._rejects = Output(self.rejects_path) if self.rejects_path else None
        self._written: list[str] = []
        self._side_outputs: list[Output] = []
        for path in (self.output_path, self.rejects_path):
            if path is not None and path != STDIN:
                self.reserve(path)
        self.records = self.read(self.files)

    def read(self, paths: Sequence[str], reader: Reader = read_lines) -> RecordStream:
        _keep_apart(paths, self._written)
        return RecordStream(paths, self._on_bad, self.shard, reader)

    def reserve(self, path: str) -> None:
        """Refuse to write a file that this run reads, or writes already."""
        if os.path.realpath(path) in map(os.path.realpath, self._written):
            raise click.UsageError(f"two outputs name the same file, {path}")
        _keep_apart(self.files, [path])
        self._written.append(path)

    def side_output(self, path: str) -> Output:
        self.reserve(path)
        self._side_outputs.append(Output(path))
        return self._side_outputs[-1]

    def first_to_do(self, stage: Stage) -> Record | None:
        """Return the first good record that is not in the output yet, without taking it."""
        self.output.claim()
        if self.resume:
            pass_done(self.records, self.output.earlier_records(), stage, self.output_path)
        return self.records.first_good(stage.check)

    def write(self, results: Iterable[Record | str]) -> None:
        self.write_groups([result] for result in results)

    def write_groups(self, groups: Iterable[Iterable[Record | str]]) -> None:
        """Write what each record gave. The bar stays away when the output itself goes to the terminal."""
        hidden = True if self.output.is_terminal() else None
        counted = tqdm(groups, desc=program_name(), unit=" records", disable=hidden, leave=False, delay=1)
        for item in chain.from_iterable(counted):
            self.output.write(item)

    def finish(self) -> None:
        for output in (self.output, self._rejects, *self._side_outputs):
            if output:
                output.close()
        if self.held or self.skipped:
            click.get_current_context().exit(EXIT_HELD if self.held else EXIT_SKIPPED)

    def _on_bad(self, bad: BadRecord) -> None:
        if self._rejects:
            self._rejects.write(bad.as_record())
        if bad.held is not None:
            say(bad)
            self.held += 1
        if bad.dropped:
            return
        if not self.skip:
            stop_at(bad)
        say(bad)
        self.skipped += 1
