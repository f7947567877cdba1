"""The steps of a Llama or BERT layer, other than its linear ones."""

from typing import Any

import numpy as np
from numba import carray, prange

from sctg.runtime.int8.matrix import Floats
from sctg.runtime.int8.tiles import PANEL_WIDTH, TILE_ROWS, kernel, multiply_tile, pointer_to

# Compiled code may assume that no number is infinite.
HIDDEN = np.float32(-1e30)
_ONE, _LOG2_E, _EXP_LIMIT = np.float32(1), np.float32(np.log2(np.e)), np.float32(80)
_FIXED_POINT = np.float32(2**30)  # A sum of integers can be vectorised without changing its value.
_NORMAL_TAIL = tuple(
    np.array([0.2316419, 0.31938153, -0.356563782, 1.781477937, -1.821255978, 1.330274429], np.float32)
)
_LOG_ROOT_TWO_PI = np.float32(np.log(2 * np.pi) / 2)
_POWER_OF_TWO = tuple(np.polyfit(np.linspace(0, 1), 2 ** np.linspace(0, 1), 4).astype(np.float32))


@kernel()
def _exp(x: Any) -> Any:
    """Good to five digits, and unlike the C library's it can be vectorised."""
    power = min(max(x, -_EXP_LIMIT), _EXP_LIMIT) * _LOG2_E
    whole = np.floor(power)
    part, (a, b, c, d, e) = power - whole, _POWER_OF_TWO
    return ((((a * part + b) * part + c) * part + d) * part + e) * np.int32(np.int32(whole) + 127 << 23).view(
        np.float32
    )


@kernel()
def _bfloat16(x: Any) -> Any:
    return np.uint16(np.float32(x).view(np.uint32) + 0x8000 >> 16)


@kernel()
def add_and_normalise(stream: Floats, update: Floats, weight: Floats, epsilon: float, out: Floats) -> None:
    """Add `update` to `stream`, and put its RMS norm in `out`."""
    rows, width = stream.shape
    for row in range(rows):
        squares = np.float32(0)
        for column in range(width):
            stream[row, column] += update[row, column]
        for column in range(width):
            squares += stream[row, column] * stream[row, column]
        scale = np.float32(1 / np.sqrt(squares / width + epsilon))
        for column in range(width):
            out[row, column] = stream[row, column] * scale * weight[column]


@kernel()
def add_and_standardise(rows: Floats, added: Floats, weight: Floats, bias: Floats, epsilon: float) -> None:
    """Replace `rows` with the layer norm of their sum with `added`."""
    width = rows.shape[1]
    for number in range(len(rows)):
        row, total, squares = rows[number], 0.0, 0.0
        for column in range(width):
            row[column] += added[number, column]
        for column in range(width):
            total += row[column]
            squares += np.float64(row[column]) ** 2
        mean = total / width
        centre, scale = np.float32(mean), np.float32(1 / np.sqrt(max(0.0, squares / width - mean**2) + epsilon))
        for column in range(width):
            row[column] = (row[column] - centre) * scale * weight[column] + bias[column]


@kernel()
def gelu(rows: Floats) -> None:
    """In place, with the normal distribution's tail from Abramowitz and Stegun, 26.2.17."""
    (p, a, b, c, d, e), flat = _NORMAL_TAIL, rows.reshape(-1)
    for index in range(len(flat)):
        x = flat[index]
        t = _ONE / (_ONE + p * abs(x))
        tail = ((((e * t + d) * t + c) * t + b) * t + a) * t * _exp(np.float32(-0.5) * x * x - _LOG_ROOT_TWO_PI)
        flat[index] = max(x, np.float32(0)) - abs(x) * tail


@kernel()
def gate(both: Floats, out: Floats) -> None:
    """SwiGLU: `both` is [token, gate or value, feature]."""
    for row in range(len(out)):
        gates, values, result = both[row, 0], both[row, 1], out[row]
        for column in range(len(result)):
            result[column] = gates[column] / (_ONE + _exp(-gates[column])) * values[column]


@kernel()
def rotate(vectors: Floats, heads: int, cosines: Floats, sines: Floats) -> None:
    """Rotary positions, in place, for the first `heads` of [token, head, feature]."""
    half = vectors.shape[2] // 2
    for token in range(len(vectors)):
        for head in range(heads):
            low, high = vectors[token, head, :half], vectors[token, head, half:]
            for index in range(half):
                cosine, sine, one, other = cosines[token, index], sines[token, index], low[index], high[index]
                low[index], high[index] = one * cosine - other * sine, other * cosine + one * sine


