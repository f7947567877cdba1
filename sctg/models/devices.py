"""Where a model runs."""

import torch

from sctg.core.errors import ModelError


def choose_device(name: str = "auto") -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(device for device, present in available.items() if present)
    if not available.get(name):
        raise ModelError(f"the device {name} is not available here; use --device cpu")
    return torch.device(name)
