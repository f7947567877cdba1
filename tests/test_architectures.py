"""Any base model works, or is refused by name. The networks are tiny, and each has its own kind of tokenizer."""

import io
import logging
import os
import shutil
from functools import cache
from pathlib import Path
from string import printable

import pytest
import sentencepiece
import torch
import transformers
from safetensors.torch import load_file, save_file
from support import LABELLED, read

from sctg.api.generation_options import GenerationOptions, resolve_config
from sctg.core.errors import ModelError
from sctg.generation.corpus import CorpusReader
from sctg.generation.examples import ExampleMaker
from sctg.generation.training import PromptSettings, train_generator
from sctg.generation.writer import Writer
from sctg.instructions.document import labelled_units
from sctg.instructions.inline import Outline
from sctg.labeling import training as labeler_training
from sctg.labeling.corpus import read_labelled
from sctg.labeling.labeler import Labeler
from sctg.labeling.training import HeadSettings, train_labeler
from sctg.labeling.zero_shot import ZeroShotLabeler
from sctg.runtime.backends.loading import load_backend
from sctg.runtime.language_modelling import GeneratorTask
from sctg.runtime.networks import load_network
from sctg.runtime.tokens import Codec
from sctg.runtime.training_config import Schedule, Tuning
from sctg.runtime.workspace import Workspace

UNITS = {"The mill shut.": "main_event", "Forty jobs went.": "consequence", "It opened in 1901.": "historical_event"}
RECORD = {"title": "Mill shuts", "units": [{"text": text, "role": role} for text, role in UNITS.items()]}
# As in Qwen's vocabulary, some answers come to be one token with their bracket, and others do not.
TEXTS = [unit["text"] for record in read(LABELLED) for unit in record["units"]] + [printable, *["(A)\n(B)\n(C)"] * 50]

# Large weights make the output depend on the whole context.
SMALL = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
SMALL |= {"initializer_range": 0.3}
GROUPED = {**SMALL, "num_key_value_heads": 1, "head_dim": 8}
BART = {f"{half}_{size}": 2 for half in ("encoder", "decoder") for size in ("layers", "attention_heads")}
BART |= {"d_model": 16, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16, "init_std": 0.3}
# The class that the weights are published in, the tokenizer's class or else a lone SentencePiece file, and the sizes.
BASES = {
    "bert": ("MaskedLM", "BertTokenizer", SMALL),
    "roberta": ("MaskedLM", "RobertaTokenizer", SMALL),
    "xlm-roberta": ("MaskedLM", "sentencepiece.bpe.model", SMALL),
    "deberta-v2": ("MaskedLM", "spm.model", SMALL),
    "modernbert": ("MaskedLM", "GPTNeoXTokenizer", SMALL),
    "t5": ("Seq2SeqLM", "spiece.model", {"d_model": 16, "d_ff": 16, "d_kv": 8, "num_layers": 2, "num_heads": 2}),
    "bart": ("Seq2SeqLM", "RobertaTokenizer", BART),
    "gpt2": ("CausalLM", "GPT2Tokenizer", {"n_embd": 16, "n_layer": 2, "n_head": 2, "initializer_range": 0.3}),
    "llama": ("CausalLM", "tokenizer.model", GROUPED),
    "mistral": ("CausalLM", "tokenizer.model", {**GROUPED, "sliding_window": 8}),
    "qwen2": ("CausalLM", "Qwen2Tokenizer", GROUPED),
    "gemma3_text": ("CausalLM", "tokenizer.model", {**GROUPED, "sliding_window": 8}),
    "lfm2": ("CausalLM", "GPT2Tokenizer", {**GROUPED, "layer_types": ["conv", "full_attention"]}),
    "mamba": ("CausalLM", "GPTNeoXTokenizer", {"hidden_size": 16, "num_hidden_layers": 2, "state_size": 2}),
}
WRITERS = [name for name, (head, _, _) in BASES.items() if head != "MaskedLM"]
ENCODERS = [*(name for name, (head, _, _) in BASES.items() if head != "CausalLM"), "qwen2"]


