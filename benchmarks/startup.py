"""Seconds to the first record, with and without sctg's own cache: python benchmarks/startup.py

The models are downloaded and the kernels compiled beforehand. Each figure is the median of three runs.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

ARTICLE = {
    "title": "Orley mill shuts after a century",
    "units": [{"text": "The Orley paper mill shut on Monday."}, {"text": "Forty people lost their jobs."}],
}
COMMANDS = {"sctg-generate": ["generate", "--plan", "main_event"], "sctg-label": ["label"]}


def seconds(arguments: list[str], cache: str) -> float:
    started, command = time.perf_counter(), [sys.executable, "-m", "sctg", *arguments]
    environment = os.environ | {"SCTG_CACHE": cache}
    subprocess.run(command, input=json.dumps(ARTICLE), text=True, env=environment, capture_output=True, check=True)
    return time.perf_counter() - started


def main() -> None:
    for name, arguments in COMMANDS.items():
        with tempfile.TemporaryDirectory() as cache:
            seconds(arguments, cache)
            # Nothing can be written under the null device.
            cold, warm = (statistics.median(seconds(arguments, one) for _ in range(3)) for one in (os.devnull, cache))
        figures = {"uncached": round(cold, 1), "cached": round(warm, 1), "ratio": round(warm / cold, 2)}
        print(json.dumps({"command": name, **figures}), flush=True)


if __name__ == "__main__":
    main()
