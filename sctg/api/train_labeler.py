from functools import partial
from typing import Annotated, Any, Literal

from sctg.api.arguments import FilePath, Positive, Range, Rate, Records, Share, pick, public, refuse
from sctg.api.defaults import given_schema, schema_for_run
from sctg.api.job import InputOptions
from sctg.api.training import NetworkOptions, TrainingJob
from sctg.core.records import JsonObject
from sctg.labeling.corpus import read_labelled
from sctg.runtime.training_config import Tuning

LEARNING_RATES = {"frozen": 1e-3, "lora": 3e-4, "full": 3e-5}


@public(NetworkOptions, InputOptions)
def train_labeler(
    records: Records,
    *,
    output: FilePath,
    validation: FilePath | Records | None = None,
    base: FilePath = "sentence-transformers/all-MiniLM-L6-v2",
    tune: Literal["frozen", "lora", "full"] = "frozen",
    epochs: Positive = 7,
    batch_size: Positive = 8,
    neighbours: bool = True,
    spans: bool = False,
    window: Annotated[int, Range(64)] | None = None,
    depth: Positive | None = None,
    moved: Share = 0.0,
    anchor: str | None = None,
    readers: Positive = 4,
    head_learning_rate: Rate = 1e-3,
    schema: FilePath | None = None,
    **shared: Any,
) -> list[JsonObject]:
    """Train a labeller on records whose units have roles, write it to the folder `output`, and return its reports."""
    refuse(
        window and (spans or not neighbours), "--window reads neighbours, and cannot go with --no-neighbours or --spans"
    )
    refuse(
        moved and (spans or not neighbours), "--moved needs neighbours, and cannot go with --no-neighbours or --spans"
    )
    options = pick(NetworkOptions, shared)
    with TrainingJob("labeler", records, validation, shared) as job:
        workspace = job.workspace(output, options.overwrite, options.resume)
        job.check_network(base, options.device)
        run_schema = schema_for_run(given_schema(schema), job.records.first_good())
        refuse(anchor not in (None, *run_schema.role_ids), f"--anchor {anchor} is no role of the schema {run_schema}")
        parse = partial(read_labelled, schema=run_schema, fields=job.fields)
        documents, held_out = job.items(job.records, parse), job.items(job.validation, parse)

        from sctg.labeling import training

        tuning = Tuning(tune, options.lora_rank, options.lora_layers or 0, depth or 0)
        schedule = options.schedule_for(LEARNING_RATES[tune], epochs, batch_size)
        head = training.HeadSettings(neighbours, readers, head_learning_rate, spans, window or 0, moved, anchor)
        running = options.device, job.report, options.precision
        training.train_labeler(documents, held_out, run_schema, workspace, str(base), tuning, schedule, head, *running)
    return job.reports
