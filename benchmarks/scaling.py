"""How sctg-generate's memory grows with its input, and its time with a plan: python benchmarks/scaling.py"""

import json
import os
import subprocess
import sys
import tempfile
import time

from workload import plans, words_written

from sctg.api.generation_options import GenerationOptions, resolve_config
from sctg.generation.writer import Writer
from sctg.runtime.backends.loading import load_backend
from sctg.runtime.catalog import require_folder

_BYTES_IN_RSS = 1 if sys.platform == "darwin" else 1024


def peak_gigabytes(documents: int) -> float:
    """With the default flags. One sentence a document keeps the run short, and each still gets a whole cache."""
    with tempfile.TemporaryFile("w+") as source:
        source.writelines(f"{json.dumps(record)}\n" for record in plans(documents, roles=1))
        source.seek(0)
        process = subprocess.Popen([sys.executable, "-m", "sctg", "generate", "-o", os.devnull], stdin=source)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("sctg-generate failed")
    return usage.ru_maxrss * _BYTES_IN_RSS / 1e9


def report_memory() -> None:
    few, many = peak_gigabytes(32), peak_gigabytes(320)
    print(
        json.dumps(
            {"documents": [32, 320], "gigabytes": [round(few, 2), round(many, 2)], "ratio": round(many / few, 2)}
        )
    )


def report_time() -> None:
    model = require_folder("news-generator", "generator")
    settings = resolve_config(GenerationOptions(candidates=1), model, model.schema, can_rank=False)
    writer = Writer(load_backend(model, settings), settings)
    list(writer.generate(plans(1, roles=1)))  # Compiles the kernels.
    costs = []
    for roles in (50, 200):
        started = time.perf_counter()
        words = words_written(list(writer.generate(plans(1, roles))))
        costs.append((time.perf_counter() - started) / words)
        print(json.dumps({"roles": roles, "words": words, "time_per_word_ratio": round(costs[-1] / costs[0], 2)}))


if __name__ == "__main__":
    report_memory()
    report_time()
