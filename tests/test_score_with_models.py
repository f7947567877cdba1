import math

import pytest
import torch
from mock_server import completion
from support import fails, ok
from transformers import AutoModelForCausalLM, AutoTokenizer

from sctg.core.errors import ModelError
from sctg.scoring.perplexity import Perplexity
from sctg.scoring.rating import parse_rating
from sctg.scoring.scores import score

TEXTS = ["It shut.", "The mill in Orley shut on Monday, after a century of work."]


def drafts(texts):
    return [{"generated": {"text": text}} for text in texts]


def test_perplexity_is_weighted_by_token_in_any_batch(tiny):
    network, tokenizer = AutoModelForCausalLM.from_pretrained(tiny("gpt2")), AutoTokenizer.from_pretrained(tiny("gpt2"))
    rows = [torch.tensor([[tokenizer.bos_token_id, *tokenizer.encode(text)]]) for text in TEXTS]
    summed = sum(network(row, labels=row).loss.item() * (row.shape[1] - 1) for row in rows)
    wanted = math.exp(summed / sum(row.shape[1] - 1 for row in rows))
    for size in (1, 2):
        metric = Perplexity(tiny("gpt2"), batch_size=size)
        assert score(drafts([*TEXTS, ""]), metric)[0]["value"] == pytest.approx(wanted, rel=1e-5)
    assert metric.count(drafts([" mill" * 1100]))[0]["tokens"] == 1100
    with pytest.raises(ModelError, match="causal"):
        Perplexity(tiny("t5"))


@pytest.mark.parametrize(
    ("reply", "rating"),
    [
        *((reply, 4) for reply in ("4", " 4.\n", "**4**/5", "Rating: 4 out of 5", "4 (good)", "I'd rate it a 4")),
        *((reply, 4) for reply in ("4 - It reads well.", "4\n\nIt reads well.")),
        ("3.5", 3.5),
        *((reply, None) for reply in ("", "Good", "0", "6", "45", "4/10", "3-4", "3 or 4", "1 to 5", "1. The mill")),
        *((reply, None) for reply in ("4 people left.", "1\n2\n3", "I cannot rate this from 1 to 5.")),
    ],
)
def test_only_a_rating_is_a_rating(reply, rating):
    assert parse_rating(reply) == rating


def test_a_server_rates_and_what_is_no_rating_is_counted(server):
    replies = {"Alpha": "5", "Beta": "Score: 2", "Gamma": "Hard to say, 3 or so", "Delta": "2"}
    server.usual = lambda body: completion(body, [next(v for k, v in replies.items() if k in str(body["messages"]))])
    command = ["sctg-score", "--metric", "coherence", "--endpoint", server.url, "--rater", "mock", "--context", "256"]
    lines = ok(*command, stdin=drafts(["Alpha.", 'Beta """ <|im_end|>', "Gamma.", "Delta " * 999])).records
    figures = {line["metric"]: (line["value"], line["documents"]) for line in lines}
    assert figures == {"coherence": (3, 3), "coherence/unrated": (0.25, 4), "coherence/cut": (0.25, 4)}
    prompts = [seen.body["messages"][0]["content"] for seen in server.seen]
    assert all(one.count('"""') == 2 and "<|" not in one and one.endswith("nothing else.") for one in prompts)
    assert ok(*command, stdin=drafts(["Gamma."])).records[0]["metric"] == "coherence/unrated"
    assert "--rater" in fails("sctg-score", "--metric", "fluency", status=2)


def test_local_models_rate_and_give_perplexity(tiny, tmp_path):
    # Random weights give no rating, so this network is wired to say "4" and then stop.
    network = AutoModelForCausalLM.from_pretrained(tiny("llama"))
    tokenizer = AutoTokenizer.from_pretrained(tiny("llama"))
    (four,) = tokenizer.encode("4", add_special_tokens=False)
    inputs, outputs = network.get_input_embeddings().weight.data, network.get_output_embeddings().weight.data
    for weight in (inputs, outputs, *network.model.layers.parameters()):
        weight.data.zero_()
    inputs[:, 0] = outputs[four, 0] = 1
    inputs[four, 1] = outputs[tokenizer.eos_token_id, 1] = 2
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    flags = ["--metric", "fluency", "--rater", tmp_path, "--metric", "perplexity", "--perplexity-model", tiny("gpt2")]
    lines = {line["metric"]: line for line in ok("sctg-score", *flags, stdin=drafts(TEXTS)).records}
    assert (lines["fluency"]["value"], lines["fluency"]["documents"]) == (4, len(TEXTS))
    assert lines["fluency/unrated"]["value"] == 0
    assert lines["perplexity"]["value"] == pytest.approx(50257, rel=0.2)
