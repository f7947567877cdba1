"""What a GPU is given to do, run and counted on the CPU."""

from collections import Counter
from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from support import GREEDY, answer, request
from torch.utils._python_dispatch import TorchDispatchMode

from sctg.api.generation_options import GenerationOptions, resolve_config
from sctg.core.schema import Decoding
from sctg.english.language import ENGLISH
from sctg.runtime.backend import Guidance
from sctg.runtime.backends.cached import CachedBackend
from sctg.runtime.backends.device_sampler import DeviceSampler
from sctg.runtime.backends.encoder_decoder import EncoderDecoderBackend
from sctg.runtime.backends.memory import batch_that_fills
from sctg.runtime.networks import load_network
from sctg.runtime.tokens import Codec

EVERYTHING = Decoding(
    0.8, 0.9, guidance_scale=2, phrase_penalty=2, presence_penalty=1, opening_temperature=1.4, stop_penalty=1.5
)
# Operations whose result, or whose result's shape, the host has to wait for.
WAITS = ("_local_scalar_dense", "nonzero", "masked_select", "unique", "equal", "is_nonzero")


@pytest.fixture(scope="module")
def model(tiniest):
    network, tokenizer = load_network(tiniest, writes_text=True)
    torch.manual_seed(0)
    for weight in network.parameters():  # Large weights set the tokens well apart.
        weight.data.normal_(0, 0.5)
    return network, Codec(network, tokenizer, 256)


def backend_for(model, size, on_device=True, kind=CachedBackend):
    backend = kind(*model, size)
    backend.language = ENGLISH
    if on_device:
        backend.draw = DeviceSampler(backend).draw
    return backend


def unit(number, decoding=EVERYTHING, count=3, written=(), max_tokens=5):
    prompt = ["News article: The mill shuts\n", " the mill was closed and" * (1 + number % 3), *written]
    asked = request([*prompt, "[Main Event]"], decoding, count, max_tokens, number)
    return replace(asked, negative_prompt=[*prompt, "[Next]"] if decoding.guidance_scale > 1 else None)


class Counting(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.steps = [Counter()]

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        self.steps[-1][operation.overloadpacket.__name__] += 1
        return operation(*args, **(kwargs or {}))


def operations_by_step(model, documents, monkeypatch, **more):
    backend, counting = backend_for(model, documents), Counting()
    backend.never = [*backend.never, *backend.end_tokens]
    sampler = DeviceSampler(backend)

    def draw(logits, draws):
        sampler.draw(logits, draws)
        counting.steps.append(Counter())

    def counted(method):
        return lambda tensor: counting.steps[-1].update(["transfer"]) or method(tensor)

    backend.draw = draw
    with monkeypatch.context() as patched, counting:
        for name in ("cpu", "tolist"):
            patched.setattr(torch.Tensor, name, counted(getattr(torch.Tensor, name)))
        first = answer(backend, {number: replace(unit(number), **more) for number in range(documents)})
        answer(
            backend,
            {number: replace(unit(number, written=["[Main Event]", first[number][1]]), **more) for number in first},
        )
    return counting.steps[:-1]


@pytest.mark.parametrize("more", [{}, {"allows": lambda text: "\n" not in text}], ids=["free", "constrained"])
def test_a_step_takes_the_same_operations_for_4_documents_as_for_64(model, monkeypatch, more):
    few, many = (operations_by_step(model, documents, monkeypatch, **more) for documents in (4, 64))
    assert len(few) == 10
    assert few == many
    for step in many:
        assert step["transfer"] == 1
        assert not any(word in name for name in step for word in WAITS)
        attention = sum(count for name, count in step.items() if "scaled_dot_product" in name)
        assert attention == model[0].config.num_hidden_layers


DECODINGS = st.builds(
    Decoding,
    temperature=st.sampled_from([0, 0.5, 1.3]),
    top_p=st.sampled_from([0.3, 0.9, 1.0]),
    top_k=st.sampled_from([0, 1, 7]),
    guidance_scale=st.sampled_from([1, 3]),
    phrase_penalty=st.sampled_from([0, 4]),
    presence_penalty=st.sampled_from([0, 3]),
    opening_temperature=st.sampled_from([0, 1.4]),
    stop_penalty=st.sampled_from([0, 5]),
)


@settings(max_examples=25)
@given(st.lists(DECODINGS, min_size=1, max_size=4))
def test_the_device_draws_the_tokens_that_the_host_does(model, decodings):
    requests = {number: unit(number, decoding) for number, decoding in enumerate(decodings)}
    assert answer(backend_for(model, 4), requests) == answer(backend_for(model, 4, on_device=False), requests)


def test_a_guide_and_a_constraint_choose_the_same_from_the_shortlist(model):
    longest = Guidance(lambda texts: [0.5 ** -len(text) / 2**99 for text in texts], 0.9)
    requests = {
        0: replace(unit(0, GREEDY, 1), guidance=longest),
        1: replace(unit(1), allows=lambda text: "e" not in text),
        2: unit(2),
    }
    written = answer(backend_for(model, 4), requests)
    assert written == answer(backend_for(model, 4, on_device=False), requests)
    assert "e" not in "".join(written[1])


def test_an_encoder_decoder_samples_on_the_device_too(tiny):
    network, tokenizer = load_network(tiny("t5"), writes_text=True)
    model, requests = (network, Codec(network, tokenizer, 64)), {0: request(["mill"], Decoding(1.0, top_k=3), 3)}
    on_device, on_host = (backend_for(model, 4, flag, EncoderDecoderBackend) for flag in (True, False))
    assert answer(on_device, requests) == answer(on_host, requests)


def test_documents_that_come_and_go_in_the_shared_cache_get_the_text_that_they_would_alone(model):
    def second_unit(backend, numbers):
        first = answer(backend, {number: unit(number, max_tokens=2 + number) for number in numbers})
        for number in numbers[:-2]:
            backend.release(number)
        grown = {
            number: unit(number, written=["[Main Event]", first[number][2], " so" * 130]) for number in numbers[-2:]
        }
        return answer(backend, grown | {99: unit(99)})

    together = second_unit(backend_for(model, 8), range(8))
    assert together == second_unit(backend_for(model, 1), [0, 6, 7])


def test_the_default_batch_grows_with_the_memory(model, tiniest, news):
    config = resolve_config(GenerationOptions(candidates=1, max_tokens=76, layout="inline"), tiniest, news, False)
    # Keys and values of two layers, 16 floats wide, in 1,100 slots, and 64 bytes for each logit.
    each = 2 * 2 * 16 * 4 * 1100 + 64 * model[0].config.vocab_size
    for memory in (2**30, 2**33):
        assert batch_that_fills(memory, model[:1], config) == pytest.approx(0.8 * memory / each, rel=0.01)
    assert batch_that_fills(1, model[:1], config) == 1


@pytest.mark.parametrize("architecture", ["gpt2", "t5"])
def test_the_default_batch_is_found_for_other_shapes_of_network(tiny, news, architecture):
    config = resolve_config(GenerationOptions(candidates=1), tiny(architecture), news, False)
    network, _ = load_network(tiny(architecture), writes_text=True)
    assert 200 < batch_that_fills(2**30, [network], config) < 400
