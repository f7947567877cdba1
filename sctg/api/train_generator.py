from collections.abc import Sequence
from typing import Annotated, Any, Literal

from sctg.api.arguments import FilePath, Layout, Mode, Positive, Range, Records, Share, UnitKind, listed, pick, public
from sctg.api.defaults import given_schema, schema_for_run
from sctg.api.generation_options import refuse_inline_definitions
from sctg.api.job import InputOptions
from sctg.api.training import NetworkOptions, TrainingJob
from sctg.core.records import JsonObject
from sctg.generation.corpus import CorpusReader
from sctg.instructions.document import DEFAULT_CONTEXT, MODES, PLAIN
from sctg.runtime.training_config import Tuning

LEARNING_RATES = {"lora": 1e-3, "full": 3e-5}


@public(NetworkOptions, InputOptions)
def train_generator(
    records: Records,
    *,
    output: FilePath,
    validation: FilePath | Records | None = None,
    base: FilePath = "HuggingFaceTB/SmolLM2-135M-Instruct",
    tune: Literal["lora", "full"] = "lora",
    epochs: Positive = 1,
    batch_size: Positive = 4,
    layout: Layout | None = None,
    mode: Mode | Sequence[Mode] = (),
    definitions: bool = False,
    unit: UnitKind = "sentence",
    context: Annotated[int, Range(32)] = DEFAULT_CONTEXT,
    max_unit_tokens: Positive = 256,
    min_confidence: Share = 0.0,
    role_dropout: Share = 0.0,
    balance: Share = 0.0,
    discriminative: Annotated[float, Range(0, 100)] = 0.0,
    schema: FilePath | None = None,
    **shared: Any,
) -> list[JsonObject]:
    """Train a generator on labelled records or on pairs, write it to the folder `output`, and return its reports."""
    refuse_inline_definitions(layout, definitions)
    options, modes = pick(NetworkOptions, shared), tuple(listed(mode)) or MODES
    with TrainingJob("generator", records, validation, shared) as job:
        workspace = job.workspace(output, options.overwrite, options.resume)
        job.check_network(base, options.device)
        run_schema = schema_for_run(given_schema(schema), job.records.first_good())
        reader = CorpusReader(run_schema, layout, job.fields, plain=set(modes) == {PLAIN})
        items = job.items(job.records, reader.read)
        held_out = job.items(job.validation, reader.read)
        refuse_inline_definitions(reader.layout, definitions)

        from sctg.generation import training
        from sctg.generation.objective import Objective

        tuning = Tuning(tune, options.lora_rank, options.lora_layers or 0)
        schedule = options.schedule_for(LEARNING_RATES[tune], epochs, batch_size)
        objective = Objective(min_confidence, role_dropout, balance, discriminative)
        prompts = training.PromptSettings(reader.layout, modes, definitions, unit, context, max_unit_tokens, objective)
        running = options.device, job.report, options.precision
        training.train_generator(items, held_out, run_schema, workspace, str(base), tuning, schedule, prompts, *running)
    return job.reports
