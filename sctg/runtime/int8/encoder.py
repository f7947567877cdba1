"""A BERT-like encoder with 8-bit weights. Its texts go through as one row of tokens, with no padding."""

from collections.abc import Sequence

import numpy as np

from sctg.runtime.int8 import kernels
from sctg.runtime.int8.matrix import Floats, Int8Matrix
from sctg.runtime.int8.packed import PackedNetwork

_MATRICES = "into_attention", "out_of_attention", "into_mlp", "out_of_mlp"


class Int8Encoder:
    def __init__(self, network: PackedNetwork) -> None:
        self._config, self._parts = network.config, network.parts
        self._layers = [
            [Int8Matrix(**self._parts[f"{number}.{name}"]) for name in _MATRICES]
            for number in range(self._config.num_hidden_layers)
        ]

    def hidden_states(self, texts: Sequence[Sequence[int]]) -> list[Floats]:
        """Return [token of any text, feature] for the embeddings, and then for each layer."""
        heads, embeddings = self._config.num_attention_heads, self._parts["embeddings"]
        edges = np.cumsum([0, *map(len, texts)])
        positions = embeddings["positions"][np.concatenate([np.arange(len(ids)) for ids in texts])]
        states = [self._normalised("first_norm", embeddings["tokens"][np.concatenate(texts)], positions)]
        tokens = len(positions)
        attended = np.empty((tokens, heads, self._config.hidden_size // heads), np.float32)
        no_bias = np.zeros(max(map(len, texts)) ** 2, np.float32)
        for number, (into_attention, out_of_attention, into_mlp, out_of_mlp) in enumerate(self._layers):
            kernels.attend_both_ways(
                into_attention(states[-1]).reshape(tokens, 3 * heads, -1), edges, no_bias, attended
            )
            stream = self._normalised(
                f"{number}.attention_norm", out_of_attention(attended.reshape(tokens, -1)), states[-1]
            )
            kernels.gelu(inner := into_mlp(stream))
            states.append(self._normalised(f"{number}.mlp_norm", out_of_mlp(inner), stream))
        return states

    def _normalised(self, name: str, update: Floats, stream: Floats) -> Floats:
        norm = self._parts[name]
        kernels.add_and_standardise(update, stream, norm["weight"], norm["bias"], self._config.layer_norm_eps)
        return update
