"""Each test runs on the processor, and on CUDA where there is a GPU. None needs the hub."""

import os
from types import SimpleNamespace

import pytest
import torch
from random_models import save_random
from support import LABELLED, answer, read, request

from sctg.api.generation_options import GenerationOptions, resolve_config
from sctg.core.errors import ModelError
from sctg.core.schema import Decoding
from sctg.generation.corpus import CorpusReader
from sctg.generation.training import PromptSettings, train_generator
from sctg.generation.writer import Writer
from sctg.labeling.corpus import read_labelled
from sctg.labeling.labeler import Labeler
from sctg.labeling.training import HeadSettings, train_labeler
from sctg.runtime.backends.loading import load_backend
from sctg.runtime.batch_limit import BatchLimit
from sctg.runtime.devices import choose_device, choose_precision
from sctg.runtime.distributed import ProcessGroup
from sctg.runtime.training_config import Schedule, Tuning
from sctg.runtime.workspace import Workspace

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
SMALL = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
T5 = {"d_model": 32, "d_ff": 64, "d_kv": 8, "num_layers": 2, "num_heads": 4, "dropout_rate": 0.0}
MPS_SHORTAGE = "MPS backend out of memory (MPS allocated: 8.9 GB, other allocations: 0.1 GB, max allowed: 9.1 GB)."
SHORT = {
    "title": "Mill shuts",
    "units": [{"text": "The mill shut.", "role": "main_event"}, {"text": "Forty jobs went.", "role": "consequence"}],
}


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def device(request):
    return request.param


@pytest.fixture(scope="module")
def bases(tmp_path_factory):
    sizes = {"llama": {**SMALL, "num_key_value_heads": 1}, "bert": SMALL, "t5": T5}
    return {name: save_random(tmp_path_factory.mktemp(name), name, **sizes[name]) for name in sizes}


@pytest.fixture
def scarce_memory():
    """Return a function that makes a pass over more than so many tokens run out of memory."""
    hooks, refused = [], []

    def limit(tokens):
        def check(module, inputs):
            if isinstance(module, torch.nn.Embedding) and inputs[0].numel() > tokens:
                refused.append(inputs[0].numel())
                # In turn as MPS says it, and as CUDA does.
                raise RuntimeError(MPS_SHORTAGE) if len(refused) % 2 else torch.OutOfMemoryError

        hooks.append(torch.nn.modules.module.register_module_forward_pre_hook(check))
        return refused

    yield limit
    for hook in hooks:
        hook.remove()


def teach(base, folder, news, device, precision, steps, copies=1):
    items = [CorpusReader(news).read(SHORT)] * copies
    schedule, prompts = Schedule(1e-2, steps=steps, batch_size=8), PromptSettings(modes=("past",))
    place, tuning = Workspace(folder), Tuning("full")
    return train_generator(items, items, news, place, base, tuning, schedule, prompts, device, None, precision)


def teach_labeler(base, folder, news, device, precision):
    documents = [read_labelled(record, news) for record in read(LABELLED)]
    schedule, head = Schedule(3e-3, steps=30, batch_size=8), HeadSettings(True, readers=1, learning_rate=3e-3)
    place, tuning = Workspace(folder), Tuning("frozen")
    folder = train_labeler(documents, documents, news, place, base, tuning, schedule, head, device, None, precision)
    return folder, documents


@needs_gpu
def test_cuda_and_bf16_are_chosen_when_they_are_there():
    assert choose_device().type == "cuda"
    assert choose_precision("auto", choose_device()) == (
        "bf16" if torch.cuda.get_device_capability()[0] > 7 else "fp32"
    )


@pytest.mark.usefixtures("no_subnormals")
@pytest.mark.parametrize("architecture", ["llama", pytest.param("t5", marks=pytest.mark.slow)])
def test_a_generator_writes_what_it_learned_in_each_precision(bases, news, tmp_path, device, architecture):
    # Most processors emulate bf16, which for T5's long prompts is too slow.
    precision = "fp32" if (device, architecture) == ("cpu", "t5") else "bf16"
    folder = teach(bases[architecture], tmp_path, news, device, precision, steps=60)
    settings = resolve_config(GenerationOptions(temperature=0, max_tokens=16), folder, news, can_rank=False)
    for precision in ("auto", "fp32", "bf16", *(["int8"] if device == "cpu" else [])):
        writer = Writer(load_backend(folder, settings, device, precision=precision), settings)
        assert {done["generated"]["text"] for done in writer.generate([SHORT] * 2)} == {
            "The mill shut. Forty jobs went."
        }


