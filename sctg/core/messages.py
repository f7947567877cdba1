"""The library prints nothing. It logs, and a command shows the log."""

import logging
from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

log = logging.getLogger("sctg")
log.addHandler(logging.NullHandler())


def warn(message: str) -> None:
    log.warning("warning: %s", message)


def progress(items: Iterable[Item], hidden: bool = False, **style: Any) -> "tqdm[Item]":
    """The bar shows only on a terminal, and only if the log's own level has been set to INFO or lower."""
    return tqdm(items, disable=None if 0 < log.level <= logging.INFO and not hidden else True, **style)
