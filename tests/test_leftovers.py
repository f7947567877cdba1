"""Faults that gave a wrong result, cost too much, or gave a misleading message."""

import unicodedata
from types import SimpleNamespace

import pytest
from mock_server import MockServer, reply

import sctg
from sctg.english.ingredients import unused
from sctg.runtime.tokens import Codec


@pytest.mark.parametrize(
    ("ingredients", "steps", "left"),
    [
        (["दाल", "तेल"], "दिल और तेल", [0]),
        (["ข้าว", "น้ำ"], "ขาว น้ำ", [0]),
        (["чай"], unicodedata.normalize("NFD", "Заварите чай"), []),
        (["jalapeño"], "Chop the jalapenos.", []),
    ],
)
def test_an_ingredient_keeps_its_combining_marks(ingredients, steps, left):
    assert unused(ingredients, steps) == left


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("<think>\n", "<think>\n\n</think>\n\n"),
        ("<seed:think>", "<seed:think>\n</seed:think>\n\n"),
        ("<think>\n\n</think>\n\n", "<think>\n\n</think>\n\n"),
        ("", ""),
    ],
)
def test_a_thinking_block_that_the_template_leaves_open_is_closed(ending, expected):
    tokenizer = SimpleNamespace(
        chat_template="given",
        apply_chat_template=lambda turns, **_: f"user: {turns[0]['content']} assistant:{ending}",
        encode=lambda text, **_: list(map(ord, text)),
        decode=lambda ids, **_: "".join(map(chr, ids)),
    )
    codec = Codec(SimpleNamespace(config=SimpleNamespace(is_encoder_decoder=False)), tokenizer, 256, chat=True)
    assert codec.decode(codec.prompt_ids(["Hello"])) == f"user: Hello assistant:{expected}"


@pytest.fixture
def label_on_a_server():
    """The server refuses the second of three records, which has two sentences."""

    def answer(body):
        refuses = "kiln" in body["messages"][0]["content"]
        return (reply(None, refusal="Not this.") if refuses else reply("Main Event"))(body)

    texts = [["The mill shut."], ["The kiln shut.", "It was old."], ["The pier shut."]]
    records = [{"id": number, "units": [{"text": text} for text in some]} for number, some in enumerate(texts)]
    with MockServer() as server:
        server.usual = answer
        yield lambda **flags: sctg.label(records, endpoint=server.url, model="mock", **flags)


def test_one_refusal_costs_one_record(label_on_a_server):
    labelled = label_on_a_server(on_error="skip")
    assert [(one["id"], one["units"][0]["role"]) for one in labelled] == [(0, "main_event"), (2, "main_event")]


def test_the_records_before_a_refusal_are_kept(label_on_a_server):
    labelled = label_on_a_server()
    assert next(labelled)["id"] == 0
    with pytest.raises(sctg.RecordError, match=r"id 1.*refused: Not this"):
        next(labelled)


@pytest.mark.parametrize(
    ("sheet", "cause", "flag"),
    [
        ("t1,4,5\nt2,3,3\n", "looks like values", "--header-line"),
        ('item,title,text\nt1,Jug,"tall\nt2,Bowl,wide"\n', "one cell of this row and the next", "--trust-quotes"),
    ],
)
def test_only_a_command_that_has_a_flag_suggests_it(tmp_path, sheet, cause, flag):
    (path := tmp_path / "sheet.csv").write_text(sheet)
    with pytest.raises(sctg.SctgError, match=cause) as error:
        sctg.score([{"generated": {"text": "The mill shut."}}], ratings=path)
    assert flag not in str(error.value)
    with pytest.raises(sctg.SctgError, match=f"{cause}.*{flag}"):
        list(sctg.import_(path, from_="csv", facts=True))


def test_lines_that_end_in_a_carriage_return_alone_are_named(tmp_path):
    (path := tmp_path / "old.jsonl").write_bytes(b'{"text": "One."}\r{"text": "Two."}\r')
    with pytest.raises(sctg.RecordError, match="end in CR alone"):
        list(sctg.read(path))


def test_the_old_names_keep_their_old_keywords():
    from sctg.generation.grounded.author import GroundedAuthor
    from sctg.generation.grounded.draft import Manner
    from sctg.generation.settings import Wishes, settle, settle_grounded

    from sctg.core.schema import load_schema

    shared = {"wishes": Wishes(seed=3), "model": "any", "schema": load_schema()}
    config = settle_grounded(**shared, chat=False)
    assert config.seed == settle(**shared, can_rank=False).seed == 3
    assert GroundedAuthor(None, config, manner=Manner(strict=False)).options.strict is False
