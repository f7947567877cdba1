"""Train a generator."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import cycle
from pathlib import Path

from sctg.core.errors import RecordError, TrainingError
from sctg.core.schema import Schema
from sctg.core.seeds import fingerprint
from sctg.generation.corpus import Document, Pair
from sctg.generation.examples import ExampleMaker
from sctg.generation.objective import Objective, Tagger
from sctg.instructions.document import ALL_MODES, DEFAULT_CONTEXT, MODES
from sctg.instructions.pairs import read_inline_pair
from sctg.instructions.paper import has_definition, paper_prompt
from sctg.runtime.devices import choose_device, choose_precision
from sctg.runtime.engines.torch_engine import has_plain_attention
from sctg.runtime.folder import ModelFolder
from sctg.runtime.isolation import seeded
from sctg.runtime.language_modelling import GeneratorTask
from sctg.runtime.networks import load_for_training, save_network
from sctg.runtime.sequences import GeneratorExample
from sctg.runtime.tokens import Codec
from sctg.runtime.trainer import Report, finish, train
from sctg.runtime.training_config import Schedule, Tuning
from sctg.runtime.workspace import Workspace

Items = Sequence[Pair | Document]


@dataclass(frozen=True)
class PromptSettings:
    """Records take `modes` in turn; pairs have their own. With no `layout`, a causal model learns `inline`."""

    layout: str | None = None
    modes: tuple[str, ...] = MODES
    definitions: bool = False
    unit: str = "sentence"
    context: int = DEFAULT_CONTEXT
    max_unit_tokens: int = 256
    # Not in the repr, so that checkpoints from before it existed are still known.
    objective: Objective = field(default=Objective(), repr=False)


def train_generator(
    items: Items,
    validation: Items,
    schema: Schema,
    workspace: Workspace,
    base: str,
    tuning: Tuning,
    schedule: Schedule,
    prompts: PromptSettings,
    device: str = "auto",
    report: Report | None = None,
    precision: str = "auto",
) -> ModelFolder:
    workspace.check()
    where = choose_device(device)
    precision = choose_precision(precision, where, training=True)
    with seeded(schedule.seed):
        network, tokenizer, source, revision = load_for_training(base, tuning, writes_text=True)
    codec = Codec(network, tokenizer, prompts.context)
    layout = prompts.layout or ("paper" if codec.encoder_decoder or prompts.definitions else "inline")
    branching = has_plain_attention(network, codec.context)
    maker = ExampleMaker(codec, prompts.max_unit_tokens, branching)
    objective = prompts.objective
    if objective != Objective() and (layout != "inline" or any(isinstance(item, Pair) for item in items)):
        raise TrainingError(
            "--min-confidence, --role-dropout, --balance and --discriminative need records and the inline layout"
        )
    if objective.discriminative and not branching:
        raise TrainingError(f"--discriminative needs a causal model with plain attention, such as Llama, not {base}")
    tagger = Tagger(objective, [item for item in items if isinstance(item, Document)], schedule.seed)
    learned = list(_examples(items, maker, tagger, layout, prompts, "training"))
    if not learned:
        raise TrainingError("the input has no unit with a role to learn from")
    as_given = Tagger(Objective(), [], schedule.seed)
    held_out = [example for _, example in _examples(validation, maker, as_given, layout, prompts, "validation")]

    identity = fingerprint(items, base, tuning, prompts, *([objective] if objective != Objective() else []))
    examples = [example for _, example in learned]
    task = GeneratorTask(network, where, precision, objective.discriminative)
    figures = train(task, examples, held_out, schedule, workspace, identity, report)

    modes = tuple(mode for mode in ALL_MODES if any(mode == seen for seen, _ in learned))
    definitions = prompts.definitions or any(isinstance(item, Pair) and has_definition(item.prompt) for item in items)
    guided = {"guidance": True} if objective.role_dropout and branching else {}

    def write(path: Path) -> None:
        save_network(network, tokenizer, tuning.method, path)
        ModelFolder(
            path=path,
            name=workspace.model_name,
            kind="generator",
            own_schema=schema,
            base=source,
            revision=revision,
            tuning=tuning.method,
            layout=layout,
            modes=modes,
            unit=prompts.unit,
            settings={"context": codec.context, "definitions": definitions} | guided,
            training={
                **workspace.provenance,
                "records": len(items),
                **asdict(schedule),
                **asdict(objective),
                "precision": precision,
                **figures,
            },
        ).write()

    return finish(task.processes, workspace, write)


def _examples(
    items: Items, maker: ExampleMaker, tagger: Tagger, layout: str, prompts: PromptSettings, split: str
) -> Iterator[tuple[str, GeneratorExample]]:
    modes = cycle(prompts.modes)
    for number, item in enumerate(items, 1):
        mode = item.mode if isinstance(item, Pair) else next(modes)
        try:
            yield from ((mode, example) for example in _item_examples(item, mode, maker, tagger, layout, prompts))
        except RecordError as error:
            raise TrainingError(f"{split} record {number}: {error}") from None


def _item_examples(
    item: Pair | Document, mode: str, maker: ExampleMaker, tagger: Tagger, layout: str, prompts: PromptSettings
) -> Iterator[GeneratorExample]:
    if isinstance(item, Pair):
        if layout == "paper":
            yield maker.paper(item.prompt, item.completion)
        else:
            yield from maker.inline(*read_inline_pair(item.prompt, item.completion, mode))
    elif layout == "paper":
        for index, text in enumerate(item.texts):
            yield maker.paper(
                paper_prompt(item.brief, item.texts[:index], mode, prompts.definitions, prompts.unit), text
            )
    else:
        outline, emphases = tagger.tagged(item, mode)
        yield from maker.inline(outline, item.texts, emphases=emphases)