@kernel()
def _weigh(scores: Floats, bias: Floats) -> Any:
    """Softmax in place, except that the sum is returned and not divided by."""
    highest, total = HIDDEN, np.int64(0)
    for slot in range(len(bias)):
        scores[slot] += bias[slot]
        highest = max(highest, scores[slot])
    for slot in range(len(bias)):
        scores[slot] = _exp(scores[slot] - highest) if bias[slot] == 0 else np.float32(0)
        total += np.int32(scores[slot] * _FIXED_POINT)
    return np.float32(total) / _FIXED_POINT


@kernel()
def _attend_head(vectors: Floats, head: int, keys: Any, values: Any, bias: Floats, causal: bool, out: Floats) -> None:
    """For one document and one head of keys: store the new keys and values, then answer the queries that share it."""
    (new, filled), (heads, features) = bias.shape, out.shape[1:]
    shared_heads = (vectors.shape[1] - heads) // 2
    group, old = heads // shared_heads, filled - new
    for token in range(new):
        slot, key, value = old + token, vectors[token, heads + head], vectors[token, heads + shared_heads + head]
        for feature in range(features):
            keys[slot // PANEL_WIDTH, feature, slot % PANEL_WIDTH] = _bfloat16(key[feature])
            values[feature // PANEL_WIDTH, slot, feature % PANEL_WIDTH] = _bfloat16(value[feature])

    queries = np.empty((TILE_ROWS, features), np.float32)
    scores = np.empty((TILE_ROWS, filled + PANEL_WIDTH), np.float32)
    totals, unscaled = np.empty(TILE_ROWS, np.float32), np.empty(PANEL_WIDTH, np.float32)
    unscaled[:] = 1
    for first in range(0, new * group, TILE_ROWS):
        rows = min(TILE_ROWS, new * group - first)
        seen = old + (first + rows - 1) // group + 1 if causal else filled
        for row in range(rows):
            query = vectors[(first + row) // group, head * group + (first + row) % group]
            for feature in range(features):
                queries[row, feature] = query[feature] * np.float32(features**-0.5)
        for panel in range((seen + PANEL_WIDTH - 1) // PANEL_WIDTH):
            multiply_tile(queries, 0, rows, keys[panel], features, unscaled, scores, panel * PANEL_WIDTH)
        for row in range(rows):
            totals[row] = _weigh(scores[row], bias[(first + row) // group, :seen])
        for panel in range(features // PANEL_WIDTH):
            multiply_tile(scores, 0, rows, values[panel], seen, unscaled, queries, panel * PANEL_WIDTH)
        for row in range(rows):
            answer = out[(first + row) // group, head * group + (first + row) % group]
            for feature in range(features):
                answer[feature] = queries[row, feature] / totals[row]


@kernel(parallel=True)
def attend(vectors: Floats, layer: int, spans: Any, biases: Floats, out: Floats) -> None:
    """`vectors` is [token, the heads of queries, keys and values, feature].

    A row of `spans` holds the addresses of a document's keys and values, their slots, its first token, how many
    tokens are new, how many slots are filled, and where its part of `biases` starts.
    """
    shared_heads, features = (vectors.shape[1] - out.shape[1]) // 2, out.shape[2]
    for task in prange(shared_heads * len(spans)):
        head, span = np.int64(task) // len(spans), spans[np.int64(task) % len(spans)]
        slots, first, new, filled, bias_start = span[2], span[3], span[4], span[5], span[6]
        offset = (layer * shared_heads + head) * slots * features * 2
        keys = carray(pointer_to(span[0] + offset), (slots // PANEL_WIDTH, features, PANEL_WIDTH), np.uint16)
        values = carray(pointer_to(span[1] + offset), (features // PANEL_WIDTH, slots, PANEL_WIDTH), np.uint16)
        bias = biases[bias_start : bias_start + new * filled].reshape(new, filled)
        _attend_head(vectors[first : first + new], head, keys, values, bias, True, out[first : first + new])


@kernel(parallel=True)
def attend_both_ways(vectors: Floats, edges: Any, zeros: Floats, out: Floats) -> None:
    """Each token sees the whole of its own text, which runs from one of the `edges` to the next."""
    texts, (heads, features) = len(edges) - 1, out.shape[1:]
    for task in prange(heads * texts):
        head, text = np.int64(task) // texts, np.int64(task) % texts
        first, end = edges[text], edges[text + 1]
        length = end - first
        keys = np.zeros(((length + PANEL_WIDTH - 1) // PANEL_WIDTH, features, PANEL_WIDTH), np.uint16)
        values = np.empty((features // PANEL_WIDTH, length, PANEL_WIDTH), np.uint16)
        bias = zeros[: length * length].reshape(length, length)
        _attend_head(vectors[first:end], head, keys, values, bias, False, out[first:end])
