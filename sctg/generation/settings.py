"""How to write: the user's wishes, settled against the model and the schema."""

from dataclasses import asdict, dataclass, replace

from sctg.core.errors import ModelError
from sctg.core.records import Record
from sctg.core.schema import Decoding, Schema
from sctg.instructions.document import DEFAULT_CONTEXT, PLAIN
from sctg.models.folder import ModelFolder

DEFAULT_CANDIDATES = 4
DEFAULT_ROUNDS = 3
DEFAULT_BATCH_SIZE = 32
DEFAULT_GUIDE_WEIGHT = 0.5
MAX_TOKENS = {"sentence": 96, "paragraph": 256}
_GROUNDED_DECODING = Decoding(temperature=0.5, top_p=0.95)


@dataclass(frozen=True)
class Wishes:
    """None leaves the choice to the model's description, then to the schema."""

    mode: str | None = None
    layout: str | None = None
    definitions: bool | None = None
    unit: str | None = None
    candidates: int | None = None
    temperature: float | None = None
    top_p: float | None = None
    top_k: int | None = None
    beams: int | None = None
    phrase_penalty: float | None = None
    max_tokens: int | None = None
    context: int | None = None
    seed: int = 0
    guide_weight: float = DEFAULT_GUIDE_WEIGHT
    opening_temperature: float | None = None
    stop_penalty: float | None = None
    rounds: int | None = None
    overwrite: bool = False


@dataclass(frozen=True)
class Settings:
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


def decoding_entry(settings: Settings) -> Record:
    """Return the value of `generated.decoding`: what shapes a draft, besides its model, mode and seed."""
    names = ("candidates", "rounds", "guide_weight", "max_tokens", "context", "layout", "definitions", "unit")
    return asdict(settings.decoding) | {name: getattr(settings, name) for name in names}


def settle(wishes: Wishes, model: ModelFolder | str, schema: Schema, can_rank: bool) -> Settings:
    """`model` is an sctg folder, or the name of a plain model to use zero-shot."""
    plain = replace(schema.decoding, opening_temperature=0.0, stop_penalty=0.0)
    decoding = _decoding(wishes, schema.decoding if isinstance(model, ModelFolder) else plain)
    if isinstance(model, ModelFolder):
        _check_suits(wishes, model, schema)
        # The tags must be those that the model learned, even if the schema file has been reworded since.
        name, schema = model.name, model.schema
        mode = "past" if "past" in model.modes else model.modes[0]
        layout, context = str(model.layout), model.settings["context"]
        definitions = model.settings["definitions"]
        model_unit = "sentence" if wishes.unit == "sentence" else model.unit
    else:
        name, mode, layout, context = model, "past", wishes.layout or "paper", DEFAULT_CONTEXT
        definitions, model_unit = layout == "paper", wishes.unit or "sentence"
    mode = wishes.mode or mode
    # Choosing by role would bring the plan back into a baseline, so there it has to be asked for.
    candidates = wishes.candidates or (1 if mode == PLAIN else None)
    rounds = wishes.rounds or (DEFAULT_ROUNDS if candidates is None and isinstance(model, ModelFolder) else 1)
    return Settings(
        model=name,
        trained=isinstance(model, ModelFolder),
        schema=schema,
        mode=mode,
        layout=layout,
        definitions=definitions if wishes.definitions is None else wishes.definitions,
        unit=wishes.unit or model_unit,
        model_unit=model_unit,
        candidates=_candidates(candidates, decoding, can_rank),
        decoding=decoding,
        max_tokens=wishes.max_tokens or MAX_TOKENS[model_unit],
        context=wishes.context or context,
        seed=wishes.seed,
        guide_weight=wishes.guide_weight,
        rounds=rounds if decoding.samples else 1,
        overwrite=wishes.overwrite,
    )


def settle_grounded(wishes: Wishes, model: ModelFolder | str, schema: Schema, chat: bool) -> Settings:
    """A local model goes on from worked examples, which it follows better than it does a request in a `chat`."""
    trained = isinstance(model, ModelFolder)
    return Settings(
        model=model.name if isinstance(model, ModelFolder) else model,
        trained=trained,
        schema=schema,
        mode=wishes.mode or "local",
        layout="paper" if chat and not trained else "inline",
        definitions=False,
        unit="sentence",
        model_unit="sentence",
        candidates=wishes.candidates or DEFAULT_CANDIDATES,
        decoding=_decoding(wishes, _GROUNDED_DECODING),
        max_tokens=wishes.max_tokens or MAX_TOKENS["paragraph"],
        context=wishes.context or (2 * DEFAULT_CONTEXT if chat else DEFAULT_CONTEXT),
        seed=wishes.seed,
        overwrite=wishes.overwrite,
    )


def _check_suits(wishes: Wishes, model: ModelFolder, schema: Schema) -> None:
    model.require("generator", schema)
    if wishes.mode not in (None, *model.modes):
        raise ModelError(f"{model.name} was trained for the mode {' and '.join(model.modes)}, not {wishes.mode}")
    if wishes.layout not in (None, model.layout):
        raise ModelError(f"{model.name} was trained in the {model.layout} layout, not {wishes.layout}")
    if wishes.definitions and model.layout == "inline":
        raise ModelError(f"{model.name} was trained in the inline layout, which has no place for --definitions")


def _decoding(wishes: Wishes, defaults: Decoding) -> Decoding:
    given = {name: value for name in vars(defaults) if (value := getattr(wishes, name)) is not None}
    # A sampling flag asks for just that sampling, even where the schema's default is a beam search.
    if given.keys() & {"temperature", "top_p", "top_k"}:
        given = {"beams": 1, "opening_temperature": 0.0, "stop_penalty": 0.0} | given
    return replace(defaults, **given)


def _candidates(wished: int | None, decoding: Decoding, can_rank: bool) -> int:
    if wished is None:
        wished = DEFAULT_CANDIDATES if can_rank else 1
        return wished if decoding.samples else min(wished, decoding.beams)
    if wished > 1 and not can_rank:
        raise ModelError("no labeller ships for this schema to choose among --candidates; give --ranker")
    if wished > decoding.beams and not decoding.samples:
        raise ModelError(f"--candidates {wished} needs sampling, or --beams {wished} or more")
    return wished
