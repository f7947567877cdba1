"""A style's sentence, as in "{title} has {beds} {beds|bedroom|bedrooms}[ and dates from {year}]"."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sctg.english.statements import type_words

TITLE = "title"
_PIECE = re.compile(r"(?P<escaped>\{\{|\}\}|\[\[|\]\])|\{(?P<slot>[^{}]*)\}|(?P<mark>[][{}])|[^][{}]+")


@lru_cache(maxsize=4096)
def type_key(name: str) -> str:
    """A column "On display" fills the slot {on_display}."""
    return type_words(name).casefold()


class Slot(NamedTuple):
    """A slot with plural `forms` writes one of them. Only a slot that `tells` uses its fact up."""

    type: str
    tells: bool
    forms: tuple[str, ...] = ()


class Part(NamedTuple):
    """`needs` are the types of all its slots, and `tells` those that it uses up."""

    pieces: tuple[str | Slot, ...]
    is_optional: bool
    needs: frozenset[str]
    tells: frozenset[str]


@dataclass(frozen=True)
class Pattern:
    parts: tuple[Part, ...]

    @property
    def slots(self) -> list[Slot]:
        return [piece for part in self.parts for piece in part.pieces if isinstance(piece, Slot)]

    def written_parts(self, known: Set[str], untold: Set[str]) -> tuple[list[Part], frozenset[str]] | None:
        """Return the parts that are written and the types that they tell, or None if the sentence cannot be used."""
        parts, told = [], frozenset[str]()
        for part in self.parts:
            if part.needs <= known and part.tells <= untold:
                parts.append(part)
                told |= part.tells
            elif not part.is_optional:
                return None
        return parts, told


def _slot(text: str) -> Slot:
    name, *forms = (piece.strip() for piece in text.split("|"))
    kind = type_key(name.removeprefix("~"))
    if not kind or len(forms) == 1:
        raise ValueError(f"{{{text}}} is no slot; write {{type}}, or {{type|singular|plural}}")
    return Slot(kind, not (forms or name.startswith("~") or kind == TITLE), tuple(forms))


def _part(pieces: list[str | Slot], is_optional: bool) -> Part:
    slots = [piece for piece in pieces if isinstance(piece, Slot)]
    if is_optional and not slots:
        raise ValueError("a part in brackets has no slot; write [[ and ]] for the brackets themselves")
    needs, tells = frozenset(slot.type for slot in slots), frozenset(slot.type for slot in slots if slot.tells)
    return Part(tuple(pieces), is_optional, needs, tells)


def parse_pattern(text: str) -> Pattern:
    """Raise ValueError for a mistake."""
    parts, pieces, is_optional = [], list[str | Slot](), False
    for found in _PIECE.finditer(text):
        if found["mark"] == ("]" if is_optional else "["):
            parts.append(_part(pieces, is_optional))
            pieces, is_optional = [], not is_optional
        elif mark := found["mark"]:
            raise ValueError(
                f"the {mark} at character {found.end()} has no partner; write {mark * 2} for the sign itself"
            )
        else:
            pieces.append(
                _slot(found["slot"]) if found["slot"] is not None else found[0][: 1 if found["escaped"] else None]
            )
    if is_optional:
        raise ValueError("a [ is never closed")
    return Pattern(tuple(part for part in (*parts, _part(pieces, False)) if part.pieces))


def escaped(text: str) -> str:
    return re.sub(r"[][{}]", lambda found: found[0] * 2, text)
