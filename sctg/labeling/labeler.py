"""A trained labeller."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from safetensors.torch import load_file

from sctg.core.text import one_line
from sctg.labeling.corpus import Documents, Prediction
from sctg.labeling.encoder import SentenceEncoder, WindowEncoder
from sctg.labeling.head import RoleHead
from sctg.runtime.batch_limit import BatchLimit
from sctg.runtime.devices import choose_device, choose_precision, set_precision
from sctg.runtime.folder import ModelFolder
from sctg.runtime.networks import Network, Tokenizer, load_network, loading

HEAD_FILE = "head.safetensors"
_RANKING_CONTEXT = 32
_REREAD_CONTEXT = 3
# Encoders whose labels have been measured in int8.
_INT8_BY_DEFAULT = ("bert", "distilbert", "roberta")
_Cache = dict[str, torch.Tensor]


@dataclass(frozen=True)
class LabelerConfig:
    """What it takes to build a labeller's network again."""

    classes: list[str]
    cues: list[str]
    readers: int
    neighbours: bool
    spans: bool = False
    window: int = 0
    temperature: float = 1.0
    depth: int = 0


class LabelerNetwork(torch.nn.Module):
    def __init__(self, network: Network, tokenizer: Tokenizer, config: LabelerConfig) -> None:
        super().__init__()
        parts = network, tokenizer, config.cues
        self.encoder = WindowEncoder(*parts, config.window) if config.window else SentenceEncoder(*parts)
        sizes = self.encoder.hidden_size, len(config.cues), len(config.classes), config.readers
        self.head = RoleHead(*sizes, config.neighbours, centred=bool(config.window))

    def count_tokens(self, texts: Sequence[str]) -> int:
        return sum(map(len, self.encoder.token_ids([one_line(text) for text in texts])))

    def vectors(self, documents: Sequence[Sequence[str]], batch_size: int = 32) -> list[torch.Tensor]:
        """Encode documents, each its title and then its units."""
        return self.encoder.documents([list(map(one_line, texts)) for texts in documents], batch_size)


class Labeler:
    def __init__(
        self, folder: ModelFolder, device: str = "auto", batch_size: int = 32, precision: str = "auto"
    ) -> None:
        folder.require("labeler")
        self.name, self.schema, self.batch_size = folder.name, folder.schema, batch_size
        where = choose_device(device, precision)
        with loading(folder.path):
            config = LabelerConfig(**folder.settings)
            self._network = LabelerNetwork(*load_network(folder, writes_text=False), config)
            self._network.head.load_state_dict(load_file(folder.path / HEAD_FILE))
            encoder = self._network.encoder.network
            if precision == "auto" and where.type == "cpu" and encoder.config.model_type in _INT8_BY_DEFAULT:
                precision = "int8"
            set_precision(encoder, choose_precision(precision, where))
            self._network.to(where).eval()
        self._limit = BatchLimit(batch_size)
        self._classes, self._config = config.classes, config

    @torch.inference_mode()
    def predict(self, documents: Documents) -> list[Prediction]:
        """For each title and its units, of which there is at least one, return each unit's role and probability."""
        predictions = []
        for vectors in self._vectors([[title, *texts] for title, texts in documents]):
            probs, columns = self._network.head.probabilities([vectors], self._config.temperature).max(1)
            predictions.append([(self._classes[c], p) for c, p in zip(columns.tolist(), probs.tolist(), strict=True)])
        return predictions

    @torch.inference_mode()
    def fit_alone(self, texts: Sequence[str], role: str) -> list[float]:
        """Return the chance that each text, with no title and no neighbours, has the role."""
        if self._config.window:
            return self._fit_last([["", text] for text in texts], role)
        rows = self._vectors([texts])[0]
        probs = self._network.head.probabilities([torch.stack([self._untitled, row]) for row in rows])
        return probs[:, self._classes.index(role)].tolist()

    @cached_property
    def _untitled(self) -> torch.Tensor:
        return self._vectors([[""]])[0][0]

    @torch.inference_mode()
    def _fit_last(self, documents: Sequence[Sequence[str]], role: str) -> list[float]:
        column = self._classes.index(role)
        return [self._network.head.probabilities([rows])[-1, column].item() for rows in self._vectors(documents)]

    def follow(self, title: str) -> "RoleScorer":
        return RoleScorer(self, title)

    @torch.inference_mode()
    def fit_next(self, earlier: list[str], candidates: Sequence[str], role: str, cache: _Cache) -> list[float]:
        """`earlier` is the title and the units so far. `cache` keeps their vectors from one call to the next."""
        if self._config.window:  # A vector depends on its neighbours, so the last few units are read again.
            return self._fit_last([[*earlier[:2], *earlier[2:][-_REREAD_CONTEXT:], last] for last in candidates], role)
        earlier = [*earlier[:2], *earlier[2:][-_RANKING_CONTEXT:]]
        wanted = dict.fromkeys([*earlier, *candidates])
        if missing := [text for text in wanted if text not in cache]:
            cache |= zip(missing, self._vectors([missing])[0], strict=True)
        for text in cache.keys() - wanted.keys():
            del cache[text]
        documents = [torch.stack([cache[text] for text in (*earlier, last)]) for last in candidates]
        probs = self._network.head.probabilities(documents).view(len(candidates), len(earlier), -1)
        return probs[:, -1, self._classes.index(role)].tolist()

    def _vectors(self, documents: Sequence[Sequence[str]]) -> list[torch.Tensor]:
        return self._limit.run(lambda: self._network.vectors(documents, self._limit.size), sum(map(len, documents)))


class RoleScorer:
    """Follows one document as it is written, and scores how well each candidate for the next unit fits a role."""

    def __init__(self, labeler: Labeler, title: str) -> None:
        self._labeler, self._title, self._cache = labeler, title, _Cache()

    def fit(self, written: Sequence[str], candidates: Sequence[str], role: str) -> list[float]:
        return self._labeler.fit_next([self._title, *written], candidates, role, self._cache)
