"""transformers' own network, on any device, with its attention replaced by one that reads each document's cache."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from sctg.runtime.engines.spans import Span, join
from sctg.runtime.networks import Network

_ATTENTION = "sctg_per_document"
# Each is tested against transformers' own forward pass. Any other runs through `generate`.
ARCHITECTURES = ("gpt2", "gpt_neox", "llama", "mistral", "phi3", "qwen2", "qwen3")


def has_plain_attention(network: Network, context: int) -> bool:
    """Whether every layer is causal softmax attention over the whole context.

    That is all that an engine does, and only then can a mask of ours take the place of the network's own.
    """
    config = network.config
    kinds = set(getattr(config, "layer_types", None) or ())
    return bool(
        config.model_type in ARCHITECTURES
        and kinds <= {"full_attention"}
        and (getattr(config, "sliding_window", None) or context) >= context
    )


class _Cache:
    def __init__(self, layers: int, capacity: int) -> None:
        self._layers, self.capacity = layers, capacity
        self._stored: torch.Tensor | None = None

    def layer(self, index: int, keys: torch.Tensor) -> torch.Tensor:
        """Return [keys or values, 1, head, slot, feature]. The first keys to arrive give the shape."""
        if self._stored is None:
            self._stored = keys.new_empty(self._layers, 2, 1, keys.shape[1], self.capacity, keys.shape[3])
        return self._stored[index]

    @torch.inference_mode()
    def move(self, slots: list[int], start: int) -> None:
        if slots and self._stored is not None:
            self._stored[..., start : start + len(slots), :] = self._stored[..., slots, :]


class _Attention:
    """One document's share of a forward pass."""

    def __init__(self, span: Span, start: int) -> None:
        self._span, self._tokens = span, slice(start, start + len(span.ids))
        self._bias: torch.Tensor | None = None

    def attend(
        self, layer: int, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: Any
    ) -> torch.Tensor:
        new, filled = self._span.visible.shape
        heads, shared_heads = query.shape[1], key.shape[1]
        if self._bias is None:
            bias = torch.where(torch.from_numpy(self._span.visible), 0.0, -torch.inf)
            self._bias = bias.to(query).repeat(heads // shared_heads, 1)
        keys, values = self._span.cache.layer(layer, key)[:, :, :, :filled]
        keys[:, :, filled - new :] = key[:, :, self._tokens]
        values[:, :, filled - new :] = value[:, :, self._tokens]
        # Heads that share keys become extra queries, so the keys are read once and never copied.
        queries = query[:, :, self._tokens].reshape(1, shared_heads, -1, query.shape[3])
        return scaled_dot_product_attention(queries, keys, values, self._bias, scale=scale).reshape(1, heads, new, -1)


def _attend(
    module: Any, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, *_: Any, **options: Any
) -> tuple[torch.Tensor, None]:
    parts = [part.attend(module.layer_idx, query, key, value, options.get("scaling")) for part in options["documents"]]
    return torch.cat(parts, dim=2).transpose(1, 2), None


class TorchEngine:
    def __init__(self, network: Network) -> None:
        AttentionInterface.register(_ATTENTION, _attend)
        network.set_attn_implementation(_ATTENTION)
        self._network = network

    def new_cache(self, slots: int) -> _Cache:
        return _Cache(self._network.config.num_hidden_layers, slots)

    @torch.inference_mode()
    def logits(self, spans: list[Span]) -> NDArray[np.float32]:
        ids, positions, starts, wanted = join(spans)
        device = self._network.device
        logits: torch.Tensor = self._network(
            input_ids=torch.tensor([ids], device=device),
            position_ids=torch.tensor([positions], device=device),
            logits_to_keep=torch.tensor(wanted, device=device),
            use_cache=False,
            documents=[_Attention(span, start) for span, start in zip(spans, starts, strict=True)],
        ).logits[0]
        return logits.float().cpu().numpy()
