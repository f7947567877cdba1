"""Teach an entailment model which claims follow from their premises."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from sctg.core.seeds import fingerprint
from sctg.core.sequences import chunks
from sctg.runtime.batch_limit import BatchLimit
from sctg.runtime.devices import choose_device, choose_precision, freeze_in_precision, mixed_precision
from sctg.runtime.distributed import ProcessGroup
from sctg.runtime.entailment import EntailmentNetwork, Pair
from sctg.runtime.folder import ModelFolder
from sctg.runtime.isolation import seeded
from sctg.runtime.networks import load_for_training, save_network
from sctg.runtime.trainer import Report, finish, train
from sctg.runtime.training_config import Schedule, Tuning
from sctg.runtime.workspace import Workspace

# A premise, a claim, and whether the claim follows.
Judged = tuple[str, str, bool]
_PASS_EXAMPLES = 16


class _Example(NamedTuple):
    pair: Pair
    is_right: bool
    tokens: int
    targets: int = 1


class _Task:
    buckets = True

    def __init__(self, model: EntailmentNetwork, device: torch.device, precision: str) -> None:
        self.processes, self.limit = ProcessGroup(device), BatchLimit(_PASS_EXAMPLES)
        self.network = model.network.to(device)
        self._model, self._device, self._precision = model, device, precision
        freeze_in_precision(self.network, precision)
        for layer in self.network.modules():
            # Its random masks take much of a CPU's time, and a short run gains little from them.
            if isinstance(layer, torch.nn.Dropout):
                layer.p = 0

    def _passes(self, examples: Sequence[_Example]) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        """Yield the log odds of entailment against the other classes, and the labels."""
        column = self._model.column
        for part in chunks(examples, self.limit.size):
            with mixed_precision(self._precision, self._device):
                logits = self._model.logits([example.pair for example in part])
            others = torch.cat([logits[:, :column], logits[:, column + 1 :]], dim=1)
            yield logits[:, column] - others.logsumexp(1), logits.new_tensor([example.is_right for example in part])

    def losses(self, batch: Sequence[_Example]) -> Iterator[torch.Tensor]:
        return (binary_cross_entropy_with_logits(*scored, reduction="sum") for scored in self._passes(batch))

    def metrics(self, examples: Sequence[_Example]) -> dict[str, float]:
        odds, labels = map(torch.cat, zip(*self._passes(examples), strict=True))
        return {
            "loss": binary_cross_entropy_with_logits(odds, labels).item(),
            "right_passed": fmean((odds[labels == 1] >= 0).tolist() or [0]),
            "wrong_refused": fmean((odds[labels == 0] < 0).tolist() or [0]),
        }


def train_entailment(
    kind: str,
    pairs: Sequence[Judged],
    validation: Sequence[Judged],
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
        network, tokenizer, source, revision = load_for_training(base, tuning, writes_text=False, classifies=True)
    model = EntailmentNetwork(network, tokenizer, base)
    examples, held_out = _examples(pairs, model), _examples(validation, model)
    task = _Task(model, where, precision)
    figures = train(task, examples, held_out, schedule, workspace, fingerprint(pairs, base, tuning), report)

    def write(path: Path) -> None:
        save_network(network, tokenizer, tuning.method, path)
        training = {**workspace.provenance, "examples": len(examples), **asdict(schedule), "precision": precision}
        name = workspace.model_name
        ModelFolder(
            path, name, kind, None, source, tuning.method, training=training | figures, revision=revision
        ).write()

    return finish(task.processes, workspace, write)


def _examples(pairs: Sequence[Judged], model: EntailmentNetwork) -> list[_Example]:
    return [_Example((premise, claim), follows, model.count((premise, claim))) for premise, claim, follows in pairs]
