"""The settings that every kind of training shares."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """What of the base model learns. `layers` limits LoRA to that many top layers; 0 is all.

    `depth` drops all but that many of an encoder's first layers.
    """

    method: str = "lora"
    rank: int = 16
    layers: int = 0
    depth: int = 0


@dataclass(frozen=True)
class Schedule:
    """`steps`, when given, takes the place of `epochs`."""

    learning_rate: float
    epochs: int = 1
    steps: int | None = None
    batch_size: int = 4
    weight_decay: float = 0.05
    decay: bool = True
    report_every: int = 50
    checkpoint_every: int = 50
    seed: int = 0
