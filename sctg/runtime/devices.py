"""Where a model runs, and in what precision."""

from contextlib import AbstractContextManager
from typing import Any

import torch

from sctg.core.errors import ModelError
from sctg.runtime.isolation import quiet
from sctg.runtime.networks import dry_run


def choose_device(name: str = "auto", precision: str = "auto") -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        name = "cpu" if precision == "int8" else next(device for device, present in available.items() if present)
    if not available.get(name):
        raise ModelError(f"the device {name} is not available here; use --device cpu")
    if precision == "int8" and name != "cpu":
        raise ModelError("--precision int8 runs on the CPU only; use bf16, or --device cpu")
    return torch.device(name)


def choose_precision(name: str, device: torch.device, training: bool = False) -> str:
    """`auto` is bf16 where the hardware computes in it. Never fp16, in which T5 gives NaN."""
    if name != "auto":
        return name
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"
    features = torch.cpu.get_capabilities()
    has_bf16 = features.get("avx512_bf16") or features.get("amx_bf16")
    return "bf16" if training and device.type == "cpu" and has_bf16 else "fp32"


@quiet()
def set_precision(network: Any, precision: str) -> None:
    """Convert a network's weights for inference, in place."""
    if precision == "bf16":
        # Not `network.to`, which would round the rotary frequencies too.
        for weight in network.parameters():
            weight.data = weight.data.bfloat16()
    elif precision == "int8":
        from sctg.runtime.int8.packing import pack_linear_layers

        pack_linear_layers(network)
        try:
            dry_run(network)
        except RuntimeError as error:  # Some architectures multiply by a layer's weights without calling it.
            raise ModelError(f"a {network.config.model_type} model cannot run in int8; use --precision fp32") from error


def mixed_precision(precision: str, device: torch.device) -> AbstractContextManager[Any]:
    """For training, where the weights stay in fp32."""
    return torch.autocast(device.type, torch.bfloat16, enabled=precision == "bf16")


def freeze_in_precision(network: Any, precision: str) -> None:
    """Autocast would convert each frozen matrix again in every pass."""
    for layer in network.modules() if precision == "bf16" else ():
        if isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
            layer.weight = torch.nn.Parameter(layer.weight.bfloat16(), requires_grad=False)
