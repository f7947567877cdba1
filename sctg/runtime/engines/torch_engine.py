"""transformers' own network, on any device, with its attention replaced by one call over a cache that documents share.

transformers' caches keep all rows at one length and only append. Here each document has a length of its own, and
cuts its row back to the candidate that it keeps.
"""

import heapq
import weakref
from typing import Any

import numpy as np
import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from sctg.runtime.aliases import Network
from sctg.runtime.engines.spans import Span, join

_ATTENTION = "sctg_shared_cache"
# Each is tested against transformers' own forward pass. Any other runs through `generate`.
ARCHITECTURES = ("gpt2", "gpt_neox", "llama", "mistral", "phi3", "qwen2", "qwen3")
_SLOTS_ADDED = 128
_MASK_ALIGNMENT = 16  # CUDA's fused attention would otherwise pad the mask in every layer.


def has_plain_attention(network: Network, context: int) -> bool:
    """Whether every layer is causal softmax attention over the whole context.

    That is all that an engine does, and only then can a mask of ours take the place of the network's own.
    """
    config = network.config
    kinds = set(getattr(config, "layer_types", None) or ())
    return bool(
        config.model_type in ARCHITECTURES
        and kinds <= {"full_attention"}
        and (getattr(config, "sliding_window", None) or context) >= context
    )


def _round_up(number: int, step: int) -> int:
    return -(-number // step) * step


class _Row:
    """One document's part of the shared cache. It gets a place, and its moves are made, in its next step."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.number = capacity, -1
        self.moves: dict[int, int] = {}  # From each target to its source.

    def move(self, slots: list[int], start: int) -> None:
        self.moves |= {target: self.moves.get(slot, slot) for target, slot in enumerate(slots, start)}


class _SharedCache:
    """A tensor for each layer, [keys or values, row, head, slot, feature], which grows as it is needed."""

    def __init__(self) -> None:
        self._layers: dict[int, torch.Tensor] = {}
        self._free: list[int] = []
        self._rows = self._slots = 0

    def make_room(self, rows: list[_Row], slots: int) -> None:
        for row in (row for row in rows if row.number < 0):
            row.number = heapq.heappop(self._free) if self._free else self._rows
            self._rows = max(self._rows, row.number + 1)
            weakref.finalize(row, heapq.heappush, self._free, row.number)
        self._slots = max(self._slots, _round_up(slots, _SLOTS_ADDED))

    def layer(self, index: int, keys: torch.Tensor) -> torch.Tensor:
        shape, old = (2, self._rows, keys.shape[1], self._slots, keys.shape[3]), self._layers.get(index)
        if old is None or old.shape != shape:
            self._layers[index] = keys.new_zeros(shape)  # A mask would not hide a NaN.
            if old is not None:
                self._layers[index][:, : old.shape[1], :, : old.shape[3]] = old
        return self._layers[index]


class _Step:
    """Where the tokens of one forward pass go. For attention they are padded, with a lane for each document."""

    def __init__(self, cache: _SharedCache, spans: list[Span], device: torch.device) -> None:
        longest = max(len(span.ids) for span in spans)
        slots = _round_up(max(span.visible.shape[1] for span in spans), _MASK_ALIGNMENT)
        cache.make_room([span.cache for span in spans], slots)
        rows = [span.cache.number for span in spans]
        # Most steps have nearly every document, and read the cache in place. A few documents are copied out of it.
        in_place = 2 * len(rows) > max(rows)
        lanes = rows if in_place else list(range(len(rows)))
        visible = np.zeros((max(lanes) + 1, 1, longest, slots), dtype=bool)
        visible[..., 0] = True  # Padding has to attend to something.
        tokens: list[tuple[int, int, int, int]] = []
        moves: list[tuple[int, int, int]] = []
        for span, row, lane in zip(spans, rows, lanes, strict=True):
            new, filled = span.visible.shape
            visible[lane, 0, :new, :filled] = span.visible
            tokens += [(row, filled - new + place, lane, place) for place in range(new)]
            moves += [(row, *move) for move in span.cache.moves.items()]
            span.cache.moves = {}
        self._cache, self._visible = cache, torch.from_numpy(visible).to(device)
        self._rows = slice(len(visible)) if in_place else torch.tensor(rows, device=device)
        self._tokens = torch.tensor(tokens, device=device).unbind(1)
        self._moves = torch.tensor(moves, device=device).unbind(1) if moves else ()
        self._bias: torch.Tensor | None = None

    def attend(
        self, layer: int, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: Any
    ) -> torch.Tensor:
        """Take [1, head, token, feature], and return [1, token, head, feature]."""
        (lanes, _, longest, slots), (_, heads, _, features) = self._visible.shape, query.shape
        shared_heads, stored = key.shape[1], self._cache.layer(layer, key)
        if self._bias is None:
            self._bias = torch.where(self._visible, 0.0, -torch.inf).to(query).repeat(1, 1, heads // shared_heads, 1)
        if self._moves:
            row, target, source = self._moves
            stored[:, row, :, target] = stored[:, row, :, source]
        row, slot, lane, place = self._tokens
        stored[:, row, :, slot] = torch.cat([key, value]).permute(2, 0, 1, 3)
        keys, values = stored.narrow(3, 0, slots)[:, self._rows]
        queries = query.new_zeros(lanes, heads, longest, features)
        queries[lane, :, place] = query[0].transpose(0, 1)
        # Heads that share keys become extra queries, so the keys are read once and never copied.
        queries = queries.view(lanes, shared_heads, -1, features)
        answers = scaled_dot_product_attention(queries, keys, values, self._bias, scale=scale)
        return answers.reshape(lanes, heads, longest, features)[lane, :, place][None]


def _attend(
    module: Any, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, *_: Any, **options: Any
) -> tuple[torch.Tensor, None]:
    return options["step"].attend(module.layer_idx, query, key, value, options.get("scaling")), None


class TorchEngine:
    pads = True

    def __init__(self, network: Network) -> None:
        AttentionInterface.register(_ATTENTION, _attend)
        network.set_attn_implementation(_ATTENTION)
        self._network, self._cache = network, _SharedCache()

    def new_cache(self, slots: int) -> _Row:
        return _Row(slots)

    @torch.inference_mode()
    def logits(self, spans: list[Span]) -> torch.Tensor:
        ids, positions, _, wanted = join(spans)
        device = self._network.device
        logits: torch.Tensor = self._network(
            input_ids=torch.tensor([ids], device=device),
            position_ids=torch.tensor([positions], device=device),
            logits_to_keep=torch.tensor(wanted, device=device),
            use_cache=False,
            step=_Step(self._cache, spans, device),
        ).logits[0]
        return logits.float()
