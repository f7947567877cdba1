"""Use torch and transformers without printing, and leave their global state as the caller had it."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from transformers.utils import logging

_CPU = torch.device("cpu")


@contextmanager
def quiet() -> Iterator[None]:
    verbosity = logging.get_verbosity()
    # `disable_progress_bar` would change the hub's setting too, and lose what it was.
    hook = logging.set_tqdm_hook(lambda make, arguments, options: make(*arguments, **options | {"disable": True}))
    logging.set_verbosity(max(verbosity, logging.ERROR))
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)


@contextmanager
def seeded(seed: int, device: torch.device = _CPU) -> Iterator[None]:
    """Not `torch.manual_seed`, which also seeds the devices that are not in use."""
    accelerators = [] if device.type == "cpu" else [device]
    with torch.random.fork_rng(accelerators, device_type=device.type):
        torch.default_generator.manual_seed(seed)
        if accelerators:
            torch.get_device_module(device).manual_seed(seed)
        yield
