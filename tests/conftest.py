import os

# Tests run side by side, and tiny models gain nothing from threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import settings
from mock_server import MockServer

from sctg.core.schema import load_schema

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")

_SMALL = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
_TINY = {
    "llama": ("HuggingFaceTB/SmolLM2-135M-Instruct", "AutoModelForCausalLM", {**_SMALL, "num_key_value_heads": 2}),
    "gpt2": ("openai-community/gpt2", "AutoModelForCausalLM", {"n_embd": 32, "n_layer": 2, "n_head": 4}),
    "t5": (
        "google/flan-t5-small",
        "AutoModelForSeq2SeqLM",
        {"d_model": 32, "d_ff": 64, "d_kv": 8, "num_layers": 2, "num_heads": 4, "decoder_start_token_id": 0},
    ),
    "bert": ("sentence-transformers/all-MiniLM-L6-v2", "AutoModel", _SMALL),
}


@pytest.fixture(scope="session")
def news():
    return load_schema("news")


@pytest.fixture
def server():
    with MockServer() as running:
        yield running


@pytest.fixture
def no_subnormals():
    """A tiny model that has learned its text by heart is full of them, and they are slow."""
    import torch

    torch.set_flush_denormal(True)
    yield
    torch.set_flush_denormal(False)


@pytest.fixture(scope="session")
def write():
    """Return a function that writes with the shipped generator, which is loaded once, and with no ranker."""
    from sctg.api.generation_options import GenerationOptions, resolve_config
    from sctg.generation.writer import Writer
    from sctg.runtime.backends.loading import load_backend
    from sctg.runtime.catalog import require_folder

    model = require_folder("news-generator", "generator")
    backend = load_backend(model, resolve_config(GenerationOptions(), model, model.schema, can_rank=False))

    def generate(records, **options):
        return list(
            Writer(backend, resolve_config(GenerationOptions(**options), model, model.schema, can_rank=False)).generate(
                records
            )
        )

    return generate


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Return the folder of a real architecture with its real tokenizer, and few, random weights."""
    import torch
    import transformers

    root = tmp_path_factory.mktemp("tiny")

    def build(name):
        if not (root / name).exists():
            source, auto_class, sizes = _TINY[name]
            tokenizer = transformers.AutoTokenizer.from_pretrained(source)
            ends = {"eos_token_id": tokenizer.eos_token_id}
            config = transformers.AutoConfig.for_model(name, vocab_size=len(tokenizer), **ends, **sizes)
            torch.manual_seed(0)
            getattr(transformers, auto_class).from_config(config).save_pretrained(root / name)
            tokenizer.save_pretrained(root / name)
        return str(root / name)

    return build
