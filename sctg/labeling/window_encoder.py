"""A vector for each sentence, read together with the title, the lead and its neighbours."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Self

import torch

from sctg.labeling.encoder import SentenceEncoder, pool
from sctg.runtime.networks import Network, Tokenizer

# The title and the first unit are in every window, since a role says how a sentence bears on those.
_ALWAYS_IN_VIEW = 2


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
