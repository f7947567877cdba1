"""Perplexity of a text under a causal language model."""

import math
from collections.abc import Iterator, Sequence

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from sctg.core.errors import ModelError
from sctg.core.records import Record
from sctg.runtime.aliases import Network, Tokenizer
from sctg.runtime.batch_limit import BatchLimit
from sctg.runtime.cache import cached_by_model
from sctg.runtime.devices import choose_device
from sctg.runtime.folder import ModelFolder
from sctg.runtime.networks import load_network
from sctg.runtime.tokens import Codec
from sctg.scoring.metric import Counts, Figures, Metric, scored_text

_CONTEXT = 1024


@cached_by_model
def _load(model: ModelFolder | str, device: str) -> tuple[Network, Tokenizer]:
    network, tokenizer = load_network(model, writes_text=True)
    return network.to(choose_device(device)), tokenizer


class Perplexity(Metric):
    """Weighted by token, in fp32. A long text is read in windows that overlap by half, and each token counts once."""

    scores_own_text = True
    name = "perplexity"

    def __init__(self, model: ModelFolder | str, device: str = "auto", batch_size: int = 1) -> None:
        self._model = model if isinstance(model, str) else model.name
        network, tokenizer = _load(model, device)
        self._codec = Codec(network, tokenizer, _CONTEXT)
        if self._codec.encoder_decoder:
            raise ModelError(f"{self._model} is an encoder-decoder, and perplexity needs a causal model")
        self._network, self._limit = network, BatchLimit(batch_size)
        marks = [token for token in (tokenizer.bos_token_id, tokenizer.eos_token_id) if token is not None]
        self._start = self._codec.prefix or marks[:1]

    def count(self, records: Sequence[Record]) -> list[Counts]:
        counts = [{"loss": 0.0, "tokens": 0.0} for _ in records]
        windows = [(number, one) for number, record in enumerate(records) for one in self._windows(record)]
        longest_first = sorted(windows, key=lambda window: len(window[1][0]))[::-1]
        losses = self._limit.map(self._losses, [window for _, window in longest_first])
        for (number, (ids, first)), loss in zip(longest_first, losses, strict=True):
            counts[number]["loss"] += loss
            counts[number]["tokens"] += len(ids) - first
        return list(counts)

    def _windows(self, record: Record) -> Iterator[tuple[list[int], int]]:
        """Yield tokens, and the place of the first of them that is scored."""
        text = scored_text(record).encode("utf-8", "ignore").decode()
        ids, context = [*self._start, *self._codec.encode(text)], self._codec.context
        scored = max(1, len(self._start))
        while scored < len(ids):
            start = max(0, scored - context // 2)
            yield ids[start : start + context], scored - start
            scored = start + context

    @torch.inference_mode()
    def _losses(self, windows: Sequence[tuple[list[int], int]]) -> list[float]:
        # Padding on the right is never seen by the tokens before it.
        rows = pad_sequence([torch.tensor(ids) for ids, _ in windows], batch_first=True).to(self._network.device)
        logits = self._network(input_ids=rows, use_cache=False).logits
        return [
            cross_entropy(own[first - 1 : len(ids) - 1], row[first : len(ids)], reduction="sum").item()
            for own, row, (ids, first) in zip(logits, rows, windows, strict=True)
        ]

    def figures(self, totals: Counts) -> Figures:
        return {self.name: math.exp(totals["loss"] / totals["tokens"])} if totals["tokens"] else {}

    def signature(self, records: Sequence[Record]) -> str:
        return f"model:{self._model}|context:{self._codec.context}"
