"""A Llama-like network with 8-bit weights, run on the CPU without torch."""

from typing import Any

import numpy as np

from sctg.runtime.engines.spans import Span, join
from sctg.runtime.int8 import kernels
from sctg.runtime.int8.matrix import Floats, Int8Matrix
from sctg.runtime.int8.packed import Arrays, PackedNetwork
from sctg.runtime.int8.tiles import PANEL_WIDTH


class _Cache:
    """bfloat16, laid out as the panels that attention multiplies by."""

    def __init__(self, layers: int, heads: int, slots: int, features: int) -> None:
        panels = -(-slots // PANEL_WIDTH)
        self.capacity = panels * PANEL_WIDTH
        self.keys = np.zeros((layers, heads, panels, features, PANEL_WIDTH), np.uint16)
        self.values = np.zeros((layers, heads, features // PANEL_WIDTH, self.capacity, PANEL_WIDTH), np.uint16)

    def move(self, slots: list[int], start: int) -> None:
        targets = list(range(start, start + len(slots)))
        if slots != targets:
            (panels, lanes), (new_panels, new_lanes) = np.divmod(slots, PANEL_WIDTH), np.divmod(targets, PANEL_WIDTH)
            self.keys[:, :, new_panels, :, new_lanes] = self.keys[:, :, panels, :, lanes]
            self.values[:, :, :, targets] = self.values[:, :, :, slots]


class _Layer:
    def __init__(self, parts: dict[str, Arrays], number: int) -> None:
        self.attention_norm = parts[f"{number}.attention_norm"]["weight"]
        self.into_attention = Int8Matrix(**parts[f"{number}.into_attention"])
        self.out_of_attention = Int8Matrix(**parts[f"{number}.out_of_attention"])
        self.mlp_norm = parts[f"{number}.mlp_norm"]["weight"]
        self.into_mlp = Int8Matrix(**parts[f"{number}.into_mlp"])
        self.out_of_mlp = Int8Matrix(**parts[f"{number}.out_of_mlp"])


class Int8Engine:
    pads = False

    def __init__(self, network: PackedNetwork) -> None:
        parts, self._config = network.parts, network.config
        self._features: int = self._config.head_dim
        self._embeddings, self._cosines, self._sines = (
            parts["embeddings"][name] for name in ("tokens", "cosines", "sines")
        )
        self._layers = [_Layer(parts, number) for number in range(self._config.num_hidden_layers)]
        self._final_norm, self._head = parts["final_norm"]["weight"], Int8Matrix(**parts["head"])

    def new_cache(self, slots: int) -> _Cache:
        return _Cache(len(self._layers), self._config.num_key_value_heads, slots, self._features)

    def logits(self, spans: list[Span]) -> Floats:
        config, epsilon = self._config, self._config.rms_norm_eps
        heads, rotated_heads = config.num_attention_heads, config.num_attention_heads + config.num_key_value_heads
        ids, positions, starts, wanted = join(spans)
        table, biases = _describe(spans, starts)
        cosines, sines = self._cosines[positions], self._sines[positions]
        stream = self._embeddings[ids]
        update, normalised = np.zeros_like(stream), np.empty_like(stream)
        attended = np.empty((len(ids), heads, self._features), np.float32)
        gated = np.empty((len(ids), config.intermediate_size), np.float32)
        for number, layer in enumerate(self._layers):
            kernels.add_and_normalise(stream, update, layer.attention_norm, epsilon, normalised)
            vectors = layer.into_attention(normalised).reshape(len(ids), -1, self._features)
            kernels.rotate(vectors, rotated_heads, cosines, sines)
            kernels.attend(vectors, number, table, biases, attended)
            update = layer.out_of_attention(attended.reshape(len(ids), -1))
            kernels.add_and_normalise(stream, update, layer.mlp_norm, epsilon, normalised)
            kernels.gate(layer.into_mlp(normalised).reshape(len(ids), 2, -1), gated)
            update = layer.out_of_mlp(gated)
        kernels.add_and_normalise(stream, update, self._final_norm, epsilon, normalised)
        return self._head(normalised[wanted])


def _describe(spans: list[Span], starts: list[int]) -> tuple[Any, Floats]:
    """Return the spans as `kernels.attend` reads them."""
    rows, bias_start = [], 0
    for span, start in zip(spans, starts, strict=True):
        cache, (new, filled) = span.cache, span.visible.shape
        # The kernel checks no bounds.
        if not len(span.ids) == new <= filled <= cache.capacity:
            raise IndexError(f"{len(span.ids)} tokens do not fit slots {filled - new} to {filled} of {cache.capacity}")
        rows.append((cache.keys.ctypes.data, cache.values.ctypes.data, cache.capacity, start, new, filled, bias_start))
        bias_start += new * filled
    visible = np.concatenate([span.visible.ravel() for span in spans])
    return np.array(rows, np.int64), np.where(visible, np.float32(0), kernels.HIDDEN)
