"""A linear layer with 8-bit weights. Its inputs get 16 bits, since their outliers would swamp 8."""

from typing import Any

import numpy as np
from numba import prange
from numpy.typing import NDArray

from sctg.runtime.int8.threads import share_threads_with_torch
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


class Int8Matrix:
    """One or more layers that read the same input, with their outputs side by side. Each output has its own scale."""

    def __init__(self, sizes: Any, panels: Any, scales: Floats, biases: Floats) -> None:
        share_threads_with_torch()
        self.outputs, self._inputs, self._levels = sizes.tolist()
        self._panels, self._scales, self._biases = panels, scales, biases

    def __call__(self, x: Floats) -> Floats:
        if x.shape[1] != self._inputs:
            raise ValueError(f"the layer takes {self._inputs} inputs, not {x.shape[1]}")
        padded = np.empty((len(x), self._scales.size), np.float32)
        _multiply(x, self._levels, self._panels, self._scales, self._biases, padded)
        return np.ascontiguousarray(padded[:, : self.outputs])
