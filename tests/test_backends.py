from collections import Counter

import pytest
import torch
import transformers
from support import GREEDY, answer, request

from sctg.core.schema import Decoding
from sctg.english.language import ENGLISH
from sctg.runtime.backends.cached import CachedBackend
from sctg.runtime.backends.encoder_decoder import EncoderDecoderBackend
from sctg.runtime.backends.sampling import draw_token
from sctg.runtime.backends.transformers_generate import TransformersBackend
from sctg.runtime.engines.torch_engine import ARCHITECTURES, has_plain_attention
from sctg.runtime.networks import load_network
from sctg.runtime.tokens import Codec


@pytest.fixture(scope="module")
def tokenizer(tiny):
    return transformers.AutoTokenizer.from_pretrained(tiny("llama"))


def build(architecture, tokenizer, **settings):
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
    tokens = {"vocab_size": len(tokenizer), "pad_token_id": 2, "eos_token_id": 2, "bos_token_id": 1}
    # Large weights make the next token depend on the whole context.
    config = transformers.AutoConfig.for_model(
        architecture, num_key_value_heads=2, initializer_range=0.5, **sizes, **tokens, **settings
    )
    torch.manual_seed(0)
    network = transformers.AutoModelForCausalLM.from_config(config).eval()
    return network, Codec(network, tokenizer, 256)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_kept_cache_writes_what_transformers_writes(architecture, tokenizer):
    plain = TransformersBackend(*build(architecture, tokenizer))
    assert has_plain_attention(plain.network, 256)
    cached = CachedBackend(*build(architecture, tokenizer), batch_size=2)
    prompts = {0: ["The mill", " shut.\n"], 1: ["A much longer opening about the ferry", " and the pier.\n"]}
    for turn in range(3):
        requests = {number: request(prompt, max_tokens=4 + 3 * number) for number, prompt in prompts.items()}
        written = answer(cached, requests)
        assert written == answer(plain, requests)
        # The prompt grows, and on the second turn loses a piece, as when old text is dropped.
        prompts = {
            number: [prompt[0], *prompt[1 + turn :], written[number][0], "\n"] for number, prompt in prompts.items()
        }


@pytest.mark.slow
def test_a_batch_of_an_encoder_decoder_writes_what_each_document_gets_alone():
    network, tokenizer = load_network("google/flan-t5-small", writes_text=True)
    codec = Codec(network, tokenizer, 256)
    prompts = ["Describe a mill.", "Translate to German: The ferry to Port Selwyn is late again.", "Name a colour."]
    greedy = {number: request([prompt], max_tokens=3 + 3 * number) for number, prompt in enumerate(prompts)}
    sampled = {number: request([prompt], Decoding(1.0), count=2, seed=number) for number, prompt in enumerate(prompts)}
    batched, alone = (EncoderDecoderBackend(network, codec, size) for size in (4, 1))
    assert answer(batched, sampled) == answer(alone, sampled)
    assert answer(batched, greedy) == answer(TransformersBackend(network, codec), greedy)


def test_candidates_do_not_see_each_other_and_any_can_be_kept(tokenizer):
    network, codec = build("llama", tokenizer)
    backend = CachedBackend(network, codec, batch_size=4)
    sampled = Decoding(temperature=0.5)
    alone = answer(backend, {0: request(["The mill"], sampled)})[0]
    together = answer(backend, {1: request(["The mill"], sampled, count=4)})[1]
    assert together[0] == alone[0]
    assert len(set(together)) == 4
    follow_up = request(["The mill", together[2], " and"])
    answers = answer(backend, {1: follow_up, 2: follow_up})
    assert answers[1] == answers[2]


def test_each_token_is_read_once(tokenizer):
    network, codec = build("llama", tokenizer)
    read = []
    network.register_forward_pre_hook(lambda _, __, inputs: read.append(inputs["input_ids"].numel()), with_kwargs=True)
    backend, prompt = CachedBackend(network, codec, batch_size=1), ["The mill"]
    for _ in range(20):
        answer(backend, {0: request(prompt, Decoding(1.0), count=3, max_tokens=1)})
        prompt = [*prompt, " and the pier"]
    assert sum(read) == len(codec.prompt_ids(prompt[:-1]))


