"""Accuracy and speed of the shipped labellers: python benchmarks/labeling.py DATA [NAME...]"""

import gzip
import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.metrics import f1_score

from sctg.core.schema import NO_ROLE
from sctg.labeling.labeler import Labeler
from sctg.labeling.records import label
from sctg.runtime.catalog import require_folder


def calibration_error(confidences: Sequence[float], right: Sequence[bool], count: int = 10) -> float:
    """The expected calibration error, over bins of equal width."""
    sure = np.array(confidences)
    bins = np.minimum(sure * count, count - 1).astype(int)
    return float(np.abs(np.bincount(bins, sure - np.array(right))).sum() / len(sure))


def main(data: Path, names: list[str]) -> None:
    with gzip.open(data / "news-discourse" / "validation.jsonl.gz") as lines:
        records = [json.loads(line) for line in lines]
    speeds = []
    for name in names:
        labeler = Labeler(require_folder(name, "labeler"), "cpu")
        list(label(records[:1], labeler, relabel=True))  # Compiles the kernels.
        started = time.perf_counter()
        units = [unit for record in label(records, labeler, relabel=True) for unit in record["units"]]
        speeds.append(len(units) / (time.perf_counter() - started))
        true, found = ([unit[key] for unit in units] for key in ("gold", "role"))
        right = [unit["gold"] == unit["role"] for unit in units]
        figures = {
            "accuracy": fmean(right),
            "macro_f1": f1_score(true, found, average="macro"),
            "accuracy_on_roles": fmean(hit for hit, role in zip(right, true, strict=True) if role != NO_ROLE),
            "calibration_error": calibration_error([unit["confidence"] for unit in units], right),
            "sentences_per_second": speeds[-1],
            "speed_ratio": speeds[-1] / speeds[0],
        }
        print(json.dumps({"model": name, **{key: round(value, 3) for key, value in figures.items()}}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["news-labeler", "news-ranker", "news-judge"])
