"""Helpers for keeping a prompt inside the context."""

from bisect import bisect_left
from collections.abc import Callable

from sctg.core.errors import RecordError

Count = Callable[[str], int]

# No tokenizer packs more than this into a token on average, so longer text is refused unread.
_CHARACTERS_PER_TOKEN = 16


def require_room(inputs: str, count: Count, room: int) -> None:
    if len(inputs) > room * _CHARACTERS_PER_TOKEN or count(inputs) > room:
        raise RecordError(
            f"the title and other inputs need more than the {max(room, 0)} tokens that the context has for them; "
            "shorten them, or raise --context"
        )


def newest_words(text: str, count: Count, room: int) -> str:
    """Return the longest end of the text that fits, cut at a space."""
    words = text[-room * _CHARACTERS_PER_TOKEN :].split(" ")
    first = bisect_left(range(len(words)), True, key=lambda start: count(" ".join(words[start:])) <= room)
    return " ".join(words[first:])
