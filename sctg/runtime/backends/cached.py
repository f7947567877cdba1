"""Sampling from a causal model that keeps each document's cache from unit to unit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from sctg.runtime.backend import Request
from sctg.runtime.backends.local import Candidate, LocalModel
from sctg.runtime.batch_limit import smaller_batch
from sctg.runtime.engines.spans import Cache, Engine, Span
from sctg.runtime.engines.torch_engine import TorchEngine
from sctg.runtime.networks import Network
from sctg.runtime.tokens import Codec


@dataclass
class _Candidate(Candidate):
    """`slots` are the places in the cache of those of `ids` that the network has read."""

    slots: list[int] = field(default_factory=list)


def _shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(first), len(second)))


class _Document:
    def __init__(self, cache: Cache, request: Request) -> None:
        self.cache, self.request = cache, request
        self.prompt: list[int] = []
        self.candidates: list[_Candidate] = []
        self._filled = 0

    def begin(self, request: Request, prompt: list[int]) -> None:
        """Keep as much of the cache as the new prompt starts with: the old prompt, and then the chosen candidate."""
        reusable = prompt[:-1]  # The last token is read in any case, for its logits.
        kept = _shared_length(self.prompt, reusable)
        if kept == len(self.prompt):
            matches = (known.slots[: _shared_length(known.ids, reusable[kept:])] for known in self.candidates)
            slots: list[int] = max(matches, key=len, default=[])
            self.cache.move(slots, kept)
            kept += len(slots)
        self.request, self.prompt, self._filled = request, prompt, kept
        self.candidates = [_Candidate.drawn_for(request, number) for number in range(request.count)]

    def open_candidates(self) -> list[_Candidate]:
        return [candidate for candidate in self.candidates if not candidate.done]

    def next_span(self) -> tuple[Span, list[list[_Candidate]]]:
        """Return the tokens to read, and who draws from each of their wanted logits."""
        start, length = self._filled, len(self.prompt)
        if start < length:
            self._filled = length
            visible = np.tri(length - start, length, start, dtype=bool)
            return Span(self.cache, self.prompt[start:], list(range(start, length)), visible, 1), [self.candidates]
        active = self.open_candidates()
        self._filled += len(active)
        visible = np.zeros((len(active), self._filled), dtype=bool)
        visible[:, :length] = True
        for row, candidate in enumerate(active):
            candidate.slots.append(start + row)
            visible[row, candidate.slots] = True
        ids = [candidate.ids[-1] for candidate in active]
        positions = [length + len(candidate.ids) - 1 for candidate in active]
        return Span(self.cache, ids, positions, visible, len(active)), [[candidate] for candidate in active]


class CachedBackend(LocalModel):
    """Documents beyond `capacity` wait their turn. It falls when the device runs out of memory."""

    def __init__(self, network: Network, codec: Codec, batch_size: int, engine: Engine | None = None) -> None:
        super().__init__(network, codec)
        self._engine = engine or TorchEngine(network)
        self.capacity = batch_size
        self._documents: dict[int, _Document] = {}

    def submit(self, document: int, request: Request) -> None:
        slots = self.codec.context + request.count * request.max_tokens
        if document not in self._documents or self._documents[document].cache.capacity < slots:
            self._documents[document] = _Document(self._engine.new_cache(slots), request)
        self._documents[document].begin(request, self.codec.prompt_ids(request.prompt))

    def collect(self) -> dict[int, list[str]]:
        while True:
            waiting = (pair for pair in self._documents.items() if pair[1].open_candidates())
            active = dict(islice(waiting, self.capacity))
            try:
                while all(document.open_candidates() for document in active.values()):
                    self._step(list(active.values()))
                break
            except RuntimeError as error:
                self.capacity = smaller_batch(len(active), error)
            # Every cache goes, and each unit starts again from its seed, so the same text is written.
            self._documents = {
                number: self._afresh(document) if document.open_candidates() else document
                for number, document in self._documents.items()
            }
        finished = ((number, document) for number, document in active.items() if not document.open_candidates())
        return {number: [candidate.text for candidate in document.candidates] for number, document in finished}

    def release(self, document: int) -> None:
        self._documents.pop(document, None)

    def _afresh(self, document: _Document) -> _Document:
        fresh = _Document(self._engine.new_cache(document.cache.capacity), document.request)
        fresh.begin(document.request, document.prompt)
        return fresh

    def _step(self, documents: list[_Document]) -> None:
        spans, drawers = [], []
        for document in documents:
            span, groups = document.next_span()
            spans.append(span)
            drawers += [(document, group) for group in groups]
        logits = self._engine.logits(spans)
        for row, (document, group) in zip(logits, drawers, strict=True):
            self.extend(group, row, document.prompt, document.request)
