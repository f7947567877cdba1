"""Train a fact writer."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from sctg.core.errors import ModelError, TrainingError
from sctg.core.seeds import fingerprint
from sctg.instructions.document import DEFAULT_CONTEXT
from sctg.instructions.facts import FactPrompt
from sctg.runtime.attention import use_plain_products
from sctg.runtime.devices import choose_device, choose_precision
from sctg.runtime.folder import ModelFolder
from sctg.runtime.isolation import seeded
from sctg.runtime.language_modelling import GeneratorTask
from sctg.runtime.networks import load_for_training, save_network
from sctg.runtime.sequences import CausalExample
from sctg.runtime.tokens import Codec
from sctg.runtime.trainer import Report, finish, train
from sctg.runtime.training_config import Schedule, Tuning
from sctg.runtime.workspace import Workspace
from sctg.writing.alignment import Aligned


def train_writer(
    texts: Sequence[Aligned],
    validation: Sequence[Aligned],
    workspace: Workspace,
    base: str,
    tuning: Tuning,
    schedule: Schedule,
    device: str = "auto",
    report: Report | None = None,
    precision: str = "auto",
) -> ModelFolder:
    where = choose_device(device)
    precision = choose_precision(precision, where, training=True)
    with seeded(schedule.seed):
        network, tokenizer, source, revision = load_for_training(base, tuning, writes_text=True)
    codec = Codec(network, tokenizer, DEFAULT_CONTEXT)
    if codec.encoder_decoder:
        raise ModelError(f"a writer needs a causal model, such as SmolLM2 or GPT-2, and {base} is an encoder-decoder")
    examples, held_out = list(_examples(texts, codec)), list(_examples(validation, codec))
    if not examples:
        raise TrainingError(f"every text is longer than the {codec.context} tokens that a writer reads")
    task = GeneratorTask(network, where, precision)
    if precision == "bf16" and where.type == "cpu":
        use_plain_products(network)
        task.pass_tokens *= 2  # The examples are short and alike in length, so little of a pass is padding.
    figures = train(task, examples, held_out, schedule, workspace, fingerprint(texts, base, tuning), report)

    def write(path: Path) -> None:
        save_network(network, tokenizer, tuning.method, path)
        training = {**workspace.provenance, "texts": len(examples), **asdict(schedule), "precision": precision}
        settings = {"context": codec.context}
        name = workspace.model_name
        ModelFolder(
            path,
            name,
            "writer",
            None,
            source,
            tuning.method,
            settings=settings,
            training=training | figures,
            revision=revision,
        ).write()

    return finish(task.processes, workspace, write)


def _examples(texts: Sequence[Aligned], codec: Codec) -> Iterator[CausalExample]:
    """The facts are put in the order of the sentences. An unsound sentence is read, but not learned."""
    for sentences, is_sound, _ in texts:
        example, prompt = CausalExample(), FactPrompt([fact for sentence in sentences for fact in sentence.facts])
        for (text, facts), is_learned in zip(sentences, is_sound, strict=True):
            context = codec.prompt_ids(prompt.pieces())[example.tokens :]
            written = [token for piece in prompt.add(text, len(facts)) for token in codec.encode(piece)]
            example.extend(*((context, written) if is_learned else (context + written,)))
        if example.targets and example.tokens <= codec.context:
            yield example