def test_a_labeller_works_in_each_precision_and_in_scarce_memory(bases, news, tmp_path, device, scarce_memory):
    folder, documents = teach_labeler(bases["bert"], tmp_path, news, device, "bf16")
    true = [role for document in documents for role in document.roles]
    refused = scarce_memory(200)
    for precision in ("fp32", "bf16", *(["int8"] if device == "cpu" else [])):
        labeler = Labeler(folder, device, precision=precision)
        predicted = labeler.predict([(document.title, document.texts) for document in documents])
        found = [role for roles in predicted for role, _ in roles]
        assert sum(map(str.__eq__, found, true)) / len(true) > 0.9
    assert refused


def test_training_in_scarce_memory_makes_the_same_updates(bases, news, tmp_path, device, scarce_memory):
    roomy = teach(bases["llama"], tmp_path / "a", news, device, "fp32", steps=3, copies=8)
    refused = scarce_memory(100)
    tight = teach(bases["llama"], tmp_path / "b", news, device, "fp32", steps=3, copies=8)
    assert refused
    assert tight.training["validation_loss"] == pytest.approx(roomy.training["validation_loss"], abs=1e-3)


def test_an_encoder_decoder_writes_the_same_text_in_scarce_memory(bases, news, device, scarce_memory):
    backend = load_backend(
        bases["t5"], resolve_config(GenerationOptions(), bases["t5"], news, can_rank=False), device, precision="fp32"
    )
    requests = {number: request(["mill"], Decoding(1.0, top_k=3), 4, seed=number) for number in range(8)}
    roomy = answer(backend, requests)
    refused = scarce_memory(20)
    assert answer(backend, requests) == roomy
    assert refused


def test_writing_in_scarce_memory_gives_the_same_text(bases, news, device, scarce_memory):
    settings = resolve_config(GenerationOptions(layout="inline"), bases["llama"], news, can_rank=False)
    requests = {number: request(["mill " * 20], Decoding(1.0, top_k=3), 2, seed=number) for number in range(8)}

    def write():
        return answer(load_backend(bases["llama"], settings, device, precision="fp32"), requests)

    roomy = write()
    refused = scarce_memory(60)
    assert write() == roomy
    assert refused
    scarce_memory(1)
    with pytest.raises(ModelError, match="one item alone"):
        write()


def test_another_error_is_not_taken_for_lack_of_memory():
    limit = BatchLimit(8)
    with pytest.raises(RuntimeError, match="cannot be multiplied"):
        limit.run(lambda: torch.ones(2, 3) @ torch.ones(2, 3), 8)
    assert limit.size == 8


@pytest.mark.parametrize("supported", [True, False])
def test_cards_without_peer_to_peer_get_the_settings_that_accelerate_asks_for(monkeypatch, supported):
    monkeypatch.setattr("accelerate.utils.check_cuda_p2p_ib_support", lambda: supported)
    monkeypatch.setattr("accelerate.PartialState", lambda cpu: SimpleNamespace(process_index=0, num_processes=2))
    monkeypatch.setattr(os, "environ", {"WORLD_SIZE": "2"})
    ProcessGroup(torch.device("cuda"))
    assert [os.environ.get(f"NCCL_{link}_DISABLE") for link in ("P2P", "IB")] == [None if supported else "1"] * 2


@needs_gpu
def test_cuda_really_running_out_of_memory_is_survived(news, tmp_path):
    # A document's cache is 33 MB, so 64 of them do not fit a gigabyte.
    base = save_random(tmp_path, "llama", **{**SMALL, "hidden_size": 512, "num_hidden_layers": 8})
    backend = load_backend(base, resolve_config(GenerationOptions(), base, news, can_rank=False), "cuda", 64, "fp32")
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(2**30 / torch.cuda.get_device_properties(0).total_memory)
    written = []
    try:
        for number in range(64):
            backend.submit(number, request([" mill" * 1000]))
        while len(written) < 64:
            for number, texts in backend.collect().items():
                written += texts
                backend.release(number)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert all(written)
    assert backend.capacity < 64
