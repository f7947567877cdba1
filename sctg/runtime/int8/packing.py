"""Quantise the layers of a transformers network."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch.nn.functional import pad
from transformers.pytorch_utils import Conv1D

from sctg.runtime.aliases import Network
from sctg.runtime.int8.matrix import Int8Matrix
from sctg.runtime.int8.packed import Arrays, PackedNetwork
from sctg.runtime.int8.tiles import PANEL_WIDTH

# Each is tested against transformers' own forward pass.
DECODERS = ("llama", "mistral", "qwen2")
ENCODERS = ("bert", "distilbert", "roberta")


def quantise(*layers: Any) -> Arrays:
    """Return the arrays of an `Int8Matrix`, for layers that read the same input."""
    weight = torch.cat([layer.weight.T if isinstance(layer, Conv1D) else layer.weight for layer in layers]).detach()
    outputs, inputs = weight.shape
    bias = torch.zeros(outputs) if layers[0].bias is None else torch.cat([layer.bias for layer in layers])
    padding = -outputs % PANEL_WIDTH
    weight = pad(weight, (0, inputs % 2, 0, padding))
    scales = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
    weight.div_(scales).round_()
    # Quantise the inputs as finely as possible without letting any sum of products overflow 32 bits.
    levels = min(2**15 - 1, int(0.99 * 2**31 / weight.norm(1, dim=1).max().clamp(min=1)))
    pairs = weight.to(torch.int8).view(torch.int16).reshape(-1, PANEL_WIDTH, weight.shape[1] // 2)
    return {
        "sizes": np.array([outputs, inputs, levels]),
        "panels": pairs.transpose(1, 2).contiguous().numpy().view(np.uint16),
        "scales": scales.reshape(-1, PANEL_WIDTH).numpy(),
        "biases": pad(bias.detach(), (0, padding)).reshape(-1, PANEL_WIDTH).numpy(),
    }


class Int8Linear(torch.nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        self._matrix = Int8Matrix(**quantise(layer))
        # Some architectures read their layers' dtype from here.
        self.weight = torch.empty(self._matrix.outputs, 0)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        rows = x.detach().reshape(-1, x.shape[-1]).contiguous().numpy()
        return torch.from_numpy(self._matrix(rows)).view(*x.shape[:-1], self._matrix.outputs)


def pack_linear_layers(network: torch.nn.Module) -> None:
    """Give any network 8-bit weights, in place. It can then run on the CPU only, and cannot learn."""
    for parent in list(network.modules()):
        for name, layer in list(parent.named_children()):
            if type(layer) in (torch.nn.Linear, Conv1D):
                setattr(parent, name, Int8Linear(layer))


def _floats(tensor: torch.Tensor) -> Any:
    return tensor.detach().numpy().copy()


def _norm(layer: Any) -> Arrays:
    return {name: _floats(weight) for name, weight in layer.named_parameters()}


def _packed(network: Network, parts: Mapping[str, Arrays], **settings: Any) -> PackedNetwork:
    names = "model_type", "hidden_size", "num_hidden_layers", "num_attention_heads", "max_position_embeddings"
    config = {name: getattr(network.config, name) for name in names} | {"is_encoder_decoder": False} | settings
    return PackedNetwork(config, {f"{part}.{name}": own[name] for part, own in parts.items() for name in own})


def is_packable_decoder(network: Network) -> bool:
    return bool(
        network.config.model_type in DECODERS
        and network.config.hidden_act == "silu"
        and network.model.layers[0].self_attn.head_dim % PANEL_WIDTH == 0
    )


def pack_decoder(network: Network, context: int) -> PackedNetwork:
    """Takes the network's layers from it, to free their memory."""
    model, config, parts = network.model, network.config, {}
    head_dim = model.layers[0].self_attn.head_dim
    for number in range(len(model.layers)):
        layer = model.layers.pop(0)
        attention, mlp = layer.self_attn, layer.mlp
        parts[f"{number}.attention_norm"] = _norm(layer.input_layernorm)
        parts[f"{number}.into_attention"] = quantise(attention.q_proj, attention.k_proj, attention.v_proj)
        parts[f"{number}.out_of_attention"] = quantise(attention.o_proj)
        parts[f"{number}.mlp_norm"] = _norm(layer.post_attention_layernorm)
        parts[f"{number}.into_mlp"] = quantise(mlp.gate_proj, mlp.up_proj)
        parts[f"{number}.out_of_mlp"] = quantise(mlp.down_proj)
    cosines, sines = (_floats(part[0]) for part in model.rotary_emb(torch.empty(0), torch.arange(context)[None]))
    parts["embeddings"] = {"tokens": model.embed_tokens.weight.detach().numpy(), "cosines": cosines, "sines": sines}
    parts |= {"final_norm": _norm(model.norm), "head": quantise(network.lm_head)}
    sizes = {name: getattr(config, name) for name in ("num_key_value_heads", "intermediate_size", "rms_norm_eps")}
    return _packed(network, parts, head_dim=head_dim, eos_token_id=network.generation_config.eos_token_id, **sizes)


def is_packable_encoder(network: Network) -> bool:
    config = network.config
    return bool(
        config.model_type in ENCODERS
        and getattr(config, "activation" if config.model_type == "distilbert" else "hidden_act") == "gelu"
        and not getattr(config, "is_decoder", False)
        and config.hidden_size // config.num_attention_heads % PANEL_WIDTH == 0
    )


def _encoder_layer(layer: Any) -> dict[str, Arrays]:
    if hasattr(layer, "ffn"):  # DistilBERT has its own names for the same parts.
        own = layer.attention
        linear = (own.q_lin, own.k_lin, own.v_lin), (own.out_lin,), (layer.ffn.lin1,), (layer.ffn.lin2,)
        norms = layer.sa_layer_norm, layer.output_layer_norm
    else:
        own, out = layer.attention.self, layer.attention.output
        linear = (own.query, own.key, own.value), (out.dense,), (layer.intermediate.dense,), (layer.output.dense,)
        norms = out.LayerNorm, layer.output.LayerNorm
    names = "into_attention", "out_of_attention", "into_mlp", "out_of_mlp", "attention_norm", "mlp_norm"
    return dict(zip(names, [*(quantise(*group) for group in linear), *map(_norm, norms)], strict=True))


def pack_encoder(network: Network) -> PackedNetwork:
    embeddings, kind = network.embeddings, network.config.model_type
    layers = (network.transformer if kind == "distilbert" else network.encoder).layer
    parts = {f"{number}.{name}": own for number, one in enumerate(layers) for name, own in _encoder_layer(one).items()}
    positions = embeddings.position_embeddings.weight[embeddings.padding_idx + 1 if kind == "roberta" else 0 :]
    if kind != "distilbert":
        positions = positions + embeddings.token_type_embeddings.weight[0]
    parts["embeddings"] = {"tokens": _floats(embeddings.word_embeddings.weight), "positions": _floats(positions)}
    parts["first_norm"] = _norm(embeddings.LayerNorm)
    return _packed(network, parts, layer_norm_eps=embeddings.LayerNorm.eps)
