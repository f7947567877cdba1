"""Give the kernels the threads that torch would use, whether or not it has been imported."""

import ctypes
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numba
import psutil


@cache
def _threads_without_torch() -> int:
    # The system may have no OpenMP of its own, and numba's other thread pools are slower.
    for library in Path(str(getattr(find_spec("torch"), "origin", ""))).parent.glob("lib/libgomp*.so*"):
        ctypes.CDLL(str(library))
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return (int(asked) if asked.isdecimal() else 0) or psutil.cpu_count(logical=False) or sys.maxsize


def share_threads_with_torch() -> None:
    torch = sys.modules.get("torch")
    threads = torch.get_num_threads() if torch else _threads_without_torch()
    numba.set_num_threads(min(threads, numba.config.NUMBA_NUM_THREADS))
    if torch:  # On its first use, numba resets the OpenMP pool that it shares with torch to all the cores.
        torch.set_num_threads(threads)
