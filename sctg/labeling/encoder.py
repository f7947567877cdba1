"""A vector for each sentence from any transformers encoder, which reads it alone or in a window of its document."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Self

import torch
from torch.nn.utils.rnn import pad_sequence

from sctg.labeling.inputs import Inputs, pooled_layers, windows
from sctg.runtime.aliases import Network
from sctg.runtime.devices import mixed_precision

# Padded tokens in one pass. A CPU gains nothing from a bigger pass, and pays for the padding.
_CPU_PASS_TOKENS = 512


def pool(states: Sequence[torch.Tensor], real: torch.Tensor) -> torch.Tensor:
    """`states` are an early, a middle and the last layer, each [row, token, feature]."""
    early, *later = states
    real = real[:, :, None]
    means = ((layer * real).sum(1) / real.sum(1) for layer in later)
    return torch.cat([early.masked_fill(~real, -torch.inf).amax(1), *means], dim=1)


class SentenceEncoder(torch.nn.Module):
    """A vector is three depths of the encoder, pooled, and then the cues."""

    def __init__(self, network: Network, inputs: Inputs) -> None:
        super().__init__()
        self.network, self.inputs = network, inputs
        self.training_precision = "fp32"
        self.hidden_size: int = network.config.hidden_size

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def documents(self, documents: Sequence[Sequence[str]], batch_size: int = 32) -> list[torch.Tensor]:
        """Encode documents, each its title and then its units, in shared batches."""
        texts = [text for document in documents for text in document]
        ids = self.inputs.token_ids(texts)
        order = sorted(range(len(ids)), key=lambda index: len(ids[index]))
        pooled = torch.cat([self._pool(rows) for rows in self._batches([ids[index] for index in order], batch_size)])
        rows = torch.cat([pooled[torch.tensor(order).argsort()], self.cues(texts)], dim=1)
        return list(torch.split(rows, list(map(len, documents))))

    def cues(self, texts: Sequence[str]) -> torch.Tensor:
        return torch.from_numpy(self.inputs.cues(texts)).to(self.device)

    def states(self, ids: torch.Tensor, mask: torch.Tensor) -> list[torch.Tensor]:
        with mixed_precision(self.training_precision, self.device):
            states = self.network(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
        return [states[layer].float() for layer in pooled_layers(len(states) - 1)]

    def _batches(self, shortest_first: list[list[int]], size: int) -> Iterator[list[list[int]]]:
        on_cpu = self.device.type == "cpu"
        batch: list[list[int]] = []
        for row in shortest_first:
            if len(batch) == size or (on_cpu and batch and (len(batch) + 1) * len(row) > _CPU_PASS_TOKENS):
                yield batch
                batch = []
            batch.append(row)
        yield batch

    def _pool(self, rows: list[list[int]]) -> torch.Tensor:
        padding = self.inputs.tokenizer.pad_token_id or 0
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=padding).to(self.device)
        lengths = torch.tensor([len(row) for row in rows], device=self.device)[:, None]
        real = torch.arange(ids.shape[1], device=self.device) < lengths
        return pool(self.states(ids, real.long()), real)


class WindowEncoder(SentenceEncoder):
    """Reads each sentence together with the title, the lead and its neighbours."""

    def train(self, mode: bool = True) -> Self:
        """The encoder's own dropout stays off: it rules out fused attention, and the head drops much already."""
        return super().train(False)

    def documents(self, documents: Sequence[Sequence[str]], batch_size: int = 32) -> list[torch.Tensor]:
        return [torch.cat([self._read(texts), self.cues(texts)], dim=1) for texts in documents]

    def _read(self, texts: Sequence[str]) -> torch.Tensor:
        """A window fills a pass by itself, so there is no padding, and no document's labels depend on its batch."""
        ids = self.inputs.token_ids(texts)
        vectors: dict[int, torch.Tensor] = {}
        for rows in windows(list(map(len, ids)), self.inputs.window):
            tokens = torch.tensor([[token for row in rows for token in ids[row]]], device=self.device)
            states = self.states(tokens, torch.ones_like(tokens))
            edges = pairwise(accumulate((len(ids[row]) for row in rows), initial=0))
            for row, (start, end) in zip(rows, edges, strict=True):
                if row not in vectors:
                    real = torch.ones(1, end - start, dtype=torch.bool, device=self.device)
                    vectors[row] = pool([layer[:, start:end] for layer in states], real)
        return torch.cat([vectors[row] for row in range(len(ids))])
