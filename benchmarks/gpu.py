"""Check and time a GPU, with no hub: python benchmarks/gpu.py [DEVICE [LAYERS [DOCUMENTS]]]

The network has SmolLM2-135M's shape and random weights, so each sentence is given a fixed length. A ratio is to
transformers' own loop: `generate` on one document at a time, and a plain AdamW step in fp32.
"""

import gc
import json
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import tokenizers
import torch
import transformers
from random_models import EXAMPLES, save_random

from sctg.api.generation_options import GenerationOptions, resolve_config
from sctg.core.schema import Decoding, load_schema
from sctg.core.streams import RecordStream
from sctg.generation.corpus import CorpusReader
from sctg.generation.training import PromptSettings, train_generator
from sctg.runtime.backend import Backend, Request
from sctg.runtime.backends.loading import load_backend
from sctg.runtime.backends.transformers_generate import TransformersBackend
from sctg.runtime.engines.spans import Span
from sctg.runtime.engines.torch_engine import TorchEngine
from sctg.runtime.networks import load_for_training, load_network
from sctg.runtime.tokens import Codec
from sctg.runtime.training_config import Schedule, Tuning
from sctg.runtime.workspace import Workspace

SHAPE = {"hidden_size": 576, "intermediate_size": 1536, "num_attention_heads": 9, "num_key_value_heads": 3}
SENTENCES, SENTENCE_TOKENS = 8, 30
VOCABULARY = 49152
TOLERANCE = 1e-2
NEWS = load_schema("news")
# Takes a prompt for each document, and returns a sentence for each.
Write = Callable[[list[list[str]]], list[str]]


def report(**figures: object) -> None:
    print(json.dumps(figures), flush=True)


def save_model(folder: Path, layers: int) -> str:
    """Each token is a word, so that all of the vocabulary can be written, and a sentence reads back as it was drawn."""
    base = save_random(folder, "llama", vocab_size=VOCABULARY, num_hidden_layers=layers, **SHAPE)
    words = ["<end>", "<unknown>", *dict.fromkeys(EXAMPLES.read_text(encoding="utf-8").split())]
    words += (f"w{number}" for number in range(len(words), VOCABULARY))
    plain = tokenizers.Tokenizer(tokenizers.models.WordLevel({word: n for n, word in enumerate(words)}, "<unknown>"))
    plain.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    transformers.PreTrainedTokenizerFast(tokenizer_object=plain, eos_token="<end>").save_pretrained(folder)
    return base


def write_with(backend: Backend, decoding: Decoding = NEWS.decoding) -> Write:
    def write(prompts: list[list[str]]) -> list[str]:
        for number, prompt in enumerate(prompts):
            seed = len(prompt) * len(prompts) + number
            backend.submit(number, Request(prompt, 1, decoding, SENTENCE_TOKENS, seed, lambda _: False))
        sentences: dict[int, str] = {}
        while len(sentences) < len(prompts):
            sentences |= {number: texts[0] for number, texts in backend.collect().items() if isinstance(texts, list)}
        return [sentences[number] for number in range(len(prompts))]

    return write


def write_with_vllm(base: str) -> Write:
    from vllm import LLM, SamplingParams

    model = LLM(base, enable_prefix_caching=True, max_model_len=1024)
    options = {"temperature": NEWS.decoding.temperature, "top_p": NEWS.decoding.top_p, "max_tokens": SENTENCE_TOKENS}
    sampling = SamplingParams(**options)
    return lambda prompts: [
        done.outputs[0].text for done in model.generate([" ".join(one) for one in prompts], sampling, use_tqdm=False)
    ]


def titles(documents: int) -> list[list[str]]:
    return [[f"News article: Mill {number} shuts\n"] for number in range(documents)]


