"""Tokens a second on a GPU, with no hub: python benchmarks/devices.py [DEVICE [LAYERS]]

The network has SmolLM2-135M's shape and random weights, so each sentence is given a fixed length.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import torch
from random_models import EXAMPLES, save_random

from sctg.api.generation_options import GenerationOptions, resolve_config
from sctg.core.schema import load_schema
from sctg.core.streams import RecordStream
from sctg.generation.corpus import CorpusReader
from sctg.generation.training import PromptSettings, train_generator
from sctg.runtime.backend import Backend, Request
from sctg.runtime.backends.loading import load_backend
from sctg.runtime.backends.transformers_generate import TransformersBackend
from sctg.runtime.networks import load_network
from sctg.runtime.tokens import Codec
from sctg.runtime.training_config import Schedule, Tuning
from sctg.runtime.workspace import Workspace

SHAPE = {"hidden_size": 576, "intermediate_size": 1536, "num_attention_heads": 9, "num_key_value_heads": 3}
SENTENCES, SENTENCE_TOKENS = 20, 30
NEWS = load_schema("news")


def writing_speed(backend: Backend, documents: int, sentences: int = SENTENCES) -> float:
    prompts = {number: [f"News article: Mill {number} shuts\n"] for number in range(documents)}
    started, tokens = time.perf_counter(), 0
    for sentence in range(sentences):
        for number, prompt in prompts.items():
            seed = sentence * documents + number
            backend.submit(number, Request(prompt, 1, NEWS.decoding, SENTENCE_TOKENS, seed, lambda _: False))
        while any(len(prompt) == sentence + 1 for prompt in prompts.values()):
            for number, texts in backend.collect().items():
                assert isinstance(texts, list)
                prompts[number].append(texts[0])
                tokens += backend.count(texts[0])
    return tokens / (time.perf_counter() - started)


def report_writing(base: str, device: str) -> None:
    network, tokenizer = load_network(base, writes_text=True)
    settings = resolve_config(GenerationOptions(layout="inline"), base, NEWS, can_rank=False)
    paper = TransformersBackend(network.to(device), Codec(network, tokenizer, settings.context))
    ours = load_backend(base, settings, device)
    speeds = []
    for name, backend, documents in (("paper", paper, 1), ("sctg", ours, 1), ("sctg", ours, 32)):
        writing_speed(backend, 1, sentences=1)
        speeds.append(writing_speed(backend, documents))
        figures = {"tokens_per_second": round(speeds[-1]), "ratio": round(speeds[-1] / speeds[0], 1)}
        print(json.dumps({"system": name, "documents": documents, **figures}), flush=True)


def report_training(base: str, device: str, folder: Path) -> None:
    items = [CorpusReader(NEWS).read(record) for record in RecordStream([str(EXAMPLES)])] * 4
    # The figures are those of the second half, after any warming up.
    schedule, prompts = Schedule(1e-4, steps=6, batch_size=len(items), report_every=3), PromptSettings(modes=("past",))
    speeds = []
    for precision in ("fp32", "auto"):
        place = Workspace(folder / precision)
        trained = train_generator(items, [], NEWS, place, base, Tuning(), schedule, prompts, device, None, precision)
        speeds.append(trained.training["tokens_per_second"])
        figures = {"tokens_per_second": speeds[-1], "ratio": round(speeds[-1] / speeds[0], 1)}
        print(json.dumps({"training": trained.training["precision"], **figures}), flush=True)


def main(device: str = "cuda", layers: str = "30") -> None:
    if device == "cuda" and not torch.cuda.is_available():
        print("skipped: there is no GPU", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        base = save_random(Path(folder) / "base", "llama", vocab_size=49152, num_hidden_layers=int(layers), **SHAPE)
        report_writing(base, device)
        report_training(base, device, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
