"""Train a labeller."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.metrics import f1_score
from torch.nn.functional import cross_entropy, nll_loss

from sctg.core.errors import TrainingError
from sctg.core.messages import progress
from sctg.core.schema import NO_ROLE, Schema
from sctg.core.seeds import fingerprint
from sctg.core.sequences import chunks
from sctg.labeling.config import HEAD_FILE, LabelerConfig
from sctg.labeling.corpus import LabelledDocument
from sctg.labeling.cues import common_cues
from sctg.labeling.moving import moved_order
from sctg.labeling.network import LabelerNetwork
from sctg.runtime.batch_limit import BatchLimit
from sctg.runtime.devices import choose_device, choose_precision
from sctg.runtime.distributed import ProcessGroup
from sctg.runtime.folder import ModelFolder
from sctg.runtime.isolation import seeded
from sctg.runtime.networks import load_for_training, loading, save_fp16, save_network
from sctg.runtime.trainer import Report, finish, train
from sctg.runtime.training_config import Schedule, Tuning
from sctg.runtime.workspace import Workspace

# One number can be fitted to this many units without fitting their noise.
_FEWEST_UNITS = 100
_IGNORED = -100
_SMOOTHING = 0.1
_ENCODED_TOGETHER = 32
# A ranker reads unfinished documents, so some are cut short in training.
_CUT_SHARE = 0.2
_SPANS_OF_A_UNIT = 3


def fit_temperature(probs: NDArray[np.float32], labels: NDArray[np.int64]) -> float:
    """Temperature scaling, which makes the confidence match the accuracy. It changes no label."""
    if len(labels) < _FEWEST_UNITS:
        return 1.0
    logs = np.log(np.maximum(probs, 1e-30))

    def loss(temperature: float) -> float:
        return float(-log_softmax(logs / temperature, axis=1)[np.arange(len(labels)), labels].mean())

    return round(float(minimize_scalar(loss, bounds=(0.25, 4), method="bounded").x), 3)


@dataclass(frozen=True)
class HeadSettings:
    """Without `neighbours`, each unit is classified alone and is an example of its own, as in the paper.

    With `spans`, random runs of each unit's words are examples too, and there are no neighbours.
    With a `window`, the encoder itself reads that many tokens of the document at once.
    `moved` is the chance that a document is read with some of its units out of place. `anchor` is a role that
    nearly every document has, which is used in labelling and not in training.
    """

    neighbours: bool = True
    readers: int = 4
    learning_rate: float = 1e-3
    spans: bool = False
    window: int = 0
    moved: float = 0.0
    anchor: str | None = None


@dataclass
class _Example:
    texts: list[str]
    labels: torch.Tensor
    tokens: int
    targets: int
    vectors: torch.Tensor | None = None


class _Task:
    buckets = False  # The encoder sorts sentences by length itself.

    def __init__(self, network: LabelerNetwork, device: torch.device, head: HeadSettings) -> None:
        self.processes, self.limit = ProcessGroup(device), BatchLimit(_ENCODED_TOGETHER)
        self.network, self._device, self._head = network.to(device), device, head
        self.temperature = 1.0  # As fitted at the last validation.

    def _vectors(self, batch: Sequence[_Example]) -> list[torch.Tensor]:
        kept = [example.vectors.to(self._device) for example in batch if example.vectors is not None]
        return kept if len(kept) == len(batch) else self.network.vectors([example.texts for example in batch])

    def losses(self, batch: Sequence[_Example]) -> Iterator[torch.Tensor]:
        return map(self._loss, chunks(batch, self.limit.size))

    def _moved(self, example: _Example) -> _Example:
        if torch.rand(1) >= self._head.moved:
            return example
        order = moved_order(example.labels.tolist(), random.Random(torch.rand(1).item()))
        rows = [0, *(1 + place for place in order)]
        # A vector that was read in a window tells where its unit stood.
        vectors = None if example.vectors is None or self._head.window else example.vectors[rows]
        return replace(
            example, texts=[example.texts[row] for row in rows], labels=example.labels[order], vectors=vectors
        )

    def _loss(self, batch: Sequence[_Example]) -> torch.Tensor:
        batch = [self._moved(example) for example in batch] if self._head.moved else batch
        draws = torch.rand(len(batch), 2).tolist()
        sizes = zip((len(example.labels) for example in batch), draws, strict=True)
        ends = [1 + int(place * size) if chance < _CUT_SHARE else size for size, (chance, place) in sizes]
        logits = self.network.head([rows[: end + 1] for rows, end in zip(self._vectors(batch), ends, strict=True)])
        labels = torch.cat([example.labels[:end] for example, end in zip(batch, ends, strict=True)]).to(self._device)
        repeated = labels.repeat(len(logits))
        summed = cross_entropy(logits.flatten(0, 1), repeated, reduction="sum", label_smoothing=_SMOOTHING)
        scored = (labels != _IGNORED).sum().clamp(min=1) * len(logits)
        return summed / scored * sum(example.targets for example in batch)

    @torch.no_grad()
    def predictions(self, examples: Sequence[_Example]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the probabilities of each class for the units that have a label, and those labels."""
        parts = chunks(examples, self.limit.size)
        probs = torch.cat([self.network.head.probabilities(self._vectors(part)).cpu() for part in parts])
        labels = torch.cat([example.labels for example in examples])
        return probs[labels != _IGNORED], labels[labels != _IGNORED]

    def metrics(self, examples: Sequence[_Example]) -> dict[str, float]:
        probs, labels = self.predictions(examples)
        self.temperature = fit_temperature(probs.numpy(), labels.numpy())
        return {
            "loss": nll_loss(probs.log(), labels).item(),
            "accuracy": (probs.argmax(1) == labels).float().mean().item(),
            "macro_f1": float(f1_score(labels.tolist(), probs.argmax(1).tolist(), average="macro", zero_division=0)),
        }


