"""Sampling from a causal model that keeps each document's cache from unit to unit."""

from itertools import islice

import numpy as np

from sctg.runtime.backend import Request
from sctg.runtime.backends.document_cache import GUIDED_TOKENS, DocumentCache
from sctg.runtime.backends.local import LocalModel
from sctg.runtime.backends.sampling import guided
from sctg.runtime.batch_limit import smaller_batch
from sctg.runtime.engines.spans import Engine
from sctg.runtime.engines.torch_engine import TorchEngine
from sctg.runtime.networks import Network
from sctg.runtime.tokens import Codec


class CachedBackend(LocalModel):
    """Documents beyond `capacity` wait their turn. It falls when the device runs out of memory."""

    def __init__(self, network: Network, codec: Codec, batch_size: int, engine: Engine | None = None) -> None:
        super().__init__(network, codec)
        self._engine = engine or TorchEngine(network)
        self.capacity = batch_size
        self._documents: dict[int, DocumentCache] = {}

    def submit(self, document: int, request: Request) -> None:
        prompt = self.codec.prompt_ids(request.prompt)
        negative = self.codec.prompt_ids(request.negative_prompt) if request.negative_prompt else []
        slots = self.codec.context + request.count * request.max_tokens
        slots += (request.count + 1) * GUIDED_TOKENS if negative else 0
        if document not in self._documents or self._documents[document].cache.capacity < slots:
            self._documents[document] = DocumentCache(self._engine.new_cache(slots), request)
        self._documents[document].begin(request, prompt, negative)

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

    def _afresh(self, document: DocumentCache) -> DocumentCache:
        fresh = DocumentCache(self._engine.new_cache(document.cache.capacity), document.request)
        fresh.begin(document.request, document.prompt, document.negative)
        return fresh

    def _step(self, documents: list[DocumentCache]) -> None:
        spans, draws = zip(*(document.next_span() for document in documents), strict=True)
        logits = np.split(self._engine.logits(list(spans)), np.cumsum([span.wanted for span in spans[:-1]], dtype=int))
        for document, rows, own in zip(documents, logits, draws, strict=True):
            scale = document.request.decoding.guidance_scale
            for candidates, row, negative in own:
                scores = rows[row] if negative is None else guided(rows[row], rows[negative], scale)
                self.extend(candidates, scores, document.prompt, document.request)
