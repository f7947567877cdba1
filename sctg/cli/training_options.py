"""The flags and steps that every kind of training shares."""

import os
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click

from sctg.cli import options
from sctg.cli.base import Job, discard_stdout
from sctg.core.errors import TrainingError
from sctg.core.lines import STDIN, read_lines
from sctg.core.records import Record
from sctg.core.schema import Schema
from sctg.core.streams import Reader
from sctg.models.settings import Schedule, Tuning
from sctg.models.workspace import Workspace

Item = TypeVar("Item")


def training_example(kind: str) -> str:
    return f"""echo '{{"title": "Mill shuts", "units": [{{"text": "Orley mill shut.", "role": "main_event"}}]}}' |
  sctg-train {kind} -o my-{kind}"""


@dataclass(frozen=True)
class Defaults:
    """`rates` holds the learning rate of each way of tuning. The first way is the default."""

    base: str
    rates: dict[str, float]
    epochs: int
    batch_size: int
    example: str


def training_flags(defaults: Defaults) -> options.Decorator:
    rates = ", ".join(f"{rate:g} for {method}" for method, rate in defaults.rates.items())
    count = {"type": options.POSITIVE, "metavar": "N"}
    flags: list[tuple[str, dict[str, Any], str]] = [
        ("--base", {"metavar": "NAME|DIR", "default": defaults.base}, "The hub model or folder to start from."),
        (
            "--tune",
            {"type": click.Choice(list(defaults.rates)), "default": next(iter(defaults.rates))},
            "How much of the base model learns: a LoRA adapter, all of it, or (for a labeller) none.",
        ),
        ("--lora-rank", {**count, "default": 16}, "The adapter's rank."),
        ("--lora-layers", {**count, "show_default": "all"}, "Adapt only this many top layers, which is faster."),
        ("--validation", {"metavar": "FILE"}, "Report the loss on these records too."),
        ("--epochs", {**count, "default": defaults.epochs}, "Passes over the input."),
        ("--steps", count, "Stop after this many updates, in place of --epochs."),
        ("--batch-size", {**count, "default": defaults.batch_size}, f"Examples in each update: {defaults.example}."),
        (
            "--learning-rate",
            {"type": options.Number(min=0, min_open=True), "metavar": "X", "show_default": rates},
            "AdamW's highest rate.",
        ),
        (
            "--schedule",
            {"type": click.Choice(["decay", "constant"]), "default": "decay"},
            "Warm up, hold the rate and let it fall to zero; or keep it constant.",
        ),
        ("--weight-decay", {"type": options.Number(min=0), "metavar": "X", "default": 0.05}, "AdamW's weight decay."),
        ("--report-every", {**count, "default": 100}, "Steps between reports of the loss."),
        ("--checkpoint-every", {**count, "default": 25}, "Steps between checkpoints."),
        ("--resume", {"is_flag": True}, "Go on from the folder's checkpoint, or start if there is none."),
        ("--overwrite", {"is_flag": True}, "Replace the model in the folder, once the new one is finished."),
    ]
    return options.stack(
        click.option("-o", "--output", "folder", metavar="DIR", required=True, help="The model folder to write."),
        *(click.option(name, help=text, **settings) for name, settings, text in flags),
        options.schema,
        options.device,
        options.precision("Of the forward pass. auto is bf16 where the hardware has it."),
        options.seed("Seeds the first weights, the order of the data and dropout."),
    )


def checked_workspace(job: Job, folder: str, resume: bool, overwrite: bool) -> Workspace:
    kind = str(click.get_current_context().command.name)
    arguments = sys.argv[sys.argv.index(kind) + 1 :] if kind in sys.argv else []
    provenance = {"command": shlex.join(["sctg-train", kind, *arguments]), "data": list(job.files or [STDIN])}
    workspace = Workspace(Path(folder), resume, overwrite, provenance)
    workspace.check()
    return workspace


def read_items(
    job: Job, paths: Sequence[str], parse: Callable[[Record], Item], reader: Reader = read_lines
) -> list[Item]:
    items = list(job.read(paths, reader).map(parse))
    if not items:
        raise TrainingError(f"no records: {', '.join(path for path in paths if path != STDIN) or 'the input'} is empty")
    return items


def report(job: Job, item: Record | str) -> None:
    # A reader that leaves early, such as `head`, must not end hours of training.
    try:
        job.output.write(item)
    except BrokenPipeError:
        discard_stdout()


class TrainingRun:
    """The shared flags as the library's settings. The folder is checked before anything slow happens."""

    def __init__(self, job: Job, defaults: Defaults, flags: dict[str, Any]) -> None:
        self._job, self._validation = job, flags["validation"]
        if int(os.environ.get("WORLD_SIZE", "1")) > 1 and STDIN in (*(job.files or [STDIN]), self._validation):
            raise click.UsageError("several processes cannot share stdin; name the input files")
        self.base, self.device, self.precision = flags["base"], flags["device"], flags["precision"]
        self.tuning = Tuning(flags["tune"], flags["lora_rank"], flags["lora_layers"] or 0, flags.get("depth") or 0)
        self.schedule = Schedule(
            learning_rate=flags["learning_rate"] or defaults.rates[flags["tune"]],
            decay=flags["schedule"] == "decay",
            **{
                name: flags[name]
                for name in (
                    "epochs",
                    "steps",
                    "batch_size",
                    "weight_decay",
                    "report_every",
                    "checkpoint_every",
                    "seed",
                )
            },
        )
        self.workspace = checked_workspace(job, flags["folder"], flags["resume"], flags["overwrite"])
        self.schema: Schema = options.schema_for_run(
            options.given_schema(flags["schema_name"]), job.records.first_good()
        )

    def read(self, parse: Callable[[Record], Item]) -> tuple[list[Item], list[Item]]:
        """Return the training items and the validation items."""
        items = list(self._job.records.map(parse))
        if not items:
            raise TrainingError("no records to train on: the input is empty")
        return items, read_items(self._job, [self._validation], parse) if self._validation else []

    def report(self, figures: Record) -> None:
        report(self._job, figures)
