"""The training loop that every neural model shares. A resumed run ends where an unbroken one would."""

import math
import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

import torch

from sctg.core.errors import TrainingError
from sctg.core.messages import progress
from sctg.core.records import JsonObject
from sctg.core.seeds import derive_seed, fingerprint
from sctg.core.sequences import chunks, grouped
from sctg.runtime.batch_limit import BatchLimit
from sctg.runtime.checkpoint import Checkpoint
from sctg.runtime.distributed import ProcessGroup
from sctg.runtime.folder import ModelFolder, read_folder
from sctg.runtime.isolation import quiet, seeded
from sctg.runtime.training_config import Schedule
from sctg.runtime.workspace import Workspace

Report = Callable[[JsonObject], None]
_WARM_UP_SHARE = 0.05
_DECAY_SHARE = 0.5
_BUCKET_BATCHES = 50


class Example(Protocol):
    @property
    def tokens(self) -> int:
        """How many tokens the network reads."""

    @property
    def targets(self) -> int:
        """How many predictions the loss is summed over."""


ExampleType = TypeVar("ExampleType", bound=Example, contravariant=True)


class Task(Protocol[ExampleType]):
    network: Any
    processes: ProcessGroup
    limit: BatchLimit
    buckets: bool  # Whether a batch should hold examples of like length.

    def losses(self, batch: Sequence[ExampleType]) -> Iterator[torch.Tensor]:
        """Yield the summed loss of each part of the batch, so that one part is in memory at a time."""

    def metrics(self, examples: Sequence[ExampleType]) -> dict[str, float]:
        """Return validation figures, the mean `loss` among them."""


@quiet()
def train(
    task: Task[ExampleType],
    examples: Sequence[ExampleType],
    validation: Sequence[ExampleType],
    schedule: Schedule,
    workspace: Workspace,
    identity: str,
    report: Report | None = None,
    rates: Mapping[str, float] | None = None,
) -> JsonObject:
    """Train `task.network` in place, and return the figures of the last step.

    `rates` gives another learning rate to the weights whose names begin with a key.
    """
    total = schedule.steps or schedule.epochs * math.ceil(len(examples) / schedule.batch_size)
    # A run may be made longer or shorter when it is resumed.
    identity = fingerprint(identity, replace(schedule, epochs=0, steps=0, report_every=0, checkpoint_every=0))
    weights = {name: weight for name, weight in task.network.named_parameters() if weight.requires_grad}
    device = next(task.network.parameters()).device
    optimizer = _optimizer(weights, schedule, rates or {})
    checkpoint = Checkpoint(workspace, weights, optimizer, identity)
    done, tokens = checkpoint.restore() if workspace.resume else (0, 0)
    if done >= total:
        raise TrainingError(f"{workspace.path} has had {done} steps already, and this run asks for {total}")
    workspace.path.mkdir(parents=True, exist_ok=True)

    figures: JsonObject = {}
    recent = _Recent()
    steps = progress(range(done + 1, total + 1), not task.processes.is_main, initial=done, total=total, unit="step")
    for step, batch in zip(steps, _batches(examples, schedule, done, task.buckets), strict=False):
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * (_rate_share(step, total) if schedule.decay else 1.0)
        with seeded(derive_seed(schedule.seed, "dropout", step) + task.processes.rank, device):
            loss = _take_step(task, batch, optimizer, recent)
        if not math.isfinite(loss):
            raise TrainingError(f"the loss is {loss} at step {step}; lower --learning-rate")
        tokens += sum(example.tokens for example in batch)
        steps.set_postfix(loss=f"{loss:.3f}", refresh=False)
        if step % schedule.checkpoint_every == 0 and step < total and task.processes.is_main:
            checkpoint.save(step, tokens)
        if step % schedule.report_every == 0 or step == total:
            figures = {"step": step, "steps": total, "tokens": tokens, **recent.figures()}
            figures |= _validate(task, validation)
            recent = _Recent()
            if report and task.processes.is_main:
                with steps.external_write_mode():
                    report(figures)
    task.network.eval()
    return figures


def finish(processes: ProcessGroup, workspace: Workspace, write: Callable[[Path], None]) -> ModelFolder:
    """Have one process write the model, and return it in all."""
    if processes.is_main:
        with workspace.finishing() as path:
            write(path)
    processes.wait()
    return read_folder(workspace.path)


class _Recent:
    """Totals since the last report."""

    def __init__(self) -> None:
        self.loss, self.targets, self.tokens, self.started = 0.0, 0, 0, time.perf_counter()

    def figures(self) -> JsonObject:
        seconds = time.perf_counter() - self.started
        return {"loss": round(self.loss / self.targets, 4), "tokens_per_second": round(self.tokens / seconds)}


def _take_step(
    task: Task[ExampleType], batch: Sequence[ExampleType], optimizer: torch.optim.Optimizer, recent: _Recent
) -> float:
    task.network.train()
    targets = sum(example.targets for example in batch)
    share = batch[task.processes.rank :: task.processes.size]

    def backward() -> float:
        optimizer.zero_grad()
        summed = 0.0
        for loss in task.losses(share):
            (loss / targets).backward()
            summed += loss.item()
        return summed

    summed = task.limit.run(backward, len(share))
    weights = (weight for group in optimizer.param_groups for weight in group["params"])
    summed = task.processes.all_reduce_gradients(weights, summed)
    torch.nn.utils.clip_grad_norm_(task.network.parameters(), 1.0)
    optimizer.step()
    optimizer.zero_grad()
    recent.loss += summed
    recent.targets += targets
    recent.tokens += sum(example.tokens for example in batch)
    return summed / targets


def _validate(task: Task[ExampleType], validation: Sequence[ExampleType]) -> JsonObject:
    if not validation:
        return {}
    task.network.eval()
    with torch.no_grad():
        metrics = task.limit.run(lambda: task.metrics(validation), len(validation))
    return {f"validation_{name}": round(value, 4) for name, value in metrics.items()}


def _batches(
    examples: Sequence[ExampleType], schedule: Schedule, done: int, buckets: bool
) -> Iterator[list[ExampleType]]:
    """Yield batches for ever, from step `done`. Each epoch's order depends on the seed alone."""
    size = schedule.batch_size
    epoch, first = divmod(done, math.ceil(len(examples) / size))
    while True:
        shuffler = random.Random(derive_seed(schedule.seed, "order", epoch))
        order = shuffler.sample(examples, len(examples))
        if buckets:
            pools = chunks(order, size * _BUCKET_BATCHES)
            order = [example for pool in pools for example in sorted(pool, key=lambda example: example.tokens)]
        batches = chunks(order, size)
        if buckets:
            shuffler.shuffle(batches)
        yield from batches[first:]
        epoch, first = epoch + 1, 0


def _optimizer(weights: dict[str, torch.Tensor], schedule: Schedule, rates: Mapping[str, float]) -> torch.optim.AdamW:
    def rate_of(name: str) -> float:
        return next((rate for prefix, rate in rates.items() if name.startswith(prefix)), schedule.learning_rate)

    groups = grouped((rate_of(name), weight) for name, weight in weights.items())
    peaks = [{"params": members, "peak": rate} for rate, members in groups.items()]
    return torch.optim.AdamW(peaks, weight_decay=schedule.weight_decay, fused=True)


def _rate_share(step: int, total: int) -> float:
    """The warmup-stable-decay schedule: a linear warmup, a constant rate, then a linear decay to zero."""
    return min(1.0, step / (_WARM_UP_SHARE * total), (total - step + 1) / (_DECAY_SHARE * total))
