"""What the loop over a plan needs of a language model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from sctg.core.schema import Decoding


@dataclass(frozen=True)
class Request:
    """`count` continuations of one prompt. A continuation may stop once `finished` holds for its text."""

    prompt: list[str]
    count: int
    decoding: Decoding
    max_tokens: int
    seed: int
    finished: Callable[[str], bool]


class Backend(Protocol):
    """Serves several documents at once, each with one request at a time."""

    capacity: int

    def count(self, text: str) -> int:
        """Return the text's length in tokens."""

    def prompt_room(self, completion_tokens: int) -> int:
        """Return how many tokens a prompt may have."""

    def submit(self, document: int, request: Request) -> None: ...

    def collect(self) -> dict[int, list[str]]:
        """Work until at least one request is done, and return the continuations by document."""

    def release(self, document: int) -> None:
        """Forget whatever was kept for a finished document."""
