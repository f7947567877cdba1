"""How much longer ten times the facts take to write and to check: python benchmarks/check_growth.py

The writer's model is one that says nothing, so that only the work around it is timed.
"""

import json
import random
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from types import SimpleNamespace
from typing import Any

from sctg.api.generation_options import GenerationOptions, resolve_fact_config
from sctg.checking.check import find_faults
from sctg.core.records import Fact, Record, Unit
from sctg.core.resuming import without
from sctg.core.schema import load_schema
from sctg.writing.writer import FactWriter

SILENT: Any = SimpleNamespace(count=lambda text: len(text.split()), prompt_room=lambda tokens: 1000)


def invented(size: int, seed: int) -> Record:
    """A record whose text and draft tell its facts."""
    chance = random.Random(seed)

    def word() -> str:
        return "".join(chance.choice("bdfgklmnprstv") + chance.choice("aeiou") for _ in range(4))

    values: dict[str, Callable[[], str]] = {
        "maker": lambda: f"{word()} {chance.choice([word(), 'Lind'])}".title(),
        "opening date": lambda: f"{date(1900, 1, 1) + timedelta(chance.randrange(40_000)):%d %B %Y}",
        "height": lambda: f"{chance.randrange(10**5)} cm",
        "motto": lambda: f"we {word()} the {word()}",
    }
    facts: list[Fact] = [
        {"subject": f"{word().title()} Hall", "type": kind, "value": value()}
        for _ in range(size // len(values))
        for kind, value in values.items()
    ]
    text = " ".join('The {type} of {subject} is "{value}".'.format(**fact) for fact in facts)
    units: list[Unit] = [{"text": f"{sentence}.", "role": "main_event"} for sentence in text.split(". ")]
    return {"facts": facts, "text": text, "units": units, "ingredients": ["2 leeks"], "generated": {"text": text}}


def write(record: Record, ground: str) -> None:
    settings = resolve_fact_config(GenerationOptions(), "silent", load_schema("news"), chat=False)
    run = FactWriter(SILENT, settings, ground).write(without(record, "generated"))
    with suppress(StopIteration):
        next(run)
        while True:
            run.send([""])


def seconds(job: Callable[[Record], object], size: int) -> float:
    record, start = invented(size, 0), time.process_time()
    job(record)
    return time.process_time() - start


def main() -> None:
    stranger = {size: invented(size, 1)["generated"] for size in (20, 200, 2000)}
    jobs: dict[str, Callable[[Record], object]] = {
        "check a true draft": find_faults,
        "check a false draft": lambda record: find_faults({**record, "generated": stranger[len(record["facts"])]}),
        "write from facts": lambda record: write(record, "facts"),
        "retell a text": lambda record: write(record, "text"),
    }
    for name, job in jobs.items():
        _, small, large = (seconds(job, size) for size in stranger)
        print(
            json.dumps({"job": name, "200": round(small, 2), "2000": round(large, 2), "ratio": round(large / small, 1)})
        )


if __name__ == "__main__":
    main()
