"""A labeller's network on the CPU without torch, which takes longer to import than an article takes to label.

It computes what `encoder.py` and `head.py` do, and a test holds the two together.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from safetensors.numpy import load_file
from threadpoolctl import ThreadpoolController

from sctg.core.sequences import chunks
from sctg.core.text import one_line
from sctg.labeling.config import HEAD_FILE, LabelerConfig
from sctg.labeling.inputs import POOLS, Inputs, pooled_layers, windows
from sctg.runtime.aliases import Tokenizer
from sctg.runtime.folder import ModelFolder
from sctg.runtime.int8 import kernels
from sctg.runtime.int8.encoder import Int8Encoder
from sctg.runtime.int8.matrix import Floats
from sctg.runtime.int8.packed import PackedNetwork

_SENTENCES_A_PASS = 12  # The activations of any more would not stay in the CPU's cache.


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    weights /= weights.sum(-1, keepdims=True)
    return np.asarray(weights)


class PackedLabelerNetwork:
    stack = staticmethod(np.stack)

    def __init__(self, network: PackedNetwork, tokenizer: Tokenizer, folder: ModelFolder) -> None:
        self._config = config = LabelerConfig(**folder.settings)
        self._inputs, self._encoder = Inputs(network, tokenizer, config.cues, config.window), Int8Encoder(network)
        self._hidden_size: int = network.config.hidden_size
        head = {name: weight.astype(np.float32) for name, weight in load_file(folder.path / HEAD_FILE).items()}
        self._mean, self._spread = head["mean"], head["spread"]
        names = (name.removeprefix("readers.0.") for name in head if name.startswith("readers.0."))
        self._readers = {name: np.stack([head[f"readers.{n}.{name}"] for n in range(config.readers)]) for name in names}
        self._threads = ThreadpoolController()

    def vectors(self, documents: Sequence[Sequence[str]], batch_size: int = 32) -> list[Floats]:
        lines = [list(map(one_line, texts)) for texts in documents]
        return [np.hstack([self._read(self._inputs.token_ids(texts)), self._inputs.cues(texts)]) for texts in lines]

    def _read(self, ids: list[list[int]]) -> Floats:
        size, vectors = self._inputs.window, {}
        for rows in windows(list(map(len, ids)), size) if size else chunks(range(len(ids)), _SENTENCES_A_PASS):
            texts = [ids[row] for row in rows]
            states = self._encoder.hidden_states([[token for text in texts for token in text]] if size else texts)
            early, *later = (states[layer] for layer in pooled_layers(len(states) - 1))
            for row, (start, end) in zip(rows, pairwise(accumulate(map(len, texts), initial=0)), strict=True):
                if row not in vectors:
                    vectors[row] = np.hstack([early[start:end].max(0), *(layer[start:end].mean(0) for layer in later)])
        return np.stack([vectors[row] for row in range(len(ids))])

    def probabilities(self, documents: Sequence[Floats], temperature: float = 1.0) -> Floats:
        """The documents are of one length. Return [unit of any document, class]."""
        # The threads of numpy's BLAS would go on spinning, and slow the kernels.
        with self._threads.limit(limits=1, user_api="blas"):
            logits = self._logits(np.stack(documents))[:, :, 1:]
        votes = _softmax(logits).mean(0).reshape(-1, logits.shape[-1])
        return _softmax(np.log(np.maximum(votes, 1e-30)) / temperature)

    def _linear(self, x: Floats, weight: str) -> Floats:
        """From [reader or 1, document, row, feature] to [reader, document, row, feature]."""
        flat = x.reshape(len(x), -1, x.shape[-1]) @ self._readers[weight].mT
        flat += self._readers[weight.replace("weight", "bias")][:, None]
        return np.reshape(flat, (len(flat), *x.shape[1:-1], -1))

    def _logits(self, documents: Floats) -> Floats:
        vectors = (documents - self._mean) / self._spread
        own = self._linear(vectors[None], "project.weight")
        if self._config.neighbours:
            own += self._linear(self._places(vectors if self._config.window else documents)[None], "place.weight")
        kernels.gelu(own.reshape(-1, own.shape[-1]))
        if self._config.neighbours:
            backward = self._gru(own[:, :, ::-1], "l0_reverse")[:, :, ::-1]
            own = np.concatenate([own, self._gru(own, "l0"), backward, own * own[:, :, :1]], axis=-1)
        return self._linear(own, "classify.weight")

    def _gru(self, rows: Floats, direction: str) -> Floats:
        given = self._linear(rows, f"gru.weight_ih_{direction}")
        width = given.shape[-1] // 3
        states = [np.zeros((*rows.shape[:2], width), np.float32)]
        for row in range(rows.shape[2]):
            new, old = given[:, :, row], self._linear(states[-1], f"gru.weight_hh_{direction}")
            gates = (1 + np.tanh((new + old)[..., : 2 * width] / 2)) / 2
            proposed = np.tanh(new[..., 2 * width :] + gates[..., :width] * old[..., 2 * width :])
            states.append(proposed + gates[..., width:] * (states[-1] - proposed))
        return np.stack(states[1:], axis=2)

    def _places(self, documents: Floats) -> Floats:
        topics = documents[:, :, (POOLS - 1) * self._hidden_size : POOLS * self._hidden_size]
        topics = topics / np.maximum(np.linalg.norm(topics, axis=2, keepdims=True), 1e-12)
        others = topics[:, :1], topics[:, 1:2], np.concatenate([topics[:, :1], topics[:, :-1]], axis=1)
        likeness = [5 * ((topics * other).sum(2) - 0.4) for other in others]
        position = np.broadcast_to(np.arange(topics.shape[1]), topics.shape[:2])
        features = [*likeness, *(5.0 * (position == row) for row in range(3)), np.log1p(position) - 2.4]
        return np.stack(features, axis=2, dtype=np.float32)
