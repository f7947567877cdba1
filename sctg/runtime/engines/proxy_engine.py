"""Proxy tuning (Liu et al., 2024): what tuning did to a small model's logits is added to those of a large one."""

from dataclasses import replace

import numpy as np

from sctg.runtime.aliases import Logits
from sctg.runtime.engines.spans import Cache, Engine, Span


class _Caches:
    def __init__(self, parts: list[Cache]) -> None:
        self.parts, self.capacity = parts, min(part.capacity for part in parts)

    def move(self, slots: list[int], start: int) -> None:
        for part in self.parts:
            part.move(slots, start)


class ProxyEngine:
    """The three models have one vocabulary, and read the same tokens."""

    def __init__(self, large: Engine, tuned: Engine, untuned: Engine) -> None:
        self._engines = large, tuned, untuned
        self.pads = any(engine.pads for engine in self._engines)

    def new_cache(self, slots: int) -> _Caches:
        return _Caches([engine.new_cache(slots) for engine in self._engines])

    def logits(self, spans: list[Span]) -> Logits:
        parts = [
            engine.logits([replace(span, cache=span.cache.parts[number]) for span in spans])
            for number, engine in enumerate(self._engines)
        ]
        # On a CPU, only some of the three may run in int8.
        large, tuned, untuned = parts if len({*map(type, parts)}) == 1 else map(np.asarray, parts)
        return large + tuned - untuned
