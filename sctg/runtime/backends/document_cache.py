"""What one document's cache holds: a prompt, and the candidates that share it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sctg.runtime.backend import Request
from sctg.runtime.backends.local import Candidate, Draw
from sctg.runtime.engines.spans import Cache, Span

# Guidance reads each token twice. After this many, the text so far holds the model to its course.
GUIDED_TOKENS = 16


def slots_needed(context: int, candidates: int, max_tokens: int, is_guided: bool) -> int:
    return context + candidates * max_tokens + is_guided * (candidates + 1) * GUIDED_TOKENS


@dataclass
class CachedCandidate(Candidate):
    """`slots` are the places in the cache of those of `ids` that were read after the prompt.

    `negative_slots` are their places after the negative prompt.
    """

    slots: list[int] = field(default_factory=list)
    negative_slots: list[int] = field(default_factory=list)


def _shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(first), len(second)))


class DocumentCache:
    """After the prompt's slots come those of the negative prompt's own tokens, and then those of the candidates."""

    def __init__(self, cache: Cache, request: Request) -> None:
        self.cache, self.request = cache, request
        self.prompt: list[int] = []
        self.negative: list[int] = []
        self.candidates: list[CachedCandidate] = []
        self._filled = self._shared = 0

    def begin(self, request: Request, prompt: list[int], negative: list[int]) -> None:
        """Keep as much of the cache as the new prompt starts with: the old prompt, and then the chosen candidate."""
        reusable = prompt[:-1]  # The last token is read in any case, for its logits.
        kept = _shared_length(self.prompt, reusable)
        if kept == len(self.prompt):
            matches = (known.slots[: _shared_length(known.ids, reusable[kept:])] for known in self.candidates)
            slots: list[int] = max(matches, key=len, default=[])
            self.cache.move(slots, kept)
            kept += len(slots)
        self.request, self.prompt, self.negative, self._filled = request, prompt, negative, kept
        self._shared = _shared_length(prompt, negative[:-1])
        self.candidates = [CachedCandidate.drawn_for(request, number) for number in range(request.count)]

    def open_candidates(self) -> list[CachedCandidate]:
        return [candidate for candidate in self.candidates if not candidate.done]

    @property
    def has_prompt_to_read(self) -> bool:
        return self._filled < len(self.prompt)

    def next_span(self, first_row: int) -> tuple[Span, list[Draw]]:
        """Return the tokens to read next, and who draws from their logits, which will start at `first_row`."""
        return self._prompts(first_row) if self.has_prompt_to_read else self._last_tokens(first_row)

    def _prompts(self, first_row: int) -> tuple[Span, list[Draw]]:
        start, length, own = self._filled, len(self.prompt), self.negative[self._shared :]
        self._filled = length + len(own)
        visible = np.tri(self._filled - start, self._filled, start, dtype=bool)
        visible[length - start :, self._shared : length] = False
        positions = [*range(start, length), *range(self._shared, len(self.negative))]
        span = Span(self.cache, self.prompt[start:] + own, positions, visible, 1 + len(own))
        return span, [
            Draw(self.candidates, self.prompt, self.request, first_row, first_row + len(own) if own else None)
        ]

    def _last_tokens(self, first_row: int) -> tuple[Span, list[Draw]]:
        active, length = self.open_candidates(), len(self.prompt)
        written = len(active[0].ids)
        is_guided = bool(self.negative) and written < GUIDED_TOKENS
        rows = [(slice(length), length, candidate.slots) for candidate in active]
        if is_guided:
            seen = np.r_[: self._shared, length : length + len(self.negative) - self._shared]
            rows += [(seen, len(self.negative), candidate.negative_slots) for candidate in active]
        visible = np.zeros((len(rows), self._filled + len(rows)), dtype=bool)
        for row, (prompt_slots, _, slots) in enumerate(rows):
            slots.append(self._filled + row)
            visible[row, prompt_slots] = visible[row, slots] = True
        self._filled += len(rows)
        ids = [candidate.ids[-1] for candidate in active] * (1 + is_guided)
        span = Span(self.cache, ids, [before + written - 1 for _, before, _ in rows], visible, len(rows))
        return span, [
            Draw([one], self.prompt, self.request, row, row + len(active) if is_guided else None)
            for row, one in enumerate(active, first_row)
        ]
