"""Tell that a model will run in int8 on the CPU, without the seconds that it takes to import torch and ask."""

import ctypes
import sys
from pathlib import Path


def _may_have_gpu() -> bool:
    if sys.platform != "linux" or Path("/dev/kfd").exists():  # That is AMD's driver.
        return True
    try:
        ctypes.CDLL("libcuda.so.1")  # NVIDIA's driver, without which torch finds no GPU either.
    except OSError:
        return False
    return True


def prefers_int8(device: str, precision: str) -> bool:
    if precision not in ("auto", "int8"):
        return False
    if device != "auto":
        return device == "cpu"
    if precision == "int8" or not _may_have_gpu():
        return True
    from sctg.runtime.devices import choose_device

    return choose_device().type == "cpu"
