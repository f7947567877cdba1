import atexit
import gc
import json
import os
import shutil
from pathlib import Path

# Tests run side by side, and tiny models gain nothing from threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import settings
from mock_server import MockServer
from support import ENVIRONMENT, RELEASED

from sctg.core.schema import load_schema
from sctg.runtime import catalog

# As in the commands: torch and transformers import a million lasting objects, and walking them takes seconds.
gc.set_threshold(50_000)
atexit.register(gc.freeze)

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


@pytest.fixture(autouse=True)
def weights_read(request, monkeypatch):
    """Return the source of each network that is loaded. Only a slow test may load one of full size, from the hub."""
    from sctg.runtime import networks

    sources, read_weights = [], networks._read_weights

    def watched(kind, source, *more, **options):
        loaded = read_weights(kind, source, *more, **options)
        if not (Path(source).is_dir() or request.node.get_closest_marker("slow")):
            pytest.fail(f"this test loads {source}; give it a tiny model, or mark it as slow")
        sources.append(source)
        return loaded

    monkeypatch.setattr(networks, "_read_weights", watched)
    return sources


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["SCTG_CACHE"] = ENVIRONMENT["SCTG_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def tiny_catalog(tmp_path_factory):
    root = tmp_path_factory.mktemp("catalog")
    for name in ("news-generator", "news-labeler", "news-ranker", "news-judge"):
        shutil.copytree(RELEASED / ("generator" if name == "news-generator" else "labeler"), root / name)
        description = root / name / "sctg.json"
        description.write_text(json.dumps(json.loads(description.read_text()) | {"name": name}))
    for name in ("news-planner", "recipe-planner", "recipe-generator"):
        (root / name).symlink_to(catalog.SHIPPED / name)
    return root


@pytest.fixture
def tiny_defaults(tiny_catalog, monkeypatch):
    """Tiny models stand in for the shipped news models, under their names."""
    monkeypatch.setattr(catalog, "SHIPPED", tiny_catalog)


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
def tiniest(tmp_path_factory):
    """Return the folder of a Llama whose vocabulary is small too, for a test in which the tokenizer plays no part."""
    from random_models import save_random

    return save_random(tmp_path_factory.mktemp("tiniest"), "llama", **_TINY["llama"][2])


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


@pytest.fixture(scope="session")
def tiny_nli(tiny, tmp_path_factory):
    """Return the folder of an entailment model that has learned nothing, and so gives each class a third."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder, labels = tmp_path_factory.mktemp("nli"), dict(enumerate(("contradiction", "entailment", "neutral")))
    AutoModelForSequenceClassification.from_pretrained(tiny("bert"), id2label=labels).save_pretrained(folder)
    AutoTokenizer.from_pretrained(tiny("bert")).save_pretrained(folder)
    return folder
