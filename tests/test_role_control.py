"""What makes a generator follow its plan by itself: the training objective, and guidance."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import LABELLED, answer, read, request

import sctg
from sctg.core.schema import Decoding
from sctg.english.language import ENGLISH
from sctg.generation.corpus import CorpusReader
from sctg.generation.examples import ExampleMaker
from sctg.generation.objective import Objective, Tagger
from sctg.instructions.extraction import Extractor
from sctg.instructions.inline import Outline, Window
from sctg.runtime.attention import use_plain_products
from sctg.runtime.backend import Request
from sctg.runtime.backends import document_cache
from sctg.runtime.backends.cached import CachedBackend
from sctg.runtime.backends.sampling import guided
from sctg.runtime.language_modelling import GeneratorTask
from sctg.runtime.networks import load_network
from sctg.runtime.tokens import Codec

MAIN, PAST, PLAIN = "[Main Event]", "[Historical Event]", "[Next]"


def document(news, *units):
    listed = [{"text": f"Mill {n} shut.", "role": role, "confidence": sure} for n, (role, sure) in enumerate(units)]
    return CorpusReader(news).read({"title": "Mill shuts", "units": listed})


@pytest.fixture
def llama(tiny):
    network, tokenizer = load_network(tiny("llama"), writes_text=True)
    return network, Codec(network, tokenizer, 256)


def test_a_doubtful_role_is_hidden_and_one_with_no_confidence_is_sure(news):
    article = document(news, ("main_event", 0.9), ("historical_event", 0.3), ("historical_event", None))
    outline, emphases = Tagger(Objective(0.5, discriminative=1), [article], 0).tagged(article, "past")
    assert outline.tags == (MAIN, PLAIN, PAST)
    assert [one.wrong_tag for one in emphases] == [PAST, "", MAIN]


def test_role_dropout_hides_its_share(news):
    article = document(news, *[("main_event", 1)] * 1000)
    outline, _ = Tagger(Objective(role_dropout=0.2), [article], 0).tagged(article, "past")
    assert 160 < outline.tags.count(PLAIN) < 240


@given(st.integers(1, 20), st.integers(1, 20))
def test_full_balance_gives_each_role_the_same_weight_and_keeps_the_total(news, common, rare):
    article = document(news, *[("main_event", 1)] * common, *[("historical_event", 1)] * rare)
    outline, emphases = Tagger(Objective(balance=1), [article], 0).tagged(article, "past")
    totals = Counter()
    for tag, emphasis in zip(outline.tags, emphases, strict=True):
        totals[tag] += emphasis.weight
    assert totals == pytest.approx(dict.fromkeys((MAIN, PAST), (common + rare) / 2))


@pytest.mark.parametrize("mode", ["past", "local"])
@torch.no_grad()
def test_the_loss_is_that_of_reading_each_unit_apart_under_both_tags(news, llama, mode):
    network, codec = llama
    article = document(news, ("main_event", 1), ("historical_event", 1))
    outline, emphases = Tagger(Objective(discriminative=2), [article], 0).tagged(article, mode)
    (example,) = ExampleMaker(codec, 64, branching=True).inline(outline, article.texts, emphases=emphases)
    (loss,) = GeneratorTask(network, torch.device("cpu"), discriminative=2).losses([example])

    def surprise(pieces, text):
        prompt, unit = codec.prompt_ids(pieces), list(codec.encode(f" {text}\n"))
        logits = network(torch.tensor([prompt + unit])).logits[0, len(prompt) - 1 : -1]
        return torch.nn.functional.cross_entropy(logits, torch.tensor(unit), reduction="sum")

    expected = 0
    for index, (own, wrong) in enumerate([(MAIN, PAST), (PAST, MAIN)]):
        before = [outline.inputs, *(outline.earlier_unit(0, article.texts[0]) if index else [])]
        true, false = (surprise([*before, tag], article.texts[index]) for tag in (own, wrong))
        expected += true + 2 * torch.nn.functional.softplus(true - false)
    assert loss.item() == pytest.approx(expected.item(), rel=1e-5)


@torch.no_grad()
def test_attention_by_plain_products_is_the_networks_own(llama):
    network, ids = llama[0], torch.arange(100, 120)[None]
    expected = network(ids).logits
    use_plain_products(network)
    assert torch.allclose(network(ids).logits, expected, atol=1e-5)


def test_guidance_favours_what_the_role_makes_likelier_but_nothing_implausible():
    with_role, without = np.log(np.float32([[0.5, 0.4, 1e-4], [0.8, 0.1, 1e-12]]))
    assert (with_role.argmax(), guided(with_role, without, 3).argmax()) == (0, 1)


def test_guided_tokens_from_the_cache_are_those_of_two_whole_passes(tiny, llama):
    network, codec = llama
    reference, _ = load_network(tiny("llama"), writes_text=True)
    backend, seen = CachedBackend(network, codec, 2), []
    extend = backend.extend

    def record(group, logits, prompt, asked):
        seen.append((asked, list(group[0].ids), logits.copy()))
        extend(group, logits, prompt, asked)

    backend.extend, pieces = record, ["News article: Mill shuts\n"]
    decoding, length = Decoding(temperature=1, guidance_scale=3), document_cache.GUIDED_TOKENS + 2
    for tag in (MAIN, PAST):  # The second unit reuses the cache of the first.
        asked = Request([*pieces, tag], 2, decoding, length, 0, lambda _: False, None, [*pieces, PLAIN])
        other = replace(asked, prompt=["Recipe: Soup\n"], negative_prompt=None, max_tokens=2)
        pieces = [*pieces, tag, answer(backend, {0: other, 1: asked})[1][1]]

    @torch.no_grad()
    def logits_after(prompt, written):
        return reference(torch.tensor([codec.prompt_ids(prompt) + written]), logits_to_keep=1).logits[0, -1].numpy()

    for one, written, logits in seen:
        expected = logits_after(one.prompt, written)
        if one.negative_prompt and len(written) < document_cache.GUIDED_TOKENS:
            expected = guided(expected, logits_after(one.negative_prompt, written), 3)
        assert np.allclose(logits, expected, atol=1e-4)
    assert max(len(written) for _, written, _ in seen) == length - 1


def test_the_presence_penalty_spares_the_title_earlier_names_and_small_words(llama):
    backend = CachedBackend(*llama, 1)
    backend.language = ENGLISH
    asked = request(["News article: The mill shuts\n", " So the mill in London was closed"])
    prompt, written = backend.codec.prompt_ids(asked.prompt), backend.codec.encode(" But the Paris")
    assert {backend.codec.decode([token]) for token in backend.used_words(asked, prompt, written)} == {
        " closed",
        " Paris",
    }


def test_only_a_generator_that_learned_to_write_with_no_role_is_guided(tiny, tmp_path):
    def decoding(folder, **flags):
        flags |= {"plan": "main_event", "candidates": 1, "max_tokens": 8}
        (draft,) = sctg.generate([{"title": "Mill shuts"}], model=tmp_path / folder, **flags)
        return draft["generated"]["decoding"]

    training = {"base": tiny("llama"), "steps": 1, "batch_size": 1, "precision": "fp32"}
    sctg.train_generator(read(LABELLED), output=tmp_path / "plain", **training)
    sctg.train_generator(read(LABELLED), output=tmp_path / "both", role_dropout=0.2, discriminative=1, **training)
    assert decoding("plain")["guidance_scale"] == decoding("both", guidance_scale=1)["guidance_scale"] == 1
    assert decoding("both")["guidance_scale"] > 1
    with pytest.raises(sctg.UsageError, match="--role-dropout"):
        decoding("plain", guidance_scale=2)
    with pytest.raises(sctg.SctgError, match="inline layout"):
        sctg.train_generator(read(LABELLED), output=tmp_path / "paper", layout="paper", balance=1, **training)


def novelty(draft, own=()):
    record = {"generated": {"units": [{"text": text} for text in draft]}, "units": [{"text": text} for text in own]}
    return {line["metric"]: line["value"] for line in sctg.score([record], metric="novelty")}


def test_novelty_counts_the_content_words_that_no_earlier_sentence_has():
    draft, own = ["The mill shut.", "The Mill was sold.", "It shut."], ["The mill shut.", "Weavers left the mill town."]
    expected = {"novelty": 1 / 3, "novelty/source": 3 / 4, "novelty/relative": 4 / 9}
    assert novelty(draft, own) == pytest.approx(expected, abs=1e-6)


def test_saying_everything_twice_halves_novelty():
    words = random.Random(0).sample("mill river ferry storm council harbour weaver bridge".split(), 8)
    sentences = [f"The {word}." for word in words]
    assert novelty(sentences) == {"novelty": 1}
    assert novelty(sentences + sentences[1:]) == {"novelty": 0.5}


def test_a_model_steered_by_its_own_adapter_writes_as_that_adapter_does(tiny, tmp_path):
    def text(**flags):
        flags |= {"plan": "main_event,consequence", "candidates": 1, "max_tokens": 8, "precision": "fp32"}
        (draft,) = sctg.generate([{"title": "Mill shuts"}], model=tmp_path / "small", **flags)
        assert draft["generated"]["decoding"]["large_model"] == flags.get("large_model")
        return draft["generated"]["text"]

    sctg.train_generator(read(LABELLED), output=tmp_path / "small", base=tiny("llama"), steps=1, batch_size=1)
    other, tokenizer = load_network(tiny("llama"), writes_text=True)
    torch.nn.init.normal_(other.lm_head.weight, generator=torch.Generator().manual_seed(0))
    for part in (other, tokenizer):
        part.save_pretrained(tmp_path / "large")
    assert text() == text(large_model=tiny("llama")) != text(large_model=str(tmp_path / "large"))
    with pytest.raises(sctg.SctgError, match="vocabulary"):
        text(large_model=tiny("gpt2"))


@given(st.lists(st.integers(1, 12), min_size=1, max_size=30), st.integers(26, 80))
def test_history_limits_the_earlier_units_in_view_and_keeps_the_newest(lengths, history):
    written = [" ".join([f"w{number}"] * length) for number, length in enumerate(lengths)]
    window = Window(Outline("Title\n", (PLAIN,) * 31, "past"), lambda text: len(text.split()), 1000, history)
    for count in range(1, len(written) + 1):
        title, _, *earlier, tag = window.prompt(written[:count])
        assert (title, earlier[-1], tag) == ("Title\n", f" {written[count - 1]}\n", PLAIN)
        assert len("".join(earlier).split()) <= history


@pytest.mark.parametrize("dateline", ["ORLEY, Nov. 11 (Xinhua) -- ", "(Reuters) - ", "VARN (AP) May 2 (AP) — ", ""])
def test_a_draft_does_not_open_with_the_name_of_an_agency(news, dateline):
    sentence = "The mill (Orley's last) shut - again - on Monday."
    assert Extractor(news, "sentence", first_line_only=True).unit(f" {dateline}{sentence}\n") == sentence


def test_a_short_history_shows_only_the_part_of_a_long_plan_that_is_in_view():
    tags = tuple(f"[R{number}]" for number in range(60))
    window = Window(Outline("Title\n", tags, "full"), lambda text: len(text.split()), 1000, history=24)
    for count in range(60):
        _, plan, *earlier, tag = window.prompt(["It shut."] * count)
        shown = plan.split()[1:]
        assert (shown[0], tag in shown, len(shown) <= 18) == ([*earlier, tag][0], True, True)