def test_a_short_document_does_not_wait_for_a_long_one(tokenizer):
    backend = CachedBackend(*build("llama", tokenizer), batch_size=2)
    backend.submit(0, request(["The mill"], max_tokens=30))
    for _ in range(3):
        backend.submit(1, request(["The pier"], max_tokens=3))
        assert backend.collect().keys() == {1}
    assert backend.collect().keys() == {0}


def test_the_phrase_penalty_lowers_the_next_word_and_spares_the_rest_of_a_name(tokenizer):
    backend = CachedBackend(*build("llama", tokenizer), batch_size=1)

    def lowered(text):
        return backend.codec.decode(backend.repeating_words(backend.codec.encode(text)))

    assert lowered(" it is closed today and it is closed") == " today"
    assert lowered(" it is closed today and she is closed") == ""
    assert lowered(" the ferry at Port Selwyn and the ferry at Port Sel") == ""


def test_both_back_ends_apply_the_phrase_penalty(tiny, tokenizer):
    def written(backend_class, *more):
        network = transformers.AutoModelForCausalLM.from_pretrained(tiny("llama"))
        liking = torch.zeros(len(tokenizer)).index_fill(0, torch.tensor(tokenizer.encode(" mill")), 20)
        network.lm_head.bias = torch.nn.Parameter(liking)
        backend = backend_class(network, Codec(network, tokenizer, 256), *more)
        return [answer(backend, {0: request([" mill" * 5], Decoding(0, phrase_penalty=size))})[0] for size in (0, 50)]

    free, penalised = written(CachedBackend, 1)
    assert written(TransformersBackend) == [free, penalised]
    assert free != penalised


def test_a_sliding_window_goes_to_transformers(tokenizer):
    network, _ = build("mistral", tokenizer, sliding_window=16)
    assert not has_plain_attention(network, 256)


def test_beams_give_the_n_best(tokenizer):
    backend = TransformersBackend(*build("llama", tokenizer))
    best = answer(backend, {0: request(["The mill"], Decoding(beams=3), count=3)})[0]
    assert len(set(best)) == 3
    assert answer(backend, {0: request(["The mill"], Decoding(beams=3), seed=9)})[0] == best[:1]


def test_transformers_adds_no_top_k_of_its_own(tiny, tokenizer):
    network = transformers.AutoModelForCausalLM.from_pretrained(tiny("llama"))
    backend = TransformersBackend(network, Codec(network, tokenizer, 256))
    assert len(set(answer(backend, {0: request(["The"], Decoding(1.0), count=120, max_tokens=1)})[0])) > 50


@pytest.mark.parametrize(
    ("decoding", "expected"),
    [
        (Decoding(1.0), {2: 50, 0: 30, 3: 15, 1: 5}),
        (Decoding(1.0, top_p=0.7), {2: 62.5, 0: 37.5}),
        (Decoding(1.0, top_k=3, top_p=0.52), {2: 100}),
        (Decoding(0.5, top_k=2), {2: 73.5, 0: 26.5}),
        (GREEDY, {2: 100}),
    ],
)
def test_tokens_are_drawn_in_the_right_shares(decoding, expected):
    logits = torch.tensor([0.3, 0.05, 0.5, 0.15]).log().numpy()
    drawn = Counter(draw_token(logits, decoding, (step + 0.5) / 100) for step in range(100))
    assert drawn == pytest.approx(expected, abs=1)


def test_a_wide_nucleus_is_not_cut_short():
    assert draw_token(-torch.arange(5000).numpy() / 1e4, Decoding(1.0, top_p=0.9), 0.99) > 4000


def test_an_opening_is_drawn_freely_but_not_towards_strangers_and_an_early_stop_costs(tokenizer):
    backend = CachedBackend(*build("llama", tokenizer), batch_size=1)
    backend.language = ENGLISH
    decoding = Decoding(0.5, 0.8, opening_temperature=1.2, stop_penalty=7)
    tokens = [token for piece in (" Although", " Obama", " Paris", ".") for token in backend.codec.encode(piece)]

    def after(count):
        logits = torch.zeros(len(tokenizer)).numpy()
        drawn = backend.vary(logits, backend.codec.prompt_ids(["Rain in Paris"]), [0] * count, decoding)
        return drawn.temperature, logits[tokens].tolist()

    assert after(0) == (1.2, [0, -2.5, 0, -9.5])
    assert after(2) == (0.5, [0, 0, 0, -7])
    assert after(30) == (0.5, [0, 0, 0, 0])