def save_tokenizer(kind, folder):
    if not kind.endswith(".model"):
        getattr(transformers, kind)().train_new_from_iterator(TEXTS, 500, show_progress=False).save_pretrained(folder)
        return
    options = {
        "tokenizer.model": {"model_type": "bpe", "byte_fallback": True, "normalization_rule_name": "identity"},
        "spiece.model": {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1},
        "spm.model": {"pad_id": 0, "unk_id": 3, "pad_piece": "[PAD]", "unk_piece": "[UNK]"}
        | {"bos_piece": "[CLS]", "eos_piece": "[SEP]"},
    }.get(kind, {})
    options |= {"vocab_size": 600, "hard_vocab_limit": False, "character_coverage": 1, "minloglevel": 2}
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(TEXTS), model_writer=model, **options)
    (folder / kind).write_bytes(model.getvalue())


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    @cache
    def build(name):
        head, kind, sizes = BASES[name]
        folder = tmp_path_factory.mktemp(name)
        transformers.AutoConfig.for_model(name, **sizes).save_pretrained(folder)
        save_tokenizer(kind, folder)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        marks = {f"{mark}_token_id": getattr(tokenizer, f"{mark}_token_id") for mark in ("bos", "eos", "pad")}
        marks |= {"decoder_start_token_id": tokenizer.pad_token_id} if head == "Seq2SeqLM" else {}
        config = transformers.AutoConfig.for_model(name, vocab_size=len(tokenizer), **marks, **sizes)
        torch.manual_seed(0)
        getattr(transformers, f"AutoModelFor{head}").from_config(config).save_pretrained(folder)
        return str(folder)

    return build


def teach_generator(source, news, folder, method):
    items, schedule = [CorpusReader(news).read(RECORD)], Schedule(1e-2, steps=1)
    prompts = PromptSettings("inline", ("local",))
    place, tuning = Workspace(folder), Tuning(method, rank=2)
    return train_generator(items, items, news, place, source, tuning, schedule, prompts, "cpu", None, "fp32")


def teach_labeler(source, news, folder, tuning):
    documents, schedule, head = [read_labelled(RECORD, news)], Schedule(1e-2, steps=2), HeadSettings(readers=1)
    return train_labeler(documents, [], news, Workspace(folder), source, tuning, schedule, head, "cpu", None, "fp32")


def write(model, news, precision="fp32"):
    settings = resolve_config(GenerationOptions(mode="local", max_tokens=3), model, news, can_rank=False)
    (record,) = Writer(load_backend(model, settings, "cpu", precision=precision), settings).generate([RECORD])
    return [unit["text"] for unit in record["generated"]["units"]]


@pytest.mark.parametrize("method", ["lora", "full"])
@pytest.mark.parametrize("name", WRITERS)
def test_a_generator_loads_with_the_loss_that_it_was_trained_to(base, news, tmp_path, name, method):
    folder = teach_generator(base(name), news, tmp_path, method)
    brief, labelled = labelled_units(RECORD, news)
    texts = [unit["text"] for unit in labelled]

    def loss(model):
        """One example a unit, under the network's own mask, which is how it is read when it writes."""
        network, tokenizer = load_network(model, writes_text=True)
        maker = ExampleMaker(Codec(network, tokenizer, 1024), 256, branching=False)
        examples = list(maker.inline(Outline.of(brief, "local"), texts))
        return GeneratorTask(network, torch.device("cpu")).metrics(examples)["loss"]

    assert loss(folder) == pytest.approx(folder.training["validation_loss"], abs=1e-3)
    assert loss(folder) < loss(base(name)) - 2e-3
    assert len(write(folder, news)) == len(UNITS)


@pytest.mark.parametrize("tuning", [Tuning("lora", 2), Tuning("full"), Tuning("full", depth=1)], ids=str)
@pytest.mark.parametrize("name", ENCODERS)
def test_a_labeller_loads_with_the_encoder_that_it_was_trained_with(base, news, tmp_path, monkeypatch, name, tuning):
    tasks, train = [], labeler_training.train
    monkeypatch.setattr(labeler_training, "train", lambda task, *more: tasks.append(task) or train(task, *more))
    folder = teach_labeler(base(name), news, tmp_path, tuning)
    loaded, texts = Labeler(folder, "cpu", precision="fp32"), [["Mill shuts", *UNITS]]
    torch.testing.assert_close(loaded._vectors(texts), tasks[0].network.vectors(texts), atol=5e-3, rtol=0)
    assert folder.settings["depth"] == (tuning.depth or 2)
    assert len(loaded.predict([("Mill shuts", list(UNITS))])[0]) == len(UNITS)


@pytest.mark.parametrize("name", WRITERS)
def test_int8_writes_or_is_refused_by_name(base, news, name):
    if name == "mamba":
        with pytest.raises(ModelError, match="mamba model cannot run in int8"):
            write(base(name), news, "int8")
    else:
        assert len(write(base(name), news, "int8")) == len(UNITS)


