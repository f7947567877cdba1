"""Sampling from a causal model that keeps each document's cache from unit to unit."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from sctg.runtime.aliases import Network
from sctg.runtime.backend import Request
from sctg.runtime.backends.document_cache import DocumentCache, slots_needed
from sctg.runtime.backends.local import LocalModel
from sctg.runtime.batch_limit import smaller_batch
from sctg.runtime.engines.spans import Engine, Span
from sctg.runtime.tokens import Codec

_PROMPTS_A_STEP = 64


class CachedBackend(LocalModel):
    """Documents beyond `capacity` wait their turn. It falls when the device runs out of memory."""

    def __init__(
        self, network: Network, codec: Codec, batch_size: int, new_engine: Callable[[], Engine] | None = None
    ) -> None:
        super().__init__(network, codec)
        if new_engine is None:
            from sctg.runtime.engines.torch_engine import TorchEngine

            new_engine = partial(TorchEngine, network)
        self._new_engine, self._engine = new_engine, new_engine()
        self.capacity = batch_size
        self._documents: dict[int, DocumentCache] = {}

    def submit(self, document: int, request: Request) -> None:
        prompt = self.codec.prompt_ids(request.prompt)
        negative = self.codec.prompt_ids(request.negative_prompt) if request.negative_prompt else []
        slots = slots_needed(self.codec.context, request.count, request.max_tokens, bool(negative))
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
            self._start_again({number for number, one in self._documents.items() if one.open_candidates()} | {*active})
        finished = ((number, document) for number, document in active.items() if not document.open_candidates())
        return {number: [candidate.text for candidate in document.candidates] for number, document in finished}

    def release(self, document: int) -> None:
        self._documents.pop(document, None)

    def _start_again(self, unfinished: set[int]) -> None:
        """Every cache goes, and each unit starts again from its seed, so the same text is written."""
        requests = {number: document.request for number, document in self._documents.items() if number in unfinished}
        self._engine, self._documents = self._new_engine(), {}
        for number, request in requests.items():
            self.submit(number, request)

    def _step(self, documents: list[DocumentCache]) -> None:
        if self._engine.pads:  # In a step with a prompt, every other document would be padded to its length.
            reading = [document for document in documents if document.has_prompt_to_read]
            documents = reading[:_PROMPTS_A_STEP] or documents
        spans: list[Span] = []
        draws, rows = [], 0
        for document in documents:
            span, own = document.next_span(rows)
            spans.append(span)
            draws += own
            rows += span.wanted
        self.draw(self._engine.logits(spans), draws)
