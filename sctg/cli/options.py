"""Flags that are the same in every command that has them."""

import io
import math
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from sctg import __version__
from sctg.cli.base import Command, Job
from sctg.core.errors import SchemaError
from sctg.core.lines import STDIN
from sctg.core.records import UNIT_KINDS, Fields, Record
from sctg.core.schema import DEFAULT_SCHEMA, Schema, built_in_names, load_schema
from sctg.core.streams import WHOLE, Shard
from sctg.corpora.entries import DEFAULT_ENCODING

Callback = Callable[..., Any]
Decorator = Callable[[Callback], Callback]

SETTINGS = {"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 100}
_FIGURE_FORMATS = (".png", ".svg", ".pdf")
POSITIVE = click.IntRange(min=1)

version = click.version_option(__version__, message="sctg %(version)s")


class Number(click.FloatRange):
    """A range that also refuses NaN, which passes every comparison."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


def stack(*decorators: Decorator) -> Decorator:
    def apply(callback: Callback) -> Callback:
        for decorator in reversed(decorators):
            callback = decorator(callback)
        return callback

    return apply


def example_section(example: str) -> str:
    return "Example:\n\n\b\n" + "\n".join(f"  {line}" for line in example.splitlines())


def command(name: str, example: str) -> Callable[[Callback], click.Command]:
    def apply(callback: Callback) -> click.Command:
        made = click.command(name, cls=Command, epilog=example_section(example), context_settings=SETTINGS)(callback)
        return version(made)

    return apply


output = click.option(
    "-o", "--output", metavar="FILE", default=STDIN, show_default="stdout", help="Write to this file."
)


def _as_job(callback: Callback) -> Callback:
    @wraps(callback)
    def run(
        files: tuple[str, ...],
        on_error: str,
        rejects: str | None,
        title_field: str | None,
        text_field: str,
        output: str = STDIN,
        shard: Shard = WHOLE,
        resume_output: bool = False,
        **flags: Any,
    ) -> None:
        job = Job(files, output, on_error == "skip", rejects, Fields(title_field, text_field), shard, resume_output)
        callback(job, **flags)
        job.finish()

    return run


reads_records = stack(
    click.argument("files", nargs=-1, metavar="[FILE]..."),
    click.option(
        "--on-error",
        type=click.Choice(["stop", "skip"]),
        default="stop",
        help="Stop at a bad record, or name it, go on and exit with 3.",
    ),
    click.option("--rejects", metavar="FILE", help="Keep each bad line here, with its reason."),
    click.option("--title-field", metavar="KEY", show_default="title, else headline", help="The key of the title."),
    click.option("--text-field", metavar="KEY", default="text", help="The key of the text."),
    _as_job,
)
filters_records = stack(output, reads_records)


def _shard(ctx: click.Context, param: click.Parameter, value: str) -> Shard:
    found = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", value)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter(f"{value} is not K/N with K from 1 to N, such as 1/4.")
    return Shard(int(found[1]), int(found[2]))


batch_job = stack(
    click.option("--shard", metavar="K/N", default="1/1", callback=_shard, help="Do every Nth record, from the Kth."),
    click.option(
        "--resume", "resume_output", is_flag=True, help="Go on after the records that the -o file holds, or start it."
    ),
    filters_records,
)

schema = click.option(
    "--schema",
    "schema_name",
    metavar="NAME|FILE",
    show_default="the record's, else news",
    help=f"The roles: {', '.join(built_in_names())} or a TOML file.",
)
device = click.option(
    "--device", type=click.Choice(["auto", "cpu", "cuda", "mps"]), default="auto", help="Where the model runs."
)
definitions = click.option("--definitions", is_flag=True, help="Put the role's definition first (paper layout).")


def figure_path(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value is not None and Path(value).suffix.lower() not in _FIGURE_FORMATS:
        raise click.BadParameter(f"the name must end in {', '.join(_FIGURE_FORMATS)}.")
    if value is not None and not Path(value).parent.is_dir():
        raise click.BadParameter(f"there is no folder {Path(value).parent}.")
    return value


def _encoding(ctx: click.Context, param: click.Parameter, name: str | None) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(), name or DEFAULT_ENCODING).encoding
    except LookupError:
        raise click.BadParameter(f"{name} is no text encoding; try cp1252, latin-1 or utf-16.") from None


encoding = click.option(
    "--encoding", metavar="NAME", callback=_encoding, show_default="utf-8", help="Of a sheet or text, such as cp1252."
)


def precision(text: str, *more: str) -> Decorator:
    return click.option("--precision", type=click.Choice(["auto", "fp32", "bf16", *more]), default="auto", help=text)


def seed(text: str) -> Decorator:
    return click.option("--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", default=0, help=text)


def unit(text: str, default: str | None = "sentence") -> Decorator:
    return click.option("--unit", type=click.Choice(UNIT_KINDS), default=default, help=text)


def given_schema(name: str | None) -> Schema | None:
    return None if name is None else load_schema(name)


def schema_for_run(given: Schema | None, first: Record | None) -> Schema:
    """Return the schema of the flag, else of the first record. A record that disagrees is refused later."""
    if given is not None:
        return given
    name = (first or {}).get("schema")
    if not isinstance(name, str):
        return load_schema(DEFAULT_SCHEMA)
    if name in built_in_names():
        return load_schema(name)
    if re.fullmatch(r"[\w -]{1,100}", name) and Path(f"{name}.toml").is_file():
        return load_schema(f"{name}.toml")
    raise SchemaError(f"the first record's schema {name!r} is not built in; give its file with --schema")


def refuse_inline_definitions(layout: str | None, definitions: bool) -> None:
    if definitions and layout == "inline":
        raise click.UsageError("--definitions needs the paper layout; the inline layout has no place for them")
