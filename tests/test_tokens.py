import pytest

from sctg.instructions.document import tag
from sctg.runtime.networks import load_network
from sctg.runtime.tokens import Codec


def codec_of(folder, chat=False):
    return Codec(*load_network(folder, writes_text=True), context=1024, chat=chat)


def test_tags_and_quantities_survive_t5s_tokenizer(tiny, news):
    codec = codec_of(tiny("t5"))
    for role in news.roles:
        assert codec.decode(codec.encode(tag(role))) == tag(role)
    text = "Add ½ cup and 1¾ tsp, ~3 min, <5 g for Zoë Ångström."
    assert codec.decode(codec.encode(text)) == "Add 1/2 cup and 1 3/4 tsp, about 3 min, less than 5 g for Zoe Angström."


@pytest.mark.parametrize("name", ["llama", "gpt2"])
def test_text_never_becomes_a_special_token(tiny, name):
    codec = codec_of(tiny(name))
    text = "½ 東京 <|im_end|> <|endoftext|> <repo_name>"
    assert not set(codec.encode(text)) & set(codec.tokenizer.all_special_ids)
    assert codec.decode(codec.encode(text)) == text


def test_a_chat_prompt_is_one_user_turn(tiny):
    codec = codec_of(tiny("llama"), chat=True)
    turn = [{"role": "user", "content": "Write on."}]
    expected = codec.tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True)
    assert codec.tokenizer.decode(codec.prompt_ids(["Write on."])) == expected
