"""What a trained labeller's folder holds, besides its encoder."""

from dataclasses import dataclass

HEAD_FILE = "head.safetensors"


@dataclass(frozen=True)
class LabelerConfig:
    """What it takes to build a labeller's network again."""

    classes: list[str]
    cues: list[str]
    readers: int
    neighbours: bool
    spans: bool = False
    window: int = 0
    temperature: float = 1.0
    depth: int = 0
    anchor: str | None = None
