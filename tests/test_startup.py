"""The cache of packed networks, and the revisions that make it safe."""

import json
import re
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from random_models import save_random
from support import LABELLED, ok, read

import sctg
from sctg.api.defaults import ZERO_SHOT_WRITER
from sctg.labeling.labeler import Labeler
from sctg.labeling.loading import ZERO_SHOT_LABELER
from sctg.runtime import networks
from sctg.runtime.catalog import weights_revision
from sctg.runtime.folder import read_folder
from sctg.runtime.int8 import store
from sctg.runtime.int8.encoder import Int8Encoder
from sctg.runtime.int8.packing import ENCODERS, is_packable_encoder, pack_encoder
from sctg.runtime.int8.saved_tokenizer import SavedTokenizer

SIZES = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 3, "num_attention_heads": 2}
# Refuses the network, runs a command, and says which of the slow libraries it imported.
WATCHED = """
import atexit, runpy, sys
def refuse(event, _):
    assert not event.startswith(("socket.connect", "socket.getaddrinfo")), event
sys.addaudithook(refuse)
atexit.register(lambda: print(sorted({"torch", "transformers", "peft"} & sys.modules.keys())))
runpy.run_module("sctg", run_name="__main__")
"""


def pinned(path):
    """A base in a folder has no revision, so it is given one."""
    replace(read_folder(path), revision="0" * 40).write()
    return read_folder(path)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    root = tmp_path_factory.mktemp("trained")
    bases = {name: save_random(root / name, name, **SIZES) for name in ("bert", "llama")}
    brief = {"steps": 2, "batch_size": 2, "precision": "fp32"}
    sctg.train_generator(read(LABELLED), output=root / "generator", base=bases["llama"], **brief)
    kinds = {
        "ranker": {},
        "window": {"window": 128, "tune": "lora", "moved": 0.5, "anchor": "main_event"},
        "alone": {"neighbours": False},
    }
    for name, options in kinds.items():
        sctg.train_labeler(read(LABELLED), output=root / name, base=bases["bert"], readers=2, **brief, **options)
    return {name: pinned(root / name) for name in ("generator", *kinds)}


@pytest.mark.parametrize("architecture", ENCODERS)
@torch.no_grad()
def test_the_packed_encoder_gives_transformers_states(architecture):
    config = transformers.AutoConfig.for_model(architecture, vocab_size=50, initializer_range=0.1, **SIZES)
    torch.manual_seed(0)
    network = transformers.AutoModel.from_config(config).eval()
    for weight in network.parameters():
        weight += 0.2 * torch.randn_like(weight) * (weight.ndim == 1)
    texts = [[5], [2 + 7 * place % 48 for place in range(70)], [9, 8, 7]]
    each = [torch.cat(network(torch.tensor([ids]), output_hidden_states=True).hidden_states) for ids in texts]
    assert is_packable_encoder(network)
    np.testing.assert_allclose(Int8Encoder(pack_encoder(network)).hidden_states(texts), torch.cat(each, 1), atol=0.12)


@pytest.mark.parametrize("kind", ["ranker", "window", "alone"])
def test_a_labeller_without_torch_gives_the_probabilities_of_one_with_it(trained, kind):
    record = read(LABELLED)[0]
    texts = [record["title"], *(unit["text"] for unit in record["units"])]
    packed, plain = (Labeler(trained[kind], "cpu", precision=one)._network for one in ("int8", "fp32"))
    assert isinstance(packed.vectors([texts])[0], np.ndarray)
    np.testing.assert_allclose(packed.vectors([texts])[0], plain.vectors([texts])[0], atol=0.05)
    documents = plain.vectors([texts[:5], texts[2:7]])
    found = packed.probabilities([rows.numpy() for rows in documents], 0.7)
    np.testing.assert_allclose(found, plain.probabilities(documents, 0.7), atol=1e-4)


