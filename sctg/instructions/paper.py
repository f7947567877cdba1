"""The paper's layout: the visible roles, then the request with the inputs, then the text so far."""

from collections.abc import Sequence

from sctg.instructions.document import PLAIN, TAG, Brief, tag
from sctg.instructions.fitting import Count, newest_words, require_room

_PAST = "Roles so far:"
_FUTURE = "Roles still to come:"
_TEXT = "\nText so far:\n"
REQUEST = "Write the next"
PHRASES = (_PAST, _FUTURE, _TEXT.strip(), REQUEST, "Its role is")


def paper_prompt(brief: Brief, written: Sequence[str], mode: str, definitions: bool, unit: str) -> str:
    """Ask for the unit that follows `written`."""
    index = len(written)
    role = brief.plan[index]
    lines = [f"{tag(role)} means: {role.definition}\n"] if definitions and mode != PLAIN else []
    if mode in ("past", "full") and index > 0:
        lines.append(_role_line(_PAST, [tag(role) for role in brief.plan[:index]]))
    if mode == "full" and brief.plan[index + 1 :]:
        lines.append(_role_line(_FUTURE, [tag(role) for role in brief.plan[index + 1 :]]))
    subject = f' titled "{brief.title}"' if brief.title else ""
    wanted = "" if mode == PLAIN else f" Its role is {tag(role)}."
    lines.append(f"{REQUEST} {unit} of the {brief.schema.document}{subject}.{wanted}\n")
    head = "".join(lines) + brief.ingredients_line()
    return head.removesuffix("\n") + _TEXT + "".join(f"{text}\n" for text in written)


def has_definition(prompt: str) -> bool:
    return bool(TAG.match(prompt))


def _role_line(lead: str, tags: Sequence[str]) -> str:
    return f"{lead} {' '.join(tags)}\n"


def fit_prompt(prompt: str, count: Count, room: int) -> list[str]:
    """Return the prompt in pieces that take `room` tokens at most. The oldest text goes first."""
    head, marker, text = prompt.partition(_TEXT)
    head = _fit_roles(head + marker, count, room)
    room -= count(head)
    kept: list[str] = []
    for line in reversed(text.splitlines(keepends=True)):
        if count(line) > room:
            if not kept and room > 0:
                kept.append(newest_words(line, count, room))
            break
        kept.append(line)
        room -= count(line)
    return [head, *reversed(kept)]


def _fit_roles(head: str, count: Count, room: int) -> str:
    """A plan of hundreds of roles would fill the context alone. Then the farthest roles go."""
    lines = head.splitlines(keepends=True)
    inputs = "".join(line for line in lines if not line.startswith((_PAST, _FUTURE)))
    require_room(inputs, count, room)
    allowed = room - (room - count(inputs)) // 8
    reach = min(room, max(len(TAG.findall(line)) for line in lines)) if lines else 0
    while count(head) > allowed and head != inputs:
        reach = reach * 7 // 8
        head = "".join(_nearest_roles(line, reach) for line in lines)
    return head


def _nearest_roles(line: str, reach: int) -> str:
    if line.startswith(_PAST):
        return _role_line(_PAST, TAG.findall(line)[-reach:]) if reach else ""
    if line.startswith(_FUTURE):
        return _role_line(_FUTURE, TAG.findall(line)[:reach]) if reach else ""
    return line
