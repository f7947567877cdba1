"""Go on with a smaller batch when a device runs out of memory."""

import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from sctg.core.errors import ModelError

Item = TypeVar("Item")
Result = TypeVar("Result")


def smaller_batch(size: int, error: RuntimeError) -> int:
    """Raise the error again unless it is for lack of memory, which only CUDA has a class for."""
    import torch
    from accelerate.utils.memory import should_reduce_batch_size

    if not (isinstance(error, torch.OutOfMemoryError) or should_reduce_batch_size(error)):
        raise error
    if size <= 1:
        raise ModelError("the device ran out of memory on one item alone; use a smaller model, or --device cpu")
    return size // 2


class BatchLimit:
    """The largest batch size to try. It is halved whenever the device runs out of memory, and never raised."""

    def __init__(self, size: int = sys.maxsize) -> None:
        self.size = size

    def run(self, work: Callable[[], Result], items: int) -> Result:
        """Call `work`, which has `items` to do and takes `size` at a time, until it fits."""
        while True:
            try:
                return work()
            except RuntimeError as error:
                self.size = smaller_batch(min(self.size, items), error)

    def map(self, work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> list[Result]:
        """Return a result for each item, from batches of the largest size that fits."""
        results: list[Result] = []
        while (done := len(results)) < len(items):
            results += self.run(lambda: work(items[done : done + self.size]), len(items) - done)
        return results
