"""Sampling from a causal model that keeps each document's cache from unit to unit."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

import torch

from sctg.generation.backend import Request
from sctg.generation.cache import DocumentCache, Span, use_document_caches
from sctg.generation.local import LocalModel
from sctg.generation.sampling import draw_token
from sctg.models.networks import Network
from sctg.models.tokens import Codec


@dataclass
class _Candidate:
    """`slots` are the places in the cache of those of `ids` that the network has read."""

    random: random.Random
    ids: list[int] = field(default_factory=list)
    slots: list[int] = field(default_factory=list)
    text: str = ""
    done: bool = False


def _shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(first), len(second)))


class _Document:
    def __init__(self, cache: DocumentCache, request: Request) -> None:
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
        self.candidates = [_Candidate(random.Random(f"{request.seed}/{number}")) for number in range(request.count)]

    def open_candidates(self) -> list[_Candidate]:
        return [candidate for candidate in self.candidates if not candidate.done]

    def next_tokens(self) -> tuple[list[int], list[int], torch.Tensor, list[list[_Candidate]]]:
        """Return the tokens to read, their positions, what each sees, and who draws from each of the last logits."""
        start, length = self._filled, len(self.prompt)
        if start < length:
            self._filled = length
            visible = torch.ones(length - start, length, dtype=torch.bool).tril(start)
            return self.prompt[start:], list(range(start, length)), visible, [self.candidates]
        active = self.open_candidates()
        self._filled += len(active)
        visible = torch.zeros(len(active), self._filled, dtype=torch.bool)
        visible[:, :length] = True
        for row, candidate in enumerate(active):
            candidate.slots.append(start + row)
            visible[row, candidate.slots] = True
        positions = [length + len(candidate.ids) - 1 for candidate in active]
        return [candidate.ids[-1] for candidate in active], positions, visible, [[candidate] for candidate in active]


class CachedBackend(LocalModel):
    def __init__(self, network: Network, codec: Codec, batch_size: int) -> None:
        super().__init__(network, codec)
        use_document_caches(network)
        self.capacity = batch_size
        self._documents: dict[int, _Document] = {}

    @torch.inference_mode()
    def submit(self, document: int, request: Request) -> None:
        slots = self.codec.context + request.count * request.max_tokens
        if document not in self._documents or self._documents[document].cache.capacity < slots:
            self._documents[document] = _Document(DocumentCache(self.network.config.num_hidden_layers, slots), request)
        self._documents[document].begin(request, self.codec.prompt_ids(request.prompt))

    def collect(self) -> dict[int, list[str]]:
        active = {number: document for number, document in self._documents.items() if document.open_candidates()}
        while all(document.open_candidates() for document in active.values()):
            self._step(list(active.values()))
        finished = ((number, document) for number, document in active.items() if not document.open_candidates())
        return {number: [candidate.text for candidate in document.candidates] for number, document in finished}

    def release(self, document: int) -> None:
        self._documents.pop(document, None)

    @torch.inference_mode()
    def _step(self, documents: list[_Document]) -> None:
        ids: list[int] = []
        positions: list[int] = []
        rows: list[int] = []
        spans, drawers = [], []
        for document in documents:
            tokens, places, visible, groups = document.next_tokens()
            spans.append(Span(document.cache, slice(len(ids), len(ids) + len(tokens)), visible))
            ids += tokens
            positions += places
            rows += range(len(ids) - len(groups), len(ids))
            drawers += [(document, group) for group in groups]
        device = self.network.device
        logits = self.network(
            input_ids=torch.tensor([ids], device=device),
            position_ids=torch.tensor([positions], device=device),
            logits_to_keep=torch.tensor(rows, device=device),
            use_cache=False,
            spans=spans,
        ).logits[0]
        logits[:, self.never] = -torch.inf
        for row, (document, group) in zip(logits.float().cpu(), drawers, strict=True):
            for candidate in group:
                self._extend(candidate, row, document)

    def _extend(self, candidate: _Candidate, logits: torch.Tensor, document: _Document) -> None:
        request = document.request
        logits = self.penalise_phrases(logits, document.prompt + candidate.ids, request.decoding.phrase_penalty)
        if not candidate.ids:
            logits[self.never_first] = -torch.inf
        token = draw_token(logits, request.decoding, candidate.random.random())
        if token in self.end_tokens:
            candidate.done = True
            return
        candidate.ids.append(token)
        candidate.text = self.codec.decode(candidate.ids)
        candidate.done = len(candidate.ids) >= request.max_tokens or request.finished(candidate.text)
