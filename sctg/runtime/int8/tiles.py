"""The innermost loop of every product: a few rows of inputs times a narrow panel of packed numbers.

It is written in LLVM's portable vectors, since numba's own loops do not keep a tile of sums in registers. A row's sums
are added in one order whatever rows stand beside it, so a document's text does not depend on its batch.

numba's cache does not notice a change to this file: after one, delete the `__pycache__` beside it.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import cgutils
from numba.extending import intrinsic

# A tile's sums must fit the registers: 32 wide ones with AVX-512, else 16 half as wide, or NEON's 32 of a quarter.
_LANES, TILE_ROWS = (16, 8) if binding.get_host_cpu_features().get("avx512f") else (8, 6)
PANEL_WIDTH = 2 * _LANES
_PREFETCH_ROWS = 64

_INT32, _INT64, _BYTES = ir.IntType(32), ir.IntType(64), ir.IntType(8).as_pointer()
_FLOATS, _INTEGERS = (ir.VectorType(kind, _LANES) for kind in (ir.FloatType(), _INT32))


def kernel(parallel: bool = False) -> Callable[[Callable[..., Any]], Any]:
    # Operations may not be reordered or fused, or freshly compiled code would round differently from cached code.
    compiled = partial(numba.njit, parallel=parallel, fastmath={"nnan", "ninf", "nsz"}, error_model="numpy")

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return compiled(cache=True)(function)
        except RuntimeError:  # No folder can be written, so each run compiles afresh.
            return compiled()(function)

    return decorate


def _vector_at(builder: Any, start: Any, offset: int) -> Any:
    element = builder.gep(start, [_INT64(offset)])
    return builder.bitcast(element, ir.VectorType(start.type.pointee, _LANES).as_pointer())


def _declare(builder: Any, name: str, returns: Any, *takes: Any) -> Any:
    return cgutils.get_or_insert_function(builder.module, ir.FunctionType(returns, takes), name)


def _add_float_products(builder: Any, inputs: Any, packed: Any, total: Any) -> Any:
    """Floats times bfloat16."""
    weights = builder.bitcast(builder.shl(builder.zext(packed, _INTEGERS), _INTEGERS([16] * _LANES)), _FLOATS)
    multiply_add = _declare(builder, f"llvm.fmuladd.v{_LANES}f32", _FLOATS, _FLOATS, _FLOATS, _FLOATS)
    return builder.call(multiply_add, [inputs, weights, total])


def _add_pair_products(builder: Any, inputs: Any, packed: Any, total: Any) -> Any:
    """Pairs of int16 times pairs of int8. On x86 this is `pmaddwd`, which does twice the work of a float product."""
    shorts, wide = (ir.VectorType(ir.IntType(bits), 2 * _LANES) for bits in (16, 32))
    weights = builder.sext(builder.bitcast(packed, ir.VectorType(ir.IntType(8), 2 * _LANES)), wide)
    products = builder.mul(builder.sext(builder.bitcast(inputs, shorts), wide), weights)
    even, odd = (builder.shuffle_vector(products, products, _INTEGERS([*range(k, 2 * _LANES, 2)])) for k in (0, 1))
    return builder.add(total, builder.add(even, odd))


def _emit_tile(builder: Any, inputs: list[Any], panel: Any, depth: Any, scales: Any, outputs: list[Any]) -> None:
    paired = inputs[0].type.pointee == _INT32
    vector, add_products = (_INTEGERS, _add_pair_products) if paired else (_FLOATS, _add_float_products)
    prefetch = _declare(builder, "llvm.prefetch.p0", ir.VoidType(), _BYTES, _INT32, _INT32, _INT32)
    halves = (0, _LANES)
    sums = [[cgutils.alloca_once_value(builder, vector(None)) for _ in halves] for _ in inputs]
    with cgutils.for_range(builder, depth) as loop:
        start = builder.gep(panel, [builder.mul(loop.index, _INT64(PANEL_WIDTH))])
        ahead = builder.bitcast(builder.gep(start, [_INT64(_PREFETCH_ROWS * PANEL_WIDTH)]), _BYTES)
        builder.call(prefetch, [ahead, _INT32(0), _INT32(3), _INT32(1)])
        weights = [builder.load(_vector_at(builder, start, half), align=1) for half in halves]
        for row, totals in zip(inputs, sums, strict=True):
            first = builder.insert_element(vector(None), builder.load(builder.gep(row, [loop.index])), _INT32(0))
            spread = builder.shuffle_vector(first, first, _INTEGERS(None))
            for packed, total in zip(weights, totals, strict=True):
                builder.store(add_products(builder, spread, packed, builder.load(total)), total)
    for row, totals in zip(outputs, sums, strict=True):
        for half, total in zip(halves, totals, strict=True):
            summed = builder.sitofp(builder.load(total), _FLOATS) if paired else builder.load(total)
            scaled = builder.fmul(summed, builder.load(_vector_at(builder, scales, half), align=1))
            builder.store(scaled, _vector_at(builder, row, half), align=1)


def _tile(_: Any, x: Any, first: Any, rows: Any, panel: Any, depth: Any, scales: Any, out: Any, column: Any) -> Any:
    """With r = first:first + rows, set out[r, column:column + PANEL_WIDTH] = x[r, :depth] @ panel[:depth] * scales.

    A panel's uint16 is a bfloat16 when `x` holds floats. It is two int8 when `x` holds int32, each two int16.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        x, first, rows, panel, depth, scales, out, column = (
            context.make_array(kind)(context, builder, value) if isinstance(kind, numba.types.Array) else value
            for kind, value in zip(signature.args, values, strict=True)
        )

        def row_starts(array: Any, count: int, offset: Any) -> list[Any]:
            width = builder.extract_value(array.shape, 1)
            starts = (builder.mul(builder.add(first, _INT64(row)), width) for row in range(count))
            return [builder.gep(array.data, [builder.add(start, offset)]) for start in starts]

        for count in range(1, TILE_ROWS + 1):
            with builder.if_then(builder.icmp_signed("==", rows, _INT64(count))):
                inputs, outputs = row_starts(x, count, _INT64(0)), row_starts(out, count, column)
                _emit_tile(builder, inputs, panel.data, depth, scales.data, outputs)

    if any(array.layout != "C" for array in (x, panel, scales, out)):
        return None
    index = numba.int64
    return numba.void(x, index, index, panel, index, scales, out, index), emit


def _pointer(_: Any, address: Any) -> Any:
    return numba.types.voidptr(address), lambda context, builder, _, values: builder.inttoptr(values[0], _BYTES)


multiply_tile: Any = intrinsic(_tile)
pointer_to: Any = intrinsic(_pointer)
