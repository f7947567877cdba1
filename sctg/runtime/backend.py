"""What a writer needs of a language model."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from sctg.core.errors import RecordError
from sctg.core.records import Record
from sctg.core.schema import Decoding


@dataclass(frozen=True)
class Guidance:
    """`fit` gives the chance that each unfinished text is of the wanted kind, and `weight` how much that counts."""

    fit: Callable[[Sequence[str]], list[float]]
    weight: float


@dataclass(frozen=True)
class Request:
    """`count` continuations of one prompt. A continuation may stop once `finished` holds for its text.

    With a guidance scale, each token is pushed away from what would follow `negative_prompt`.
    A local model writes only what `allows` holds for. A continuation's end is put to it as a line break.
    """

    prompt: list[str]
    count: int
    decoding: Decoding
    max_tokens: int
    seed: int
    finished: Callable[[str], bool]
    guidance: Guidance | None = None
    negative_prompt: list[str] | None = None
    allows: Callable[[str], bool] | None = None


class Backend(Protocol):
    """Serves several documents at once, each with one request at a time."""

    capacity: int

    def count(self, text: str) -> int:
        """Return the text's length in tokens."""

    def prompt_room(self, completion_tokens: int) -> int:
        """Return how many tokens a prompt may have."""

    def submit(self, document: int, request: Request) -> None: ...

    def collect(self) -> Mapping[int, list[str] | RecordError]:
        """Work until at least one request is done, and return by document its continuations, or why it failed."""

    def release(self, document: int) -> None:
        """Forget whatever was kept for a finished document."""


# Yields requests and is sent their continuations, so that many documents can share one back end.
Run = Generator[Request, list[str], Record]
