"""A linear layer with 8-bit weights. Its inputs stay floats, so their outliers cost no accuracy."""

from typing import Any

import numba
import numpy as np
import torch
from numba import prange
from numpy.typing import NDArray
from transformers.pytorch_utils import Conv1D

from sctg.models.int8.tiles import PANEL_WIDTH, TILE_ROWS, kernel, multiply_tile

Floats = NDArray[np.float32]


@kernel(parallel=True)
def _multiply(x: Floats, panels: Any, scales: Floats, out: Floats) -> None:
    rows, depth = x.shape
    tiles = (rows + TILE_ROWS - 1) // TILE_ROWS
    for panel in prange(len(panels)):
        for tile in range(tiles):
            first, last = tile * rows // tiles, (tile + 1) * rows // tiles
            multiply_tile(x, first, last - first, panels[panel], depth, scales[panel], out, panel * PANEL_WIDTH)


class Int8Linear(torch.nn.Module):
    """One or more layers that read the same input, with their outputs side by side. Each output has its own scale."""

    def __init__(self, *layers: Any) -> None:
        super().__init__()
        numba.set_num_threads(min(torch.get_num_threads(), numba.config.NUMBA_NUM_THREADS))
        weight = torch.cat([layer.weight.T if isinstance(layer, Conv1D) else layer.weight for layer in layers]).detach()
        self._outputs, self._inputs = weight.shape
        if padding := -self._outputs % PANEL_WIDTH:
            weight = torch.nn.functional.pad(weight, (0, 0, 0, padding))
        scales = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
        packed = weight.div_(scales).round_().to(torch.int8).reshape(-1, PANEL_WIDTH, self._inputs)
        self._panels = packed.transpose(1, 2).contiguous().numpy()
        self._scales = scales.reshape(-1, PANEL_WIDTH).numpy()
        self._bias = None if layers[0].bias is None else torch.cat([layer.bias for layer in layers]).detach().numpy()
        # Some architectures read their layers' dtype from here.
        self.weight = torch.empty(self._outputs, 0)

    def multiply(self, x: Floats) -> Floats:
        if x.shape[1] != self._inputs:
            raise ValueError(f"the layer takes {self._inputs} inputs, not {x.shape[1]}")
        padded = np.empty((len(x), self._scales.size), np.float32)
        _multiply(x, self._panels, self._scales, padded)
        out = np.ascontiguousarray(padded[:, : self._outputs])
        if self._bias is not None:
            out += self._bias
        return out

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        rows = x.detach().reshape(-1, x.shape[-1]).contiguous().numpy()
        return torch.from_numpy(self.multiply(rows)).view(*x.shape[:-1], self._outputs)


def pack_linear_layers(network: torch.nn.Module) -> None:
    """Give any network 8-bit weights, in place. It can then run on the processor only, and cannot learn."""
    for parent in list(network.modules()):
        for name, layer in list(parent.named_children()):
            if type(layer) in (torch.nn.Linear, Conv1D):
                setattr(parent, name, Int8Linear(layer))
