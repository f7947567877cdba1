"""How a run writes, once every default has been filled in."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from sctg.core.records import JsonObject
from sctg.core.schema import Decoding, Schema

DEFAULT_BATCH_SIZE = 32
DEFAULT_GUIDE_WEIGHT = 0.5


@dataclass(frozen=True)
class Language:
    """What the runtime is told of the language that a model writes.

    `is_usual` and `is_content` take a token's text, with a space first if it opens a word. The others are regular
    expressions: for the start of a reply that refuses, the start of one that thinks aloud, and a word that hints at it.
    """

    is_usual: Callable[[str], bool] = lambda token: True
    is_content: Callable[[str], bool] = lambda token: False
    refusal: str = "(?!)"
    musing: str = "(?!)"
    deliberation: str = "(?!)"


@dataclass(frozen=True)
class GenerationConfig:
    """`model_unit` is what the model writes at one go, and `unit` what each planned role gets."""

    model: str
    trained: bool
    schema: Schema
    mode: str
    layout: str
    definitions: bool
    unit: str
    model_unit: str
    candidates: int
    decoding: Decoding
    max_tokens: int
    context: int
    seed: int
    guide_weight: float = DEFAULT_GUIDE_WEIGHT
    rounds: int = 1
    overwrite: bool = False
    language: Language = Language()
    large_model: str | None = None


def decoding_entry(settings: GenerationConfig) -> JsonObject:
    """Return the value of `generated.decoding`: what shapes a draft, besides its model, mode and seed."""
    names = ("candidates", "rounds", "guide_weight", "max_tokens", "context", "layout", "definitions", "unit")
    return asdict(settings.decoding) | {name: getattr(settings, name) for name in (*names, "large_model")}
