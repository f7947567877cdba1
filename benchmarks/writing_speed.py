"""Records written a second, by the fact writer and by a style, once loaded: python benchmarks/writing_speed.py"""

import json
import time
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import sctg
from sctg.core.facts import listed_facts
from sctg.core.records import Record

ROOT = Path(__file__).parent.parent


def records_a_second(records: list[Record], **options: Any) -> float:
    list(sctg.generate(records[-1:], **options))
    started = time.perf_counter()
    list(sctg.generate(records, **options))
    return len(records) / (time.perf_counter() - started)


if __name__ == "__main__":
    unseen = ("culture", "public-life", "science", "trade")
    rows = sctg.read(*(ROOT / "data" / "facts" / f"{name}.jsonl" for name in unseen))
    five = [row for row in rows if len(listed_facts(row)) == 5]
    stock = list(sctg.import_(ROOT / "examples" / "stock.csv", from_="csv", facts=True))
    by_model = records_a_second(five[:: len(five) // 64][:64])
    by_style = records_a_second(list(islice(cycle(stock), 5000)), style=ROOT / "examples" / "house.toml")
    print(
        json.dumps({"fact_writer": round(by_model, 2), "style": round(by_style), "ratio": round(by_style / by_model)})
    )
