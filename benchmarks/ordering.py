"""Accuracy and speed of the orderers: python benchmarks/ordering.py DATA [webnlg|unseen|curve|domains|speed]..."""

import gzip
import json
import random
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

from sctg.core.records import Record
from sctg.ordering.examples import read_ordering_example
from sctg.ordering.methods import train_orderer
from sctg.ordering.orderer import Orderer
from sctg.ordering.records import order_facts
from sctg.ordering.stepwise import ByEntity
from sctg.scoring.order import EDITS, EXACT, TAU, Measures, measure_order, order_scores

METHODS = ("ranker", "tree", "knn", "majority")
MUSEUM = Path(__file__).parent.parent / "examples" / "museum.jsonl"
DRAWS = 5


def load(name: str) -> list[Record]:
    with gzip.open(Path(sys.argv[1]) / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def train(records: Sequence[Record], method: str) -> Orderer:
    return (
        ByEntity() if method == "untrained" else train_orderer([read_ordering_example(one) for one in records], method)
    )


def measure(orderer: Orderer, records: Sequence[Record]) -> list[Measures]:
    return [measure_order(order_facts(record, orderer)) for record in records]


def show(name: str, sets: Sequence[Measures]) -> None:
    lines = {line["metric"]: line for line in order_scores(sets)}
    exact = lines[EXACT]
    print(
        f"{name:<28} exact {exact['value']:.3f} ({exact['low']:.3f}-{exact['high']:.3f})  "
        f"tau {lines[TAU]['value']:.3f}  edits {lines[EDITS]['value']:.2f}  sets {len(sets)}",
        flush=True,
    )


def museum() -> tuple[list[Record], list[Record]]:
    """The last ten exhibits are held out."""
    records = [json.loads(line) for line in MUSEUM.read_bytes().splitlines()]
    return [one for one in records if one["exhibit"] <= 30], [one for one in records if one["exhibit"] > 30]


def roles_as_facts(name: str) -> list[Record]:
    """A real domain with no subjects and many repeats: each sentence is a fact, and its role is the type."""
    sets = [[unit["role"] for unit in record["units"] if unit["role"] != "none"] for record in load(name)]
    return [{"facts": [{"type": role, "value": ""} for role in roles], "orders": [roles]} for roles in sets if roles]


def webnlg() -> None:
    known, tried = load("facts/webnlg-train"), load("facts/webnlg-dev")
    show("dev, as given", [measure_order(record) for record in tried])
    for method in (*METHODS, "untrained"):
        show(f"dev, {method}", measure(train(known, method), tried))


def unseen() -> None:
    """Each category is left out of training in turn, and its training sets are ordered."""
    records = load("facts/webnlg-train")
    for method in (*METHODS, "untrained"):
        sets = []
        for category in sorted({str(record.get("category")) for record in records}):
            orderer = train([record for record in records if record.get("category") != category], method)
            sets += measure(orderer, [record for record in records if record.get("category") == category])
        show(f"left out, {method}", sets)


def curve() -> None:
    domains = {"WebNLG": (load("facts/webnlg-train"), load("facts/webnlg-dev")), "museum": museum()}
    for name, (known, tried) in domains.items():
        for method in ("ranker", "tree"):
            row = []
            for size in sorted({min(size, len(known)) for size in (10, 30, 100, 300)}):
                orderers = (train(random.Random(seed).sample(known, size), method) for seed in range(DRAWS))
                row.append(f"{size}: {mean(one[EXACT] for orderer in orderers for one in measure(orderer, tried)):.3f}")
            print(f"{name}, {method}", *row, sep="  ", flush=True)


def domains() -> None:
    others = {
        "museum": museum(),
        "abstracts": (roles_as_facts("abstracts/train"), roles_as_facts("abstracts/dev")),
        "news": (roles_as_facts("news-discourse/train"), roles_as_facts("news-discourse/validation")),
    }
    for name, (known, tried) in others.items():
        for method in METHODS:
            show(f"{name}, {method}", measure(train(known, method), tried))


def speed() -> None:
    known, tried = load("facts/webnlg-train"), load("facts/webnlg-dev")
    large: Record = {"facts": random.Random(0).sample([fact for record in tried for fact in record["facts"]], 100)}
    train(known[:20], "tree")  # The imports are not timed.
    for method in METHODS:
        start = time.perf_counter()
        orderer = train(known, method)
        trained = time.perf_counter()
        for record in tried:
            order_facts(record, orderer)
        ordered = time.perf_counter()
        order_facts(large, orderer)
        print(
            f"{method:<10} training {trained - start:.1f} s  {len(tried) / (ordered - trained):.0f} sets/s  "
            f"100 facts {time.perf_counter() - ordered:.2f} s"
        )


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]] = {part.__name__: part for part in (webnlg, unseen, curve, domains, speed)}
    for part_name in sys.argv[2:] or parts:
        parts[part_name]()