def check_agreement(base: str, device: str) -> bool:
    """In fp32: the engine's logits against transformers' on the CPU, and the tokens that each device draws."""
    network, _ = load_network(base, writes_text=True)
    ids = list(range(1, 41))
    with torch.no_grad():
        expected = network(torch.tensor([ids])).logits[0]
    engine = TorchEngine(network.to(device))
    cache = engine.new_cache(len(ids))
    parts = ((0, 38), (38, 39), (39, 40))
    spans = [Span(cache, ids[a:b], list(range(a, b)), np.tri(b - a, b, a, bool), b - a) for a, b in parts]
    difference = (torch.cat([engine.logits([span]).cpu() for span in spans]) - expected).abs().max().item()
    settings = resolve_config(GenerationOptions(layout="inline"), base, NEWS, can_rank=False)
    # Random weights make all tokens nearly alike, so a wide draw would turn on rounding.
    narrow, backends = (
        replace(NEWS.decoding, top_k=3),
        (load_backend(base, settings, one, 8, "fp32") for one in ("cpu", device)),
    )
    same = sum(map(str.__eq__, *(write_with(backend, narrow)(titles(8)) for backend in backends)))
    agrees = difference < TOLERANCE and same >= 6
    report(
        check=f"{device} against the CPU", largest_difference=difference, same_sentences=f"{same} of 8", agrees=agrees
    )
    return agrees


def writing_speed(write: Write, documents: int, count: Callable[[str], int]) -> float:
    write(titles(1))
    prompts, started = titles(documents), time.perf_counter()
    for _ in range(SENTENCES):
        prompts = [[*prompt, sentence] for prompt, sentence in zip(prompts, write(prompts), strict=True)]
    seconds = time.perf_counter() - started
    return sum(min(count(sentence), SENTENCE_TOKENS) for prompt in prompts for sentence in prompt[1:]) / seconds


def report_writing(base: str, device: str, documents: int | None) -> None:
    network, tokenizer = load_network(base, writes_text=True)
    settings = resolve_config(GenerationOptions(layout="inline"), base, NEWS, can_rank=False)
    plain = TransformersBackend(network.to(device), Codec(network, tokenizer, settings.context))
    report(
        system="generate",
        documents=1,
        tokens_per_second=round(usual := writing_speed(write_with(plain), 1, plain.count)),
        ratio=1,
    )

    def measure(system: str, write: Write, size: int) -> None:
        speed = writing_speed(write, size, plain.count)
        report(system=system, documents=size, tokens_per_second=round(speed), ratio=round(speed / usual, 1))

    def ours() -> Backend:
        gc.collect()  # Frees the last back end's cache.
        return load_backend(base, settings, device, documents)

    most = ours().capacity
    sizes = sorted({1, min(32, most), most})
    for size in sizes:
        measure("sctg", write_with(ours()), size)
    if device == "cuda" and find_spec("vllm"):
        gc.collect()
        torch.cuda.empty_cache()
        write = write_with_vllm(base)
        for size in sizes:
            measure("vLLM", write, size)


def plain_training_speed(base: str, device: str, documents: int, steps: int = 3) -> float:
    network = load_for_training(base, Tuning(), writes_text=True)[0].to(device).train()
    optimizer = torch.optim.AdamW(weight for weight in network.parameters() if weight.requires_grad)
    ids, times = torch.randint(2000, (documents, 256), device=device), []
    for _ in range(1 + steps):
        loss = network(input_ids=ids, labels=ids).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        loss.item()  # Waits for the device.
        times.append(time.perf_counter())
    return steps * ids.numel() / (times[-1] - times[0])


def report_training(base: str, device: str, folder: Path) -> None:
    items = [CorpusReader(NEWS).read(record) for record in RecordStream([str(EXAMPLES)])] * (
        4 if device == "cuda" else 1
    )
    report(
        training="transformers",
        tokens_per_second=round(usual := plain_training_speed(base, device, len(items))),
        ratio=1,
    )
    # The figures are those of the second half, after any warming up.
    schedule, prompts = Schedule(1e-4, steps=6, batch_size=len(items), report_every=3), PromptSettings(modes=("past",))
    for precision in ("fp32", "auto"):
        place = Workspace(folder / precision)
        trained = train_generator(items, [], NEWS, place, base, Tuning(), schedule, prompts, device, None, precision)
        speed = trained.training["tokens_per_second"]
        report(
            training=f"sctg in {trained.training['precision']}", tokens_per_second=speed, ratio=round(speed / usual, 1)
        )


def main(device: str = "cuda", layers: str = "30", documents: str = "") -> None:
    if device == "cuda" and not torch.cuda.is_available():
        print("skipped: there is no GPU", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        base = save_model(Path(folder) / "base", int(layers))
        if not check_agreement(base, device):
            sys.exit(f"{device} does not agree with the CPU")
        report_training(base, device, Path(folder))
        report_writing(base, device, int(documents) if documents else None)


if __name__ == "__main__":
    main(*sys.argv[1:])
