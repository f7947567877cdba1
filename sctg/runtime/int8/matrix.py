"""A linear layer with 8-bit weights. Its inputs get 16 bits, since their outliers would swamp 8."""

from typing import Any

import numba
import numpy as np
import torch
from numba import prange
from numpy.typing import NDArray
from torch.nn.functional import pad
from transformers.pytorch_utils import Conv1D

from sctg.runtime.int8.tiles import PANEL_WIDTH, TILE_ROWS, kernel, multiply_tile

Floats = NDArray[np.float32]


@kernel()
def _round_row(row: Floats, levels: int, out: Any) -> Any:
    """Return the size of one step."""
    # Without its sign, a float's bits sort as it does, and a maximum of integers can be vectorised.
    bits, largest = row.view(np.int32), np.int32(1 << 23)
    for column in range(len(row)):
        largest = max(largest, np.int32(bits[column] & 0x7FFFFFFF))
    size = max(np.int32(largest).view(np.float32), np.float32(1e-20))
    steps = np.float32(levels) / size
    for column in range(len(row)):
        out[column] = np.int32(np.rint(row[column] * steps))
    out[len(row) :] = 0
    return size / np.float32(levels)


@kernel(parallel=True)
def _multiply(x: Floats, levels: int, panels: Any, scales: Floats, biases: Floats, out: Floats) -> None:
    rows, depth = len(x), panels.shape[1]
    pairs, steps = np.empty((rows, depth), np.int32), np.empty(rows, np.float32)
    for row in range(rows):
        steps[row] = _round_row(x[row], levels, pairs[row].view(np.int16))
    tiles = (rows + TILE_ROWS - 1) // TILE_ROWS
    for panel in prange(len(panels)):
        column = np.int64(panel) * PANEL_WIDTH
        for tile in range(tiles):
            first, last = tile * rows // tiles, (tile + 1) * rows // tiles
            multiply_tile(pairs, first, last - first, panels[panel], depth, scales[panel], out, column)
            for row in range(first, last):
                step, sums, bias = steps[row], out[row, column : column + PANEL_WIDTH], biases[panel]
                for lane in range(PANEL_WIDTH):
                    sums[lane] = sums[lane] * step + bias[lane]


class Int8Linear(torch.nn.Module):
    """One or more layers that read the same input, with their outputs side by side. Each output has its own scale."""

    def __init__(self, *layers: Any) -> None:
        super().__init__()
        threads = torch.get_num_threads()
        numba.set_num_threads(min(threads, numba.config.NUMBA_NUM_THREADS))
        # On its first use, numba resets the OpenMP pool that it shares with torch to all the cores.
        torch.set_num_threads(threads)
        weight = torch.cat([layer.weight.T if isinstance(layer, Conv1D) else layer.weight for layer in layers]).detach()
        self._outputs, self._inputs = weight.shape
        bias = torch.zeros(self._outputs) if layers[0].bias is None else torch.cat([layer.bias for layer in layers])
        padding = -self._outputs % PANEL_WIDTH
        weight = pad(weight, (0, self._inputs % 2, 0, padding))
        scales = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
        weight.div_(scales).round_()
        # Quantise the inputs as finely as possible without letting any sum of products overflow 32 bits.
        self._levels = min(2**15 - 1, int(0.99 * 2**31 / weight.norm(1, dim=1).max().clamp(min=1)))
        pairs = weight.to(torch.int8).view(torch.int16).reshape(-1, PANEL_WIDTH, weight.shape[1] // 2)
        self._panels = pairs.transpose(1, 2).contiguous().numpy().view(np.uint16)
        self._scales = scales.reshape(-1, PANEL_WIDTH).numpy()
        self._biases = pad(bias.detach(), (0, padding)).reshape(-1, PANEL_WIDTH).numpy()
        # Some architectures read their layers' dtype from here.
        self.weight = torch.empty(self._outputs, 0)

    def multiply(self, x: Floats) -> Floats:
        if x.shape[1] != self._inputs:
            raise ValueError(f"the layer takes {self._inputs} inputs, not {x.shape[1]}")
        padded = np.empty((len(x), self._scales.size), np.float32)
        _multiply(x, self._levels, self._panels, self._scales, self._biases, padded)
        return np.ascontiguousarray(padded[:, : self._outputs])

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        rows = x.detach().reshape(-1, x.shape[-1]).contiguous().numpy()
        return torch.from_numpy(self.multiply(rows)).view(*x.shape[:-1], self._outputs)


def pack_linear_layers(network: torch.nn.Module) -> None:
    """Give any network 8-bit weights, in place. It can then run on the CPU only, and cannot learn."""
    for parent in list(network.modules()):
        for name, layer in list(parent.named_children()):
            if type(layer) in (torch.nn.Linear, Conv1D):
                setattr(parent, name, Int8Linear(layer))