@pytest.fixture(scope="module", params=["llama", "bert"])
def tokenizers(request, tiny):
    real = transformers.AutoTokenizer.from_pretrained(tiny(request.param))
    return real, SavedTokenizer(**json.loads(json.dumps(SavedTokenizer.describe(real))))


@given(st.lists(st.text(max_size=8) | st.sampled_from(["<|endoftext|>", "[SEP]", " mill", " ."])).map("".join))
def test_a_saved_tokenizer_reads_and_writes_as_transformers_does(tokenizers, text):
    def outcome(tokenizer):
        ids = tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        cut = tokenizer([text], truncation=True, max_length=6, split_special_tokens=True)["input_ids"]
        return ids, cut, tokenizer.decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)

    assert outcome(tokenizers[0]) == outcome(tokenizers[1])


def test_a_cached_run_gives_the_same_bytes_with_no_torch_and_no_network(trained, tmp_path):
    def watched(*command):
        return ok(sys.executable, "-c", WATCHED, *command, env={"SCTG_CACHE": str(tmp_path)}).stdout.splitlines()

    writing = "--model", trained["generator"].path, "--ranker", trained["ranker"].path, "--max-tokens", 8
    commands = [
        ("generate", *writing, "--plan", "main_event"),
        ("label", "--model", trained["window"].path, "--relabel"),
    ]
    for name, *flags in commands:
        first = ok(f"sctg-{name}", *flags, "--device", "cpu", LABELLED, env={"SCTG_CACHE": str(tmp_path)})
        assert watched(name, *flags, "--device", "cpu", LABELLED) == [*first.stdout.splitlines(), "[]"]


def test_a_cache_that_is_stale_damaged_full_or_unwritable_only_costs_time(trained, tmp_path, monkeypatch, weights_read):
    def loads_afresh(folder):
        weights_read.clear()
        assert Labeler(folder, "cpu").predict([("Mill", ["It shut."])])
        return bool(weights_read)

    monkeypatch.setenv("SCTG_CACHE", str(tmp_path))
    folder = trained["window"]
    assert [loads_afresh(folder), loads_afresh(folder)] == [True, False]
    (entry,) = tmp_path.rglob("*.safetensors")
    entry.write_bytes(entry.read_bytes()[:-9])
    assert [loads_afresh(folder), loads_afresh(folder)] == [True, False]
    with (folder.path / "adapter_config.json").open("a") as file:
        file.write("\n")
    monkeypatch.setattr(store, "_MOST_BYTES", 1.5 * entry.stat().st_size)
    assert [loads_afresh(folder), loads_afresh(folder), entry.exists()] == [True, False, False]
    assert loads_afresh(replace(folder, revision="1" * 40))
    monkeypatch.setenv("SCTG_CACHE", str(folder.path / "README.md"))
    assert [loads_afresh(folder), loads_afresh(folder)] == [True, True]


def test_every_default_model_is_pinned_and_the_hub_is_asked_for_that_commit(monkeypatch):
    listed = [model for model in sctg.models() if model["base"]]
    assert all(model["revision"] == weights_revision(model["base"]) for model in listed)
    for base in (ZERO_SHOT_WRITER, ZERO_SHOT_LABELER, *(model["base"] for model in listed)):
        assert re.fullmatch("[0-9a-f]{40}", weights_revision(base))
    monkeypatch.setattr(networks, "cache_first", lambda source, load, revision: load(True))
    folder = replace(read_folder(sctg.runtime.catalog.SHIPPED / "news-generator"), revision="f" * 40)
    assert networks._load(folder, lambda source, options: options)["revision"] == "f" * 40


@pytest.mark.slow
def test_a_model_trained_over_a_hub_base_records_its_commit(tmp_path):
    sctg.train_labeler(read(LABELLED), output=tmp_path, base="sentence-transformers/all-MiniLM-L12-v2", steps=1)
    assert re.fullmatch("[0-9a-f]{40}", read_folder(tmp_path).revision)
