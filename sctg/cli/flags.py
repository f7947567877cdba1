"""Declare a command's flags. Each one takes its type and its default from the keyword of the library's function."""

import inspect
from collections.abc import Callable, Mapping
from keyword import iskeyword
from typing import Any

import click

from sctg.api.arguments import ValueType
from sctg.cli.base import Command, Option
from sctg.core.version import __version__

# Under each heading of the help, a flag as it is typed, such as "-o --output FILE", and what it does.
Flags = Mapping[str, Mapping[str, str]]

SETTINGS = {"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 100}
version = click.version_option(__version__, message="sctg %(version)s")


def example_section(example: str) -> str:
    return "Example:\n\n\b\n" + "\n".join(f"  {line}" for line in example.splitlines())


def _option(usage: str, text: str, heading: str, keywords: Mapping[str, inspect.Parameter]) -> Option:
    names = [word for word in usage.split() if word.startswith("-")]
    values = usage.split()[len(names) :]
    name = next(one for one in names if one.startswith("--"))[2:].partition("/")[0].replace("-", "_")
    keyword = keywords[name + "_" * iskeyword(name)]
    allowed, required = ValueType(keyword.annotation), keyword.default is keyword.empty
    more: dict[str, Any] = {} if required else {"default": keyword.default}
    if allowed.choices:
        more["type"] = click.Choice(allowed.choices)
    elif limits := allowed.range:
        number = click.IntRange if int in allowed.types else click.FloatRange
        more |= {"type": number(limits.low, limits.high, limits.open), "metavar": "N" if int in allowed.types else "X"}  # type: ignore[arg-type]
    elif bool in allowed.types:
        more["is_flag"] = True
    if values:
        more |= {"metavar": " ".join(values), "nargs": len(values)}
    option = Option([*names, keyword.name], help=text, required=required, multiple=keyword.default == (), **more)
    option.heading = heading
    return option


def declare(function: Callable[..., object], flags: Flags, example: str) -> Callable[[Callable[..., None]], Command]:
    """Make the command for a function of the library. The docstring of the decorated callback is its help."""
    keywords = inspect.signature(function).parameters
    options = [_option(*flag, heading, keywords) for heading, group in flags.items() for flag in group.items()]
    reads = any(one.kind != one.KEYWORD_ONLY for one in keywords.values())
    files = [click.Argument(["files"], nargs=-1, metavar="[FILE]...")] if reads else []
    name = function.__name__.removeprefix("train_").strip("_").replace("_", "-")

    def decorate(callback: Callable[..., None]) -> Command:
        described = {"help": callback.__doc__, "epilog": example_section(example)}
        return version(Command(name, SETTINGS, callback, [*options, *files], **described))  # type: ignore[arg-type]

    return decorate
