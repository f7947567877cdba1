"""Attention as two plain products. To train in bf16 on a CPU, that is nearly three times as fast as torch's own."""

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
    if network.config.model_type == "llama" and not network.config.attention_dropout:
        AttentionInterface.register(_NAME, _attend)
        AttentionMaskInterface.register(_NAME, eager_mask)
        network.set_attn_implementation(_NAME)
