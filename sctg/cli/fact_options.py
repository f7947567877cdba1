"""Flags that name types of fact."""

import csv

import click

from sctg.cli import options
from sctg.core.text import one_line


def type_list(text: str) -> list[str]:
    """A name that holds a comma is given in double quotes."""
    names = [name for name in map(one_line, next(csv.reader([one_line(text)], skipinitialspace=True), [])) if name]
    if not names:
        raise click.BadParameter("it holds no name.")
    return names


def _order(ctx: click.Context, param: click.Parameter, value: str | None) -> list[str] | None:
    return None if value is None else type_list(value)


def order(text: str) -> options.Decorator:
    return click.option("--order", metavar="A,B,C", callback=_order, help=text)
