"""The 8-bit engine against transformers' own forward pass."""

import copy
import sys

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, ok

from sctg.runtime.catalog import require_folder
from sctg.runtime.engines.int8_engine import Int8Engine
from sctg.runtime.engines.spans import Span
from sctg.runtime.engines.torch_engine import TorchEngine
from sctg.runtime.int8.packing import DECODERS, Int8Linear, is_packable_decoder, pack_decoder
from sctg.runtime.networks import load_network

IDS = [(7 * place * place + 3) % 101 for place in range(75)]


def round_to_int8(layer):
    """Weights that 8 bits hold exactly leave only the engine's own mistakes."""
    scales = layer.weight.data.abs().amax(1, keepdim=True) / 127
    layer.weight.data = (layer.weight.data / scales).round() * scales
    return layer


def build(architecture, **settings):
    sizes = {"hidden_size": 128, "intermediate_size": 50, "num_hidden_layers": 2, "num_attention_heads": 4}
    settings = {"vocab_size": 101, "num_key_value_heads": 2, "initializer_range": 0.1, **sizes, **settings}
    torch.manual_seed(0)
    network = transformers.AutoModelForCausalLM.from_config(transformers.AutoConfig.for_model(architecture, **settings))
    for weight in network.parameters():
        if weight.ndim == 1:
            weight.data += 0.3 * torch.randn_like(weight)
    for layer in network.modules():
        if isinstance(layer, torch.nn.Linear):
            round_to_int8(layer)
    return network.eval().requires_grad_(False)


def engine_for(network):
    return Int8Engine(pack_decoder(network, 128))


def span(cache, ids, start, end):
    return Span(cache, ids[start:end], list(range(start, end)), np.tri(end - start, end, start, bool), end - start)


@given(st.integers(1, 20), st.integers(1, 70), st.integers(1, 70), st.booleans())
def test_a_product_of_any_shape_is_right(rows, inputs, outputs, bias):
    torch.manual_seed(0)
    layer, x = round_to_int8(torch.nn.Linear(inputs, outputs, bias)), torch.randn(rows, inputs)
    torch.testing.assert_close(Int8Linear(layer)(x), layer(x), atol=1e-3, rtol=0)


def test_the_largest_sum_does_not_overflow_and_zeros_stay_zeros():
    layer = torch.nn.Linear(20000, 1, bias=False)
    layer.weight.data.fill_(1)
    x = torch.tensor([[3.0], [-1e20], [0.0]]).expand(-1, 20000)
    torch.testing.assert_close(Int8Linear(layer)(x), x[:, :1] * 20000)


@pytest.mark.parametrize(
    ("architecture", "settings"),
    [
        *((architecture, {}) for architecture in DECODERS),
        ("llama", {"attention_bias": True, "mlp_bias": True, "head_dim": 64, "num_key_value_heads": 4}),
        ("llama", {"rope_parameters": {"rope_type": "linear", "factor": 4.0, "rope_theta": 500.0}}),
    ],
)
def test_the_engine_gives_transformers_logits(architecture, settings):
    network = build(architecture, **settings)
    expected = network(torch.tensor([IDS])).logits[0].numpy()
    assert is_packable_decoder(network)
    engine = engine_for(network)
    cache = engine.new_cache(80)
    found = np.concatenate([engine.logits([span(cache, IDS, *part)]) for part in ((0, 41), (41, 42), (42, 75))])
    np.testing.assert_allclose(found, expected, atol=0.03)


def test_a_documents_logits_do_not_depend_on_its_batch():
    engine = engine_for(build("llama"))
    alone = engine.logits([span(engine.new_cache(80), IDS, 0, 40)])
    for others in (1, 5, 70):
        spans = [span(engine.new_cache(80), IDS[::-1], 0, others), span(engine.new_cache(200), IDS, 0, 40)]
        assert np.array_equal(engine.logits(spans)[others:], alone)


def test_a_hidden_candidate_leaves_no_trace_and_a_kept_one_can_be_moved():
    engine = engine_for(build("llama"))
    plain, shared = engine.new_cache(80), engine.new_cache(80)
    expected = engine.logits([span(plain, IDS, 0, 33)])
    visible = np.tri(34, dtype=bool)
    visible[32:, 31] = False
    ids, positions = [*IDS[:31], 99, *IDS[31:33]], [*range(32), 31, 32]
    np.testing.assert_allclose(engine.logits([Span(shared, ids, positions, visible, 2)]), expected[31:], atol=1e-3)
    shared.move([32, 33], 31)
    moved, straight = (engine.logits([span(cache, IDS, 33, 40)]) for cache in (shared, plain))
    np.testing.assert_allclose(moved, straight, atol=1e-3)


def test_more_tokens_than_slots_are_refused():
    engine = engine_for(build("llama"))
    with pytest.raises(IndexError):
        engine.logits([span(engine.new_cache(32), IDS, 0, 40)])


@pytest.mark.slow
def test_int8_costs_the_shipped_generator_under_two_percent_in_loss():
    network, tokenizer = load_network(require_folder("news-generator", "generator"), writes_text=True)
    ids = tokenizer.encode(
        "News article: Orley mill shuts\n[Main Event] The Orley paper mill shut on Monday, its owners said.\n"
        "[Consequence] Forty people lost their jobs, and the town's only bakery has cut its hours.\n"
        "[Historical Event] The mill opened in 1911 and once employed half of the valley.\n"
    )
    losses = {}
    for precision, engine in (("fp32", TorchEngine(copy.deepcopy(network))), ("int8", engine_for(network))):
        logits = torch.as_tensor(engine.logits([span(engine.new_cache(128), ids, 0, len(ids) - 1)]))
        losses[precision] = torch.nn.functional.cross_entropy(logits, torch.tensor(ids[1:])).item()
    assert losses["int8"] == pytest.approx(losses["fp32"], rel=0.02)


@pytest.mark.slow
def test_fresh_and_cached_kernels_agree_and_keep_to_the_threads_allowed(tmp_path):
    script = (
        "import hashlib, torch, test_int8 as t; engine = t.engine_for(t.build('llama'));"
        "logits = engine.logits([t.span(engine.new_cache(80), t.IDS, 0, 40)]);"
        "print(hashlib.sha1(logits.tobytes()).hexdigest(), torch.get_num_threads())"
    )
    place = {"cwd": ROOT / "tests", "env": {"NUMBA_CACHE_DIR": str(tmp_path), "OMP_NUM_THREADS": "1"}}
    fresh, cached = (ok(sys.executable, "-c", script, **place).stdout.split() for _ in range(2))
    assert fresh == cached == [fresh[0], "1"]
