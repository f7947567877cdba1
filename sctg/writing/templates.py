"""Read the user's own sentence for each type of fact."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from sctg.core.errors import SctgError
from sctg.core.text import one_line
from sctg.english.realization.plain import SLOT
from sctg.english.statements import type_words

Templates = Mapping[str, str]
_SLOTS = ("value", "subject", "type", "title")


def load_templates(path: str) -> Templates:
    """Each line of the file is like: material = "{subject} is made of {value}." """
    try:
        table = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        example = 'material = "It is of {value}."'
        raise SctgError(f"{path}: not TOML in UTF-8, with lines like {example}: {error}") from None
    templates = {}
    for name, template in (table["templates"] if isinstance(table.get("templates"), dict) else table).items():
        slots = [slot.lower() for slot in SLOT.findall(template)] if isinstance(template, str) else []
        if unknown := [slot for slot in slots if slot not in _SLOTS]:
            raise SctgError(f"{path}: the template for {name} has {{{unknown[0]}}}; it may have {', '.join(_SLOTS)}")
        if "value" not in slots:
            raise SctgError(f"{path}: the template for {name} must be a string with {{value}} in it")
        templates[type_words(name).casefold()] = one_line(template)
    return templates