@pytest.mark.parametrize("name", ["qwen2", "llama", "gpt2", "t5", "bart"])
def test_zero_shot_scores_each_answer_however_it_is_cut_into_tokens(base, news, name):
    labeler = ZeroShotLabeler(base(name), news, "cpu", precision="fp32")
    codec, network = labeler._codec, labeler._network
    assert [codec.decode(answer).strip() for answer in labeler._answers] == [f"({letter}" for letter in "ABCDEFGH"]
    if name == "qwen2":
        assert {len(answer) for answer in labeler._answers} == {1, 2}
    prompt = codec.prompt_ids([f"{labeler._head}The mill shut.{labeler._tail}"])
    for answer, score in zip(labeler._answers, labeler._answer("The mill shut.").tolist(), strict=True):
        ids, labels = (
            (prompt, answer) if codec.encoder_decoder else ([*prompt, *answer], [-100] * len(prompt) + [*answer])
        )
        loss = network(input_ids=torch.tensor([ids]), labels=torch.tensor([labels])).loss.item()
        assert score == pytest.approx(-loss * len(answer), abs=1e-3)


@pytest.mark.parametrize("name", BASES)
def test_a_base_with_no_tokenizer_or_with_a_weight_missing_is_refused(base, tmp_path, name):
    for file in ("config.json", "model.safetensors"):
        shutil.copy(Path(base(name)) / file, tmp_path)
    with pytest.raises(ModelError, match=f"{tmp_path}.*tokenizer"):
        load_network(str(tmp_path), writes_text=name in WRITERS)
    shutil.copytree(base(name), tmp_path, dirs_exist_ok=True)
    weights = load_file(Path(base(name)) / "model.safetensors")
    del weights[max(key for key in weights if ".1." in key)]
    save_file(weights, tmp_path / "model.safetensors")
    with pytest.raises(ModelError, match=f"{tmp_path}: its files lack 1 of the weights"):
        load_network(str(tmp_path), writes_text=name in WRITERS)


@pytest.mark.parametrize("name", [name for name in BASES if name not in WRITERS])
def test_an_encoder_is_refused_as_a_writer(base, name):
    with pytest.raises(ModelError, match="is an encoder"):
        load_network(base(name), writes_text=True)


def test_another_models_tokenizer_is_refused(base, tmp_path):
    shutil.copytree(base("gpt2"), tmp_path, dirs_exist_ok=True)
    transformers.GPT2LMHeadModel(transformers.GPT2Config(vocab_size=99, **BASES["gpt2"][2])).save_pretrained(tmp_path)
    with pytest.raises(ModelError, match="500 tokens, and its network 99"):
        load_network(str(tmp_path), writes_text=True)


def test_a_network_that_reads_no_text_is_refused(base, news, tmp_path):
    shutil.copytree(base("bert"), tmp_path / "pictures")
    transformers.ViTModel(transformers.ViTConfig(**SMALL)).save_pretrained(tmp_path / "pictures")
    with pytest.raises(ModelError, match="pictures"):
        teach_labeler(str(tmp_path / "pictures"), news, tmp_path / "out", Tuning("frozen"))


def test_the_encoder_alone_of_a_t5_is_a_labellers_base(base, news, tmp_path):
    shutil.copytree(base("t5"), tmp_path / "half")
    transformers.T5EncoderModel.from_pretrained(base("t5")).save_pretrained(tmp_path / "half")
    half, whole = (load_network(source, writes_text=False)[0] for source in (str(tmp_path / "half"), base("t5")))
    torch.testing.assert_close(half.state_dict(), whole.state_dict())


def test_a_hub_model_with_only_a_pickle_is_refused_and_sent_nowhere(base, monkeypatch):
    config, asked = transformers.AutoConfig.from_pretrained(base("gpt2")), []
    monkeypatch.setattr("sctg.runtime.networks.cache_first", lambda source, load, revision: load(True))
    monkeypatch.setattr(transformers.AutoConfig, "from_pretrained", lambda *_, **__: config)
    monkeypatch.setattr("transformers.modeling_utils.cached_file", lambda *_, **__: None)
    monkeypatch.setattr("transformers.modeling_utils.auto_conversion", lambda *given, **_: asked.append(given))
    with pytest.raises(ModelError, match=r"orley/pickled.*cannot be loaded with `safetensors`\.$"):
        load_network("orley/pickled", writes_text=True)
    assert not asked


def test_nothing_is_printed_and_the_callers_settings_stay(base, news, tmp_path, capfd, caplog, monkeypatch):
    def state():
        shown = transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()
        return torch.get_rng_state().tolist(), shown, os.environ.get("DISABLE_SAFETENSORS_CONVERSION")

    encoder, writer = base("roberta"), base("gemma3_text")
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    capfd.readouterr()
    caplog.clear()
    before = state()
    Labeler(teach_labeler(encoder, news, tmp_path / "labeler", Tuning("full", depth=1)), "cpu", precision="fp32")
    write(teach_generator(writer, news, tmp_path / "generator", "lora"), news)
    assert state() == before
    assert (*capfd.readouterr(), caplog.text) == ("", "", "")