def train_labeler(
    documents: Sequence[LabelledDocument],
    validation: Sequence[LabelledDocument],
    schema: Schema,
    workspace: Workspace,
    base: str,
    tuning: Tuning,
    schedule: Schedule,
    head: HeadSettings,
    device: str = "auto",
    report: Report | None = None,
    precision: str = "auto",
) -> ModelFolder:
    workspace.check()
    if not any(any(document.roles) for document in documents):
        raise TrainingError("the input has no unit with a role to learn from")
    where = choose_device(device)
    precision = choose_precision(precision, where, training=True)
    has_none = any(NO_ROLE in document.roles for document in (*documents, *validation))
    classes = [*schema.role_ids, NO_ROLE] if has_none else schema.role_ids
    cues = common_cues(document.texts for document in documents)
    config = LabelerConfig(classes, cues, head.readers, head.neighbours and not head.spans, head.spans, head.window)
    with seeded(schedule.seed), loading(base):
        encoder, tokenizer, source, revision = load_for_training(base, tuning, writes_text=False)
        config = replace(config, depth=encoder.config.num_hidden_layers)
        network = LabelerNetwork(encoder, tokenizer, config)
        network.head(network.vectors([["", "Not every network gives a vector of one size for each token."]]))
    network.encoder.training_precision = precision
    task = _Task(network, where, head)

    examples, held_out = (list(_examples(part, network, config, schedule.seed)) for part in (documents, validation))
    _standardise(network, examples, held_out, frozen=tuning.method == "frozen")
    identity = fingerprint(documents, base, tuning, head)
    rates = {} if tuning.method == "frozen" else {"head.": head.learning_rate}
    figures = train(task, examples, held_out, schedule, workspace, identity, report, rates)

    def write(path: Path) -> None:
        save_network(encoder, tokenizer, tuning.method, path)
        save_fp16(network.head.state_dict(), path / HEAD_FILE)
        settings = asdict(replace(config, temperature=task.temperature, anchor=head.anchor))
        about = {**workspace.provenance, "records": len(documents), **asdict(schedule), "precision": precision}
        folder = ModelFolder(path, workspace.model_name, "labeler", schema, source, tuning.method, settings=settings)
        replace(folder, training=about | figures, revision=revision).write()

    return finish(task.processes, workspace, write)


def random_spans(text: str, draw: random.Random) -> Iterator[str]:
    """The first starts with the text, since that is what a guide is shown."""
    words = text.split()
    for number in range(_SPANS_OF_A_UNIT if len(words) > 1 else 0):
        length = draw.randrange(1, len(words))
        start = draw.randrange(len(words) - length + 1) if number else 0
        yield " ".join(words[start : start + length])


def _examples(
    documents: Sequence[LabelledDocument], network: LabelerNetwork, config: LabelerConfig, seed: int
) -> Iterator[_Example]:
    draw = random.Random(seed)
    for document in documents:
        labels = [config.classes.index(role) if role else _IGNORED for role in document.roles]
        groups = [([document.title, *document.texts], labels)]
        if not config.neighbours:
            parts = ([text, *(random_spans(text, draw) if config.spans else ())] for text in document.texts)
            groups = [(["", part], [label]) for some, label in zip(parts, labels, strict=True) for part in some]
        for texts, group in groups:
            if targets := len(group) - group.count(_IGNORED):
                yield _Example(texts, torch.tensor(group), network.count_tokens(texts), targets)


@torch.no_grad()
def _standardise(network: LabelerNetwork, examples: list[_Example], held_out: list[_Example], frozen: bool) -> None:
    """Scale the head's input on the training text. A frozen encoder's vectors are kept for every epoch."""
    network.eval()
    if not frozen:
        sample = examples[:: max(1, len(examples) // _ENCODED_TOGETHER)]
        network.head.standardise_on(torch.cat(network.vectors([example.texts for example in sample])))
        return
    for part in progress(chunks(examples + held_out, _ENCODED_TOGETHER), desc="encoding", unit="batch", leave=False):
        for example, vectors in zip(part, network.vectors([example.texts for example in part]), strict=True):
            example.vectors = vectors.cpu()
    network.head.standardise_on(torch.cat([example.vectors for example in examples if example.vectors is not None]))
