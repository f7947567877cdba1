"""Writing with no roles in the prompt, and with a labeller's guidance."""

import random
from dataclasses import replace

import numpy as np
import pytest
from support import LABELLED, answer, fails, ok, read, request

from sctg.instructions.pairs import make_pairs
from sctg.labeling.training import random_spans
from sctg.runtime.backend import Guidance
from sctg.runtime.backends.cached import CachedBackend
from sctg.runtime.backends.transformers_generate import TransformersBackend
from sctg.runtime.networks import load_network
from sctg.runtime.tokens import Codec


@pytest.mark.parametrize("layout", ["paper", "inline"])
def test_plain_pairs_are_the_same_whatever_the_roles(layout, news):
    record = read(LABELLED)[0]
    record["units"] = [unit for unit in record["units"] if unit["role"] != "none"]
    unlabelled = {**record, "units": [{"text": unit["text"]} for unit in record["units"]]}
    pairs = list(make_pairs(record, news, "none", layout, definitions=layout == "paper"))
    assert pairs == list(make_pairs(unlabelled, news, "none", layout))
    assert record["units"][-1]["text"] in pairs[-1]["completion"]
    assert not any(role.label in str(pairs) for role in news.roles)


def test_plain_zero_shot_shows_no_role_and_picks_by_none(server):
    command = ["sctg-generate", "--endpoint", server.url, "--model", "mock", "--mode", "none"]
    (done,) = ok(*command, "--plan", "main_event,consequence", stdin=[{"title": "Mill shuts"}]).records
    assert [unit["planned"] for unit in done["generated"]["units"]] == ["main_event", "consequence"]
    assert (done["generated"]["ranker"], done["generated"]["mode"]) == (None, "none")
    assert not any("[" in seen.body["messages"][0]["content"] or "n" in seen.body for seen in server.seen)


def test_guidance_weighs_the_five_likeliest_tokens_in_both_back_ends(tiny):
    network, tokenizer = load_network(tiny("gpt2"), writes_text=True)
    cached = CachedBackend(network, Codec(network, tokenizer, 64), 2)
    logits = np.log(np.array([0.01, 0.4, 0.2, 0.15, 0.1, 0.09, 0.05], np.float32))
    fits = [0.1, 0.2, 0.9, 0.3, 0.4]
    wanted = np.exp(logits[1:6]) ** 0.75 * np.array(fits) ** 0.25
    cached.steer(logits, [], Guidance(lambda texts: fits, 0.25))
    assert np.exp(logits) == pytest.approx([0, *wanted, 0])

    plain = request(["The mill"])
    guided = replace(plain, guidance=Guidance(lambda texts: [0.5 ** -len(text) / 2**99 for text in texts], 0.9))
    unheard = replace(plain, guidance=replace(guided.guidance, weight=0))
    texts = answer(cached, {0: plain, 1: guided, 2: unheard})
    assert texts[0] == texts[2] != texts[1]
    unchanged, _ = load_network(tiny("gpt2"), writes_text=True)
    assert answer(TransformersBackend(unchanged, cached.codec), {1: guided}) == {1: texts[1]}


def test_spans_are_parts_of_their_unit():
    text = "The mill in Orley shut on Monday."
    spans = list(random_spans(text, random.Random(0)))
    assert (len(spans), text.startswith(spans[0])) == (3, True)
    assert all(span in text and span != text for span in spans)


def test_a_guide_cannot_go_with_beams():
    assert "cannot go with" in fails("sctg-generate", "--guide", "news-labeler", "--beams", "2", status=2)
