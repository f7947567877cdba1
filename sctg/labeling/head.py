"""From the vectors of a document's title and units to scores for each role."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from sctg.labeling.inputs import POOLS

_PLACE_FEATURES = 7
_WIDTH = 192
_DROPOUT = 0.4
_CUE_WEIGHT = 6.0


class _Classifier(nn.Module):
    """A BiGRU over the title and the units."""

    def __init__(self, features: int, classes: int, neighbours: bool) -> None:
        super().__init__()
        self.project = nn.Linear(features, _WIDTH)
        self.place = nn.Linear(_PLACE_FEATURES, _WIDTH) if neighbours else None
        self.gru = nn.GRU(_WIDTH, _WIDTH // 2, bidirectional=True) if neighbours else None
        self.classify = nn.Linear(_WIDTH * (3 if neighbours else 1), classes)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, vectors: torch.Tensor, places: torch.Tensor, lengths: list[int]) -> torch.Tensor:
        own = self.project(self.dropout(vectors))
        if self.gru is None or self.place is None:
            seen = functional.gelu(own)
        else:
            own = functional.gelu(own + self.place(places))
            packed, _ = self.gru(pack_sequence(list(self.dropout(own).split(lengths)), enforce_sorted=False))
            with_title = torch.cat([document * document[0] for document in own.split(lengths)])
            seen = torch.cat([own, torch.cat(unpack_sequence(packed)), with_title], dim=1)
        scores: torch.Tensor = self.classify(self.dropout(seen))
        return scores


class RoleHead(nn.Module):
    """An ensemble of small classifiers, or `readers`: with a few hundred documents, each one alone is noisy."""

    mean: torch.Tensor
    spread: torch.Tensor

    def __init__(
        self, hidden_size: int, cues: int, classes: int, readers: int, neighbours: bool, centred: bool = False
    ) -> None:
        """The vectors of one window are all alike, so they have to be `centred` before they are compared."""
        super().__init__()
        self._centred = centred
        self._hidden_size, self._pooled = hidden_size, POOLS * hidden_size
        features = self._pooled + cues
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("spread", torch.full((features,), 1 / _CUE_WEIGHT))
        self.readers = nn.ModuleList(_Classifier(features, classes, neighbours) for _ in range(readers))

    def standardise_on(self, vectors: torch.Tensor) -> None:
        pooled = vectors[:, : self._pooled]
        self.mean[: self._pooled] = pooled.mean(0)
        self.spread[: self._pooled] = pooled.std(0, correction=0) + 0.01

    def forward(self, documents: Sequence[torch.Tensor]) -> torch.Tensor:
        """Row 0 of a document is its title. Return logits as [reader, unit of any document, class]."""
        lengths = [len(document) for document in documents]
        vectors = (torch.cat(list(documents)) - self.mean) / self.spread
        places = torch.cat([self._places(rows) for rows in (vectors.split(lengths) if self._centred else documents)])
        is_unit = torch.cat([torch.arange(length, device=vectors.device) > 0 for length in lengths])
        return torch.stack([reader(vectors, places, lengths)[is_unit] for reader in self.readers])

    def probabilities(self, documents: Sequence[torch.Tensor], temperature: float = 1.0) -> torch.Tensor:
        logits: torch.Tensor = self(documents)
        return (logits.softmax(-1).mean(0).log() / temperature).softmax(-1)

    def _places(self, document: torch.Tensor) -> torch.Tensor:
        """Return each row's similarity to the title, the first unit and the previous unit, and its position."""
        topics = functional.normalize(document[:, self._pooled - self._hidden_size : self._pooled], dim=1)
        others = (topics[:1], topics[1:2], torch.cat([topics[:1], topics[:-1]]))
        likeness = [5 * ((topics * other).sum(1) - 0.4) for other in others]
        position = torch.arange(len(document), device=document.device, dtype=document.dtype)
        return torch.stack([*likeness, *(5.0 * (position == row) for row in range(3)), position.log1p() - 2.4], dim=1)
