"""The inline layout: the inputs, for `full` the plan, then each unit on a line behind its role's tag."""

from collections.abc import Sequence
from dataclasses import dataclass

from sctg.instructions.document import PLAIN, PLAIN_TAG, Brief, tag
from sctg.instructions.fitting import Count, newest_words, require_room

PLAN = "Plan:"


def unit_line(text: str) -> str:
    return f" {text}\n"


def inputs_of(brief: Brief) -> str:
    document = brief.schema.document
    return f"{document[0].upper()}{document[1:]}: {brief.title}".rstrip() + f"\n{brief.ingredients_line()}"


@dataclass(frozen=True)
class Outline:
    """A document in the inline layout, less its text."""

    inputs: str
    tags: tuple[str, ...]
    mode: str

    @classmethod
    def of(cls, brief: Brief, mode: str) -> "Outline":
        return cls(inputs_of(brief), tuple(PLAIN_TAG if mode == PLAIN else tag(role) for role in brief.plan), mode)

    def plan_line(self, first: int = 0, last: int | None = None) -> str:
        return f"{PLAN} {' '.join(self.tags[first:last])}\n" if self.mode == "full" else ""

    def earlier_unit(self, index: int, text: str) -> list[str]:
        """Return a finished unit as later units see it."""
        return [unit_line(text)] if self.mode == "local" else [self.tags[index], unit_line(text)]


class Window:
    """The part of a growing document that is in the context.

    The oldest units go half a context at a time, so that a cache of the rest stays good for many units.
    """

    def __init__(self, outline: Outline, count: Count, room: int, history: int = 0) -> None:
        self._outline, self._count, self._most_history = outline, count, history or room
        longest_tag = max(outline.tags, key=len, default="")
        require_room(outline.inputs + longest_tag, count, room - 2)
        self._room = room - count(outline.inputs)
        self.first = 0

    def prompt(self, written: Sequence[str]) -> list[str]:
        """Return, in pieces, the prompt for the unit that follows `written`."""
        index = len(written)
        request = self._outline.tags[index]
        plan = self._plan_line()
        room = self._room - self._count(plan) - self._count(request)
        if self._size(self._history(written)) > (most := min(room, self._most_history)):
            while self.first < index - 1 and self._size(self._history(written)) > most // 2:
                self.first += 1
            plan = self._plan_line()
            room = self._room - self._count(plan) - self._count(request)
        history = self._history(written)
        if self._size(history) > room:
            history = [newest_words(history[-1], self._count, room)] if room > 0 else []
        return [self._outline.inputs, plan, *history, request]

    def _history(self, written: Sequence[str]) -> list[str]:
        units = range(self.first, len(written))
        return [piece for index in units for piece in self._outline.earlier_unit(index, written[index])]

    def _size(self, pieces: Sequence[str]) -> int:
        return sum(map(self._count, pieces))

    def _plan_line(self) -> str:
        """The whole plan, unless that would crowd out the text: then the part from the oldest unit in view."""
        # A model that needs a short history takes a long plan for a list of tags to go on with.
        allowed = min(self._room, self._most_history) * 3 // 4
        line, shown = self._outline.plan_line(), min(len(self._outline.tags), self._room)
        if self._count(line) > allowed:
            while self._count(line) > min(self._room // 3, allowed):
                line = self._outline.plan_line(self.first, self.first + shown) if shown else ""
                shown = shown * 3 // 4
        return line
