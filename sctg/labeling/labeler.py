"""A trained labeller."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from safetensors import SafetensorError

from sctg.core.errors import ModelError
from sctg.labeling.anchoring import anchored
from sctg.labeling.config import LabelerConfig
from sctg.labeling.corpus import Documents, Prediction
from sctg.runtime.accelerators import prefers_int8
from sctg.runtime.batch_limit import BatchLimit
from sctg.runtime.folder import ModelFolder

_RANKING_CONTEXT = 32
_REREAD_CONTEXT = 3
# A sentence's vector is a numpy array, or a tensor that stays on its device.
_Vectors = Any
_Cache = dict[str, _Vectors]


def _load(folder: ModelFolder, device: str, precision: str) -> Any:
    if prefers_int8(device, precision):
        from sctg.labeling.packed import PackedLabelerNetwork
        from sctg.runtime.int8.store import recall

        if kept := recall(folder):
            try:
                return PackedLabelerNetwork(*kept, folder)
            except (OSError, KeyError, TypeError, SafetensorError) as error:
                raise ModelError(f"cannot load the model {folder.path}: {error}") from error
    from sctg.labeling.network import load_labeler_network

    return load_labeler_network(folder, device, precision)


class Labeler:
    def __init__(
        self, folder: ModelFolder, device: str = "auto", batch_size: int = 32, precision: str = "auto"
    ) -> None:
        folder.require("labeler")
        self.name, self.schema, self.batch_size = folder.name, folder.schema, batch_size
        self._network, self._limit = _load(folder, device, precision), BatchLimit(batch_size)
        self._config = LabelerConfig(**folder.settings)
        self._classes = self._config.classes

    def predict(self, documents: Documents) -> list[Prediction]:
        """For each title and its units, of which there is at least one, return each unit's role and probability."""
        predictions = []
        for vectors in self._vectors([[title, *texts] for title, texts in documents]):
            probs = self._network.probabilities([vectors], self._config.temperature)
            if self._config.anchor:
                probs = anchored(probs, self._classes.index(self._config.anchor))
            predictions.append([(self._classes[row.argmax()], float(row.max())) for row in probs])
        return predictions

    def fit_alone(self, texts: Sequence[str], role: str) -> list[float]:
        """Return the chance that each text, with no title and no neighbours, has the role."""
        if self._config.window:
            return self._fit_last(self._vectors([["", text] for text in texts]), role)
        return self._fit_last([self._network.stack([self._untitled, row]) for row in self._vectors([texts])[0]], role)

    @cached_property
    def _untitled(self) -> _Vectors:
        return self._vectors([[""]])[0][0]

    def _fit_last(self, documents: Sequence[_Vectors], role: str) -> list[float]:
        """The documents are of one length."""
        probs = self._network.probabilities(documents).reshape(len(documents), -1, len(self._classes))
        return list(probs[:, -1, self._classes.index(role)].tolist())

    def follow(self, title: str) -> "RoleScorer":
        return RoleScorer(self, title)

    def fit_next(self, earlier: list[str], candidates: Sequence[str], role: str, cache: _Cache) -> list[float]:
        """`earlier` is the title and the units so far. `cache` keeps their vectors from one call to the next."""
        if self._config.window:  # A vector depends on its neighbours, so the last few units are read again.
            earlier = [*earlier[:2], *earlier[2:][-_REREAD_CONTEXT:]]
            return self._fit_last(self._vectors([[*earlier, last] for last in candidates]), role)
        earlier = [*earlier[:2], *earlier[2:][-_RANKING_CONTEXT:]]
        wanted = dict.fromkeys([*earlier, *candidates])
        if missing := [text for text in wanted if text not in cache]:
            cache |= zip(missing, self._vectors([missing])[0], strict=True)
        for text in cache.keys() - wanted.keys():
            del cache[text]
        return self._fit_last(
            [self._network.stack([cache[text] for text in (*earlier, last)]) for last in candidates], role
        )

    def _vectors(self, documents: Sequence[Sequence[str]]) -> list[_Vectors]:
        sentences = sum(map(len, documents))
        return list(self._limit.run(lambda: self._network.vectors(documents, self._limit.size), sentences))


class RoleScorer:
    """Follows one document as it is written, and scores how well each candidate for the next unit fits a role."""

    def __init__(self, labeler: Labeler, title: str) -> None:
        self._labeler, self._title, self._cache = labeler, title, _Cache()

    def fit(self, written: Sequence[str], candidates: Sequence[str], role: str) -> list[float]:
        return self._labeler.fit_next([self._title, *written], candidates, role, self._cache)
