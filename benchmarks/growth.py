"""How much longer ten times the input takes, all in one record: python benchmarks/growth.py

The commands run in this process and after a warm-up, so that starting Python does not flatter a ratio.
"""

import json
import os
import random
import tempfile
import time
from collections.abc import Callable
from itertools import accumulate, product
from typing import get_args

from sctg.api.metrics import ModelFree
from sctg.cli.main import command
from sctg.core.records import JsonObject
from sctg.core.schema import load_schema

_WORDS = ["".join(parts) for parts in product("bdfgklmnprst", "aeiou", "dlmnrst", ["a", "en", "ing", "or", "y"] * 2)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def article(sentences: int) -> JsonObject:
    chance, roles = random.Random(0), load_schema("news").role_ids

    def part() -> JsonObject:
        texts = [f"The {' '.join(chance.choices(_WORDS, cum_weights=_ZIPF, k=20))}." for _ in range(sentences)]
        units = [{"text": text} | {key: chance.choice(roles) for key in ("role", "planned", "gold")} for text in texts]
        return {"text": " ".join(texts), "units": units}

    return {**part(), "generated": part(), "ingredients": [f"2 cups {word}" for word in _WORDS[: sentences // 10]]}


def catalogue(size: int) -> JsonObject:
    names = random.Random(0).sample(sorted(set(_WORDS)), size)
    facts = [{"type": f"{name} height", "value": f"{number} cm"} for number, name in enumerate(names, 1)]
    text = " ".join(f"Its {fact['type']} is {fact['value']}." for fact in facts)
    return {
        "title": "Jug",
        "facts": facts,
        "orders": [sorted(one["type"] for one in facts)],
        "generated": {"text": text},
    }


def seconds(arguments: list[str], record: JsonObject) -> float:
    with tempfile.NamedTemporaryFile("w") as source:
        print(json.dumps(record), file=source, flush=True)
        started = time.process_time()
        if command.main([*arguments, source.name, "-o", os.devnull], standalone_mode=False):
            raise SystemExit(f"sctg {' '.join(arguments)} failed")
        return time.process_time() - started


def report(line: str, make: Callable[[int], JsonObject]) -> None:
    _, small, large = (seconds(line.split(), make(size)) for size in (20, 200, 2000))
    sizes = {"facts" if make is catalogue else "sentences": [200, 2000], "seconds": [round(small, 3), round(large, 3)]}
    print(json.dumps({"command": f"sctg-{line}", **sizes, "ratio": round(large / small, 1)}), flush=True)


if __name__ == "__main__":
    report("segment --overwrite", article)
    for metric in get_args(ModelFree):
        report(f"score --metric {metric}", catalogue if metric in ("order", "grounding") else article)
    for variant in ("rougeLsum", "rouge2"):
        report(f"score --metric rouge --rouge-variant {variant}", article)
    report("check", catalogue)
