"""Faster ways to the same attention."""

from copy import copy
from functools import partial
from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask

_NAME = "sctg_products"


def _attend(
    _: Any, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, mask: torch.Tensor, scaling: float, **__: Any
) -> tuple[torch.Tensor, None]:
    key, value = (part.repeat_interleave(query.shape[1] // key.shape[1], dim=1) for part in (key, value))
    scores = (query * scaling) @ key.mT
    return ((scores + mask.to(scores.dtype)).softmax(-1) @ value).transpose(1, 2), None


def use_plain_products(network: Any) -> None:
    """To train in bf16 on a CPU, two plain products are nearly three times as fast as torch's own attention."""
    if network.config.model_type == "llama" and not network.config.attention_dropout:
        AttentionInterface.register(_NAME, _attend)
        AttentionMaskInterface.register(_NAME, eager_mask)
        network.set_attn_implementation(_NAME)


def _near_bias(layer: Any, query: Any, key: Any, distances: Any, embeddings: torch.Tensor, scale: int) -> Any:
    near, middle = copy(layer), layer.pos_ebd_size
    near.pos_ebd_size = span = min(middle, key.shape[-2])
    window = embeddings[middle - span : middle + span]
    return type(layer).disentangled_attention_bias(near, query, key, distances, window, scale)


def use_near_positions(network: Any) -> None:
    """DeBERTa projects 512 relative positions in every layer, of which a short text uses only the middle few."""
    for layer in network.modules() if network.config.model_type == "deberta-v2" else ():
        if hasattr(layer, "pos_ebd_size"):
            layer.disentangled_attention_bias = partial(_near_bias, layer)
