"""Words a second on the CPU, against the paper's loop and llama.cpp: python benchmarks/speed.py

Every system writes with the shipped generator and one candidate. As in the paper's loop, there is no guidance,
and the whole draft is in view. Loading the model is not timed.
"""

import json
import time
from collections.abc import Callable
from importlib.util import find_spec

from workload import plans, words_written

from sctg.api.generation_options import GenerationOptions, resolve_config
from sctg.generation.writer import Writer
from sctg.runtime.backend import Backend
from sctg.runtime.backends.cached import CachedBackend
from sctg.runtime.backends.loading import load_backend
from sctg.runtime.backends.transformers_generate import TransformersBackend
from sctg.runtime.catalog import require_folder
from sctg.runtime.networks import load_network
from sctg.runtime.tokens import Codec

MODEL = require_folder("news-generator", "generator")
SETTINGS = resolve_config(
    GenerationOptions(candidates=1, guidance_scale=1, history=0), MODEL, MODEL.schema, can_rank=False
)


def papers_loop(_: int) -> Backend:
    network, tokenizer = load_network(MODEL, writes_text=True)
    return TransformersBackend(network, Codec(network, tokenizer, SETTINGS.context))


def ours(documents: int) -> Backend:
    return load_backend(MODEL, SETTINGS, "cpu", documents)


def llama_cpp(documents: int) -> Backend:
    from llama_cpp_engine import LlamaCppEngine

    network, tokenizer = load_network(MODEL, writes_text=True)
    engine = LlamaCppEngine(network, SETTINGS.context, documents + 1)
    return CachedBackend(network, Codec(network, tokenizer, SETTINGS.context), documents, lambda: engine)


def words_a_second(load: Callable[[int], Backend], documents: int) -> float:
    writer = Writer(load(documents), SETTINGS)
    list(writer.generate(plans(1, roles=1)))  # Compiles the kernels.
    started = time.perf_counter()
    return words_written(list(writer.generate(plans(documents)))) / (time.perf_counter() - started)


def main() -> None:
    systems = {"sctg": ours, **({"llama.cpp": llama_cpp} if find_spec("llama_cpp") else {})}
    runs = [("paper", papers_loop, 1), *((name, load, count) for count in (1, 32) for name, load in systems.items())]
    speeds = []
    for name, load, documents in runs:
        speeds.append(words_a_second(load, documents))
        figures = {"words_per_second": round(speeds[-1], 1), "ratio": round(speeds[-1] / speeds[0], 1)}
        print(json.dumps({"system": name, "documents": documents, **figures}), flush=True)


if __name__ == "__main__":
    main()
