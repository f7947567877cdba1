"""Write man/ from the commands' help and docs/record.md: python scripts/make_man_pages.py [FOLDER]"""

import inspect
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from sctg.cli import main as cli
from sctg.cli.base import Command
from sctg.core.version import __version__

ROOT = Path(__file__).parent.parent
EXIT_STATUS = {
    "0": "Done, or the reader closed the pipe.",
    "1": "Failure.",
    "2": "Wrong usage.",
    "3": "Records were skipped.",
    "4": "A check held a record back.",
}
_ESCAPES = str.maketrans({"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", '"': r"\(dq"})


def escape(text: str) -> str:
    escaped = re.sub(r"[^\x00-\x7f]", lambda found: rf"\[u{ord(found[0]):04X}]", text.translate(_ESCAPES))
    return rf"\&{escaped}" if escaped.startswith(".") else escaped


def heading(name: str, section: int, summary: str) -> Iterator[str]:
    yield f'.TH "{name.upper()}" {section} "" "sctg {__version__}" "sctg manual"'
    yield from (".ad l", ".nh", ".SH NAME", rf"{escape(name)} \- {escape(summary)}")


def paragraphs(text: str) -> Iterator[str]:
    for paragraph in inspect.cleandoc(text).split("\n\n"):
        yield from (".PP", escape(" ".join(paragraph.split())))


def entry(term: str, text: str) -> Iterator[str]:
    yield from (".TP", rf"\fB{escape(term)}\fR", escape(text))


def option_entries(context: click.Context) -> Iterator[str]:
    if isinstance(command := context.command, Command):
        for title, rows in command.option_groups(context).items():
            yield f".SS {escape(title)}"
            yield from (line for row in rows for line in entry(*row))
    else:
        yield from (line for one in command.get_params(context) for line in entry(*one.get_help_record(context) or ()))


def example(command: click.Command) -> Iterator[str]:
    lines = str(command.epilog).partition("\b\n")[2].splitlines()
    yield from (".PP", ".nf", *(escape(line.removeprefix("  ")) for line in lines), ".fi")


def command_page(name: str, command: click.Command) -> Iterator[str]:
    context = click.Context(command, info_name=name, **command.context_settings)
    children = list(subcommands(context))
    yield from heading(name, 1, command.get_short_help_str(200).rstrip("."))
    yield from (".SH SYNOPSIS", rf"\fB{escape(name)}\fR {escape(' '.join(command.collect_usage_pieces(context)))}")
    yield from (".SH DESCRIPTION", *paragraphs(command.help or ""), ".SH OPTIONS", *option_entries(context))
    if name == "sctg":
        yield ".SH COMMANDS"
        for child in children:
            yield from entry(f"sctg-{child.info_name}(1)", child.command.get_short_help_str(200))
        children = []
    for child in children:
        yield f".SH {escape(child.command_path.upper())}"
        yield from (*paragraphs(child.command.help or ""), *option_entries(child))
    yield ".SH EXAMPLE"
    for shown in [child.command for child in children] or [command]:
        yield from example(shown)
    yield ".SH EXIT STATUS"
    for status, meaning in EXIT_STATUS.items():
        yield from entry(status, meaning)
    yield from (".SH SEE ALSO", escape("sctg(1), sctg-record(5)"))


def subcommands(context: click.Context) -> Iterator[click.Context]:
    group = context.command
    if isinstance(group, click.Group):
        for name in group.list_commands(context):
            if command := group.get_command(context, name):
                yield click.Context(command, parent=context, info_name=name)


def record_page(markdown: str) -> Iterator[str]:
    """The page uses headings, paragraphs, tables of two columns and fenced examples, and nothing else."""
    yield from heading("sctg-record", 5, "The JSON Lines that sctg's commands read and write")
    for block in markdown.strip().split("\n\n"):
        lines = block.replace("`", "").splitlines()
        if block.startswith("#"):
            yield f".SH {escape(lines[0].lstrip('# ').upper())}"
        elif block.startswith("|"):
            for row in lines[2:]:
                yield from entry(*row.strip("| ").split(" | "))
        elif block.startswith("```"):
            yield from (".PP", ".nf", *map(escape, block.splitlines()[1:-1]), ".fi")
        else:
            yield from paragraphs("\n".join(lines))
    yield from (".SH SEE ALSO", "sctg(1)")


def main(folder: Path) -> None:
    pages = {"sctg.1": command_page("sctg", cli.command)}
    for child in subcommands(click.Context(cli.command)):
        pages[f"sctg-{child.info_name}.1"] = command_page(f"sctg-{child.info_name}", child.command)
    pages["sctg-record.5"] = record_page((ROOT / "docs" / "record.md").read_text(encoding="utf-8"))
    for name, lines in pages.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="ascii")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "man")
