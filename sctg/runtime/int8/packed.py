"""A quantised network as plain arrays, which can be saved, and run without torch or transformers."""

from collections import defaultdict
from types import SimpleNamespace
from typing import Any

from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


class PackedNetwork:
    """It answers the few questions that a back end puts to a transformers network."""

    device = "cpu"

    def __init__(self, config: dict[str, Any], arrays: Arrays) -> None:
        """An array's name is that of a part, a dot, and its name in `parts`."""
        self.config = self.generation_config = SimpleNamespace(**config)
        self.arrays = arrays
        self.parts: dict[str, Arrays] = defaultdict(dict)
        for key, array in arrays.items():
            part, _, name = key.rpartition(".")
            self.parts[part][name] = array

    def get_output_embeddings(self) -> SimpleNamespace:
        return SimpleNamespace(weight=self.parts["embeddings"]["tokens"])
