"""A vector for each sentence from any transformers encoder, which reads it alone or in a window of its document."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Self

import torch
from torch.nn.utils.rnn import pad_sequence

from sctg.labeling.cues import cues_of
from sctg.runtime.devices import mixed_precision
from sctg.runtime.networks import Network, Tokenizer

POOLS = 3
_MAX_TOKENS = 128
_MAX_CHARACTERS = 16 * _MAX_TOKENS
# Padded tokens in one pass. A CPU gains nothing from a bigger pass, and pays for the padding.
_CPU_PASS_TOKENS = 512
# The title and the first unit are in every window, since a role says how a sentence bears on those.
_ALWAYS_IN_VIEW = 2


def pool(states: Sequence[torch.Tensor], real: torch.Tensor) -> torch.Tensor:
    """`states` are an early, a middle and the last layer, each [row, token, feature]."""
    early, *later = states
    real = real[:, :, None]
    means = ((layer * real).sum(1) / real.sum(1) for layer in later)
    return torch.cat([early.masked_fill(~real, -torch.inf).amax(1), *means], dim=1)


class SentenceEncoder(torch.nn.Module):
    """Pools three depths, since the last layer keeps a sentence's topic and drops its tense. Then come the cues."""

    def __init__(self, network: Network, tokenizer: Tokenizer, cues: Sequence[str]) -> None:
        super().__init__()
        self.network, self.tokenizer = network, tokenizer
        self.training_precision = "fp32"
        self.hidden_size: int = network.config.hidden_size
        self._cue_columns = {cue: column for column, cue in enumerate(cues)}
        # RoBERTa keeps two positions for itself. T5 names no limit, and XLNet's is -1.
        limit = getattr(network.config, "max_position_embeddings", -1)
        self.positions: int = limit - 2 if limit > 0 else 10**6
        self.max_tokens = min(_MAX_TOKENS, self.positions)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        heads = [text[:_MAX_CHARACTERS] for text in texts]
        encoded = self.tokenizer(heads, truncation=True, max_length=self.max_tokens, split_special_tokens=True)
        return [ids or [0] for ids in encoded["input_ids"]]

    def documents(self, documents: Sequence[Sequence[str]], batch_size: int = 32) -> list[torch.Tensor]:
        """Encode documents, each its title and then its units, in shared batches."""
        texts = [text for document in documents for text in document]
        ids = self.token_ids(texts)
        order = sorted(range(len(ids)), key=lambda index: len(ids[index]))
        pooled = torch.cat([self._pool(rows) for rows in self._batches([ids[index] for index in order], batch_size)])
        rows = torch.cat([pooled[torch.tensor(order).argsort()], self.cues(texts)], dim=1)
        return list(torch.split(rows, list(map(len, documents))))

    def cues(self, texts: Sequence[str]) -> torch.Tensor:
        cues = torch.zeros(len(texts), len(self._cue_columns))
        for row, text in enumerate(texts):
            found = cues_of(text[:_MAX_CHARACTERS]) & self._cue_columns.keys()
            cues[row, [self._cue_columns[cue] for cue in found]] = 1.0
        return cues.to(self.device)

    def states(self, ids: torch.Tensor, mask: torch.Tensor) -> list[torch.Tensor]:
        with mixed_precision(self.training_precision, self.device):
            states = self.network(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
        depth = len(states) - 1
        return [states[layer].float() for layer in (depth // 3, 2 * depth // 3, depth)]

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
        padding = self.tokenizer.pad_token_id or 0
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=padding).to(self.device)
        lengths = torch.tensor([len(row) for row in rows], device=self.device)[:, None]
        real = torch.arange(ids.shape[1], device=self.device) < lengths
        return pool(self.states(ids, real.long()), real)


def windows(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Yield runs of rows, of about equal length, that each fit `size` tokens with the rows that are always in view."""
    head = list(range(min(_ALWAYS_IN_VIEW, len(lengths))))
    room, rest = size - sum(lengths[: len(head)]), sum(lengths[len(head) :])
    aim = rest / max(1, -(-rest // room))
    run: list[int] = []
    filled = 0
    for row in range(len(head), len(lengths)):
        if filled >= aim or filled + lengths[row] > room:
            yield head + run
            run, filled = [], 0
        run.append(row)
        filled += lengths[row]
    yield head + run


class WindowEncoder(SentenceEncoder):
    """Reads each sentence together with the title, the lead and its neighbours."""

    def __init__(self, network: Network, tokenizer: Tokenizer, cues: Sequence[str], size: int) -> None:
        super().__init__(network, tokenizer, cues)
        self._size = min(size, self.positions)
        self.max_tokens = min(self.max_tokens, self._size // (_ALWAYS_IN_VIEW + 2))

    def train(self, mode: bool = True) -> Self:
        """The encoder's own dropout stays off: it rules out fused attention, and the head drops much already."""
        return super().train(False)

    def documents(self, documents: Sequence[Sequence[str]], batch_size: int = 32) -> list[torch.Tensor]:
        return [torch.cat([self._read(texts), self.cues(texts)], dim=1) for texts in documents]

    def _read(self, texts: Sequence[str]) -> torch.Tensor:
        """A window fills a pass by itself, so there is no padding, and no document's labels depend on its batch."""
        ids = self.token_ids(texts)
        vectors: dict[int, torch.Tensor] = {}
        for rows in windows(list(map(len, ids)), self._size):
            tokens = torch.tensor([[token for row in rows for token in ids[row]]], device=self.device)
            states = self.states(tokens, torch.ones_like(tokens))
            edges = pairwise(accumulate((len(ids[row]) for row in rows), initial=0))
            for row, (start, end) in zip(rows, edges, strict=True):
                if row not in vectors:
                    real = torch.ones(1, end - start, dtype=torch.bool, device=self.device)
                    vectors[row] = pool([layer[:, start:end] for layer in states], real)
        return torch.cat([vectors[row] for row in range(len(ids))])
