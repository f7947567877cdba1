"""A key-value cache for each document, and the attention that reads them.

The new tokens of every document go through the network as one row, with no padding. Only attention is done
document by document. A document's candidates share its prompt's keys and values, and a mask hides them from
each other.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from sctg.models.networks import Network

_ATTENTION = "sctg_per_document"
# Each is tested against transformers' own forward pass. Any other runs through `generate`.
ARCHITECTURES = ("gpt2", "gpt_neox", "llama", "mistral", "phi3", "qwen2", "qwen3")


class DocumentCache:
    def __init__(self, layers: int, capacity: int) -> None:
        self.layers, self.capacity = layers, capacity
        self._stored: torch.Tensor | None = None

    def layer(self, index: int, keys: torch.Tensor) -> torch.Tensor:
        """Return [keys or values, 1, head, slot, feature]. The first keys to arrive give the shape."""
        if self._stored is None:
            self._stored = keys.new_empty(self.layers, 2, 1, keys.shape[1], self.capacity, keys.shape[3])
        return self._stored[index]

    def move(self, slots: list[int], start: int) -> None:
        if slots and self._stored is not None:
            self._stored[..., start : start + len(slots), :] = self._stored[..., slots, :]


@dataclass
class Span:
    """One document's share of a forward pass. `visible[i, j]` says whether its new token i sees slot j."""

    cache: DocumentCache
    tokens: slice
    visible: torch.Tensor
    _bias: torch.Tensor | None = None

    def attend(
        self, layer: int, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: float
    ) -> torch.Tensor:
        new, filled = self.visible.shape
        heads, shared_heads = query.shape[1], key.shape[1]
        if self._bias is None:
            self._bias = torch.where(self.visible, 0.0, -torch.inf).to(query).repeat(heads // shared_heads, 1)
        keys, values = self.cache.layer(layer, key)[:, :, :, :filled]
        keys[:, :, filled - new :] = key[:, :, self.tokens]
        values[:, :, filled - new :] = value[:, :, self.tokens]
        # Heads that share keys become extra queries, so the keys are read once and never copied.
        queries = query[:, :, self.tokens].reshape(1, shared_heads, -1, query.shape[3])
        return scaled_dot_product_attention(queries, keys, values, self._bias, scale=scale).reshape(1, heads, new, -1)


def _attend(
    module: Any, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, *_: Any, **options: Any
) -> tuple[torch.Tensor, None]:
    parts = [span.attend(module.layer_idx, query, key, value, options.get("scaling")) for span in options["spans"]]
    return torch.cat(parts, dim=2).transpose(1, 2), None


def has_plain_attention(network: Network, context: int) -> bool:
    """Whether every layer is causal softmax attention over the whole context, which is all that `Span` does."""
    config = network.config
    kinds = set(getattr(config, "layer_types", None) or ())
    return bool(
        config.model_type in ARCHITECTURES
        and kinds <= {"full_attention"}
        and (getattr(config, "sliding_window", None) or context) >= context
    )


def use_document_caches(network: Network) -> None:
    """From now on the network takes `spans`, one for each document in the row."""
    AttentionInterface.register(_ATTENTION, _attend)
    network.set_attn_implementation(_ATTENTION)
