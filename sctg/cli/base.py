"""What every command does alike: it shows the library's log, and turns failures into messages and exit codes."""

import atexit
import gc
import logging
import os
import signal
import sys
import warnings
from typing import Any

import click
from click.core import ParameterSource
from tqdm import tqdm

from sctg.core.errors import SctgError, UsageError
from sctg.core.lines import STDIN
from sctg.core.messages import log
from sctg.core.output import Output

EXIT_FAILURE = 1
EXIT_BY_OUTCOME = {"skipped": 3, "held": 4}


class Option(click.Option):
    heading = "Options"


class _Messages(logging.Handler):
    """Training reports go to stdout, and all else to stderr."""

    def __init__(self, program: str) -> None:
        super().__init__()
        self.program, self.status = program, 0

    def emit(self, record: logging.LogRecord) -> None:
        self.status = max(self.status, EXIT_BY_OUTCOME.get(getattr(record, "outcome", ""), 0))
        try:
            if hasattr(record, "report"):
                Output(STDIN).write(record.report)
            else:
                tqdm.write(f"{self.program}: {' '.join(record.getMessage().splitlines())}", file=sys.stderr)
        except BrokenPipeError:
            _discard_stdout()  # A reader that leaves early, such as `head`, must not end hours of training.


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> None:
        _prepare_process()
        names = [step.command.name for step in (ctx.parent, ctx) if step and step.command.name != "sctg"]
        messages = _Messages(f"sctg-{names[0]}")
        log.setLevel(logging.INFO)
        log.addHandler(messages)
        log.propagate = False  # A library may have set up the root logger, which would repeat each line.
        # A flag that was not given is left to the function's own default.
        given = (name for name in ctx.params if ctx.get_parameter_source(name) != ParameterSource.DEFAULT)
        ctx.params = {name: ctx.params[name] for name in given}
        try:
            super().invoke(ctx)
            ctx.exit(messages.status)
        except BrokenPipeError:
            _discard_stdout()
            ctx.exit(0)
        except UsageError as error:
            ctx.fail(str(error))
        except SctgError as error:
            log.error("%s", error)
        except OSError as error:
            _discard_stdout()
            log.error("%s", f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)
        finally:
            log.removeHandler(messages)
        ctx.exit(EXIT_FAILURE)

    def option_groups(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        """Return each flag with its help, under its heading."""
        groups: dict[str, list[Any]] = {}
        for option in self.get_params(ctx):
            if described := isinstance(option, click.Option) and option.get_help_record(ctx):
                groups.setdefault(getattr(option, "heading", "Help"), []).append(described)
        return groups

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, rows in self.option_groups(ctx).items():
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=24)


def _discard_stdout() -> None:
    """Once a write has failed, every later flush would fail too, the one at exit included."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _prepare_process() -> None:
    # A good run prints nothing. These are read when the libraries are first imported.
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
    # torch and transformers import a million lasting objects, and walking them takes seconds of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
