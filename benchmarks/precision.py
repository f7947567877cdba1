"""The shipped generator's validation loss in each precision: python benchmarks/precision.py DATA [PRECISION...]"""

import gzip
import json
import sys
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from sctg.core.records import Record
from sctg.generation.examples import ExampleMaker
from sctg.instructions.document import DEFAULT_CONTEXT, labelled_units
from sctg.instructions.inline import Outline
from sctg.runtime.catalog import require_folder
from sctg.runtime.devices import set_precision
from sctg.runtime.engines.int8_engine import Int8Engine
from sctg.runtime.engines.spans import Engine, Span
from sctg.runtime.engines.torch_engine import TorchEngine
from sctg.runtime.int8.packing import pack_decoder
from sctg.runtime.networks import load_network
from sctg.runtime.sequences import CausalExample
from sctg.runtime.tokens import Codec

MODEL = require_folder("news-generator", "generator")
EVERY = 20


def mean_loss(records: list[Record], precision: str) -> tuple[float, int]:
    """Through the engine that generation uses, so the cache's precision counts too."""
    network, tokenizer = load_network(MODEL, writes_text=True)
    maker = ExampleMaker(Codec(network, tokenizer, DEFAULT_CONTEXT), 256, branching=False)
    engine: Engine
    if precision == "int8":
        engine = Int8Engine(pack_decoder(network, DEFAULT_CONTEXT))
    else:
        set_precision(network, precision)
        engine = TorchEngine(network)
    summed, targets = 0.0, 0
    for record in records:
        brief, units = labelled_units(record, MODEL.schema)
        example = next(maker.inline(Outline.of(brief, "past"), [unit["text"] for unit in units]))
        assert isinstance(example, CausalExample)
        size = example.tokens
        span = Span(engine.new_cache(size), example.ids, example.positions, np.tri(size, dtype=bool), size)
        logits = torch.as_tensor(engine.logits([span]))
        summed += cross_entropy(logits, torch.tensor(example.labels), reduction="sum").item()
        targets += example.targets
    return summed / targets, targets


def main(data: Path, precisions: list[str]) -> None:
    with gzip.open(data / "news-discourse" / "validation.jsonl.gz") as lines:
        records = [json.loads(line) for line in lines][::EVERY]
    losses = []
    for precision in ("fp32", *precisions):
        loss, tokens = mean_loss(records, precision)
        losses.append(loss)
        figures = {"tokens": tokens, "loss": round(loss, 4), "ratio": round(loss / losses[0], 4)}
        print(json.dumps({"precision": precision, **figures}), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["int8", "bf16"])
