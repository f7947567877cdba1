"""What sctg-check finds of the errors that people labelled in drafts: python benchmarks/claims.py DATA [MODEL]

A draft counts as flagged if anything in it is. The last line times 20 sentences against a source of 1,000 words.
"""

import json
import sys
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

import sctg
from sctg.checking.entailment import DEFAULT_CHECKER, DEFAULT_THRESHOLD
from sctg.core.sequences import grouped


def is_flagged(record: Any, threshold: float) -> bool:
    return any(one["kind"] != "claim" or one["confidence"] > threshold for one in record["generated"]["unsupported"])


def rates(records: Sequence[Any], threshold: float) -> dict[str, float]:
    flags = grouped((record["faithful"], is_flagged(record, threshold)) for record in records)
    alarms, misses = fmean(flags[True]), 1 - fmean(flags[False])
    return {"balanced_accuracy": 1 - (alarms + misses) / 2, "false_alarms": alarms, "misses": misses}


def report(corpus: str, threshold: float, rows: Sequence[dict[str, float]]) -> None:
    means = {name: round(fmean(row[name] for row in rows), 3) for name in rows[0]}
    print(json.dumps({"corpus": corpus, "threshold": threshold, **means}), flush=True)


def seconds_for_a_long_draft(data: Path, model: str) -> float:
    articles = (one["units"] for one in sctg.read(data / "news-discourse" / "validation.jsonl.gz"))
    units = next(one for one in articles if 1000 <= sum(len(unit["text"].split()) for unit in one) < 1200)
    record: Any = {"units": units, "generated": {"units": list(islice(units, 20))}}
    started = time.perf_counter()
    list(sctg.check([record], entail=True, model=model))
    return round(time.perf_counter() - started, 1)


def main(data: Path, model: str = DEFAULT_CHECKER) -> None:
    for corpus in ("summedits-dev", "faithbench"):
        records = sctg.read(data / "checking" / f"{corpus}.jsonl.gz")
        checked: list[Any] = list(sctg.check(records, entail=True, model=model, threshold=0))
        domains = grouped((record.get("domain"), record) for record in checked)
        for threshold in sorted({0.5, 0.8, 0.95, DEFAULT_THRESHOLD, 1}):  # At 1, only the rules flag.
            report(corpus, threshold, [rates(own, threshold) for own in domains.values()])
        for domain in filter(None, domains):
            report(f"{corpus}/{domain}", DEFAULT_THRESHOLD, [rates(domains[domain], DEFAULT_THRESHOLD)])
    print(json.dumps({"seconds": seconds_for_a_long_draft(data, model)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
