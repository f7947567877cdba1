"""Fill in the options that a user left open, from the model and the schema."""

from dataclasses import dataclass, replace
from typing import Annotated

from sctg.api.arguments import Context, FilePath, Layout, Mode, Range, Seed, Share, UnitKind, refuse
from sctg.core.errors import ModelError
from sctg.core.generation_config import DEFAULT_GUIDE_WEIGHT, GenerationConfig
from sctg.core.schema import Decoding, Schema
from sctg.english.language import ENGLISH
from sctg.instructions.document import DEFAULT_CONTEXT, PLAIN
from sctg.runtime.folder import ModelFolder

DEFAULT_CANDIDATES = 4
GUIDED_CANDIDATES = 2  # Each costs more, and is far likelier to have its role.
DEFAULT_ROUNDS = 3
MAX_TOKENS = {"sentence": 96, "paragraph": 256}
_GROUNDED_DECODING = Decoding(temperature=0.0, top_p=0.95)
_Strength = Annotated[float, Range(0, 100)]


@dataclass(frozen=True)
class GenerationOptions:
    """None leaves the choice to the model's description, then to the schema."""

    mode: Mode | None = None
    layout: Layout | None = None
    definitions: bool | None = None
    unit: UnitKind | None = None
    candidates: Annotated[int, Range(1, 64)] | None = None
    temperature: _Strength | None = None
    top_p: Annotated[float, Range(0, 1, open=True)] | None = None
    top_k: Annotated[int, Range(0)] | None = None
    beams: Annotated[int, Range(1, 64)] | None = None
    phrase_penalty: _Strength | None = None
    max_tokens: Annotated[int, Range(8)] | None = None
    context: Context | None = None
    seed: Seed = 0
    guide_weight: Share = DEFAULT_GUIDE_WEIGHT
    opening_temperature: _Strength | None = None
    stop_penalty: _Strength | None = None
    rounds: Annotated[int, Range(1, 16)] | None = None
    overwrite: bool = False
    guidance_scale: Annotated[float, Range(1, 100)] | None = None
    presence_penalty: _Strength | None = None
    history: Annotated[int, Range(0)] | None = None
    large_model: FilePath | None = None


def resolve_config(
    options: GenerationOptions, model: ModelFolder | str, schema: Schema, can_rank: bool
) -> GenerationConfig:
    """`model` is an sctg folder, or the name of a plain model to use zero-shot."""
    plain = replace(schema.decoding, opening_temperature=0.0, stop_penalty=0.0, presence_penalty=0.0, history=0)
    decoding = _decoding(options, schema.decoding if isinstance(model, ModelFolder) else plain)
    if isinstance(model, ModelFolder):
        _check_suits(options, model, schema)
        # The tags must be those that the model learned, even if the schema file has been reworded since.
        name, schema = model.name, model.schema
        mode = "past" if "past" in model.modes else model.modes[0]
        layout, context = str(model.layout), model.settings["context"]
        definitions = model.settings["definitions"]
        model_unit = "sentence" if options.unit == "sentence" else model.unit
    else:
        name, mode, layout, context = model, "past", options.layout or "paper", DEFAULT_CONTEXT
        definitions, model_unit = layout == "paper", options.unit or "sentence"
    mode = options.mode or mode
    if mode == PLAIN or decoding.beams > 1 or not (isinstance(model, ModelFolder) and model.settings.get("guidance")):
        refuse(
            (options.guidance_scale or 1) > 1,
            "--guidance-scale needs a generator that was trained with --role-dropout, a mode with roles and no --beams",
        )
        decoding = replace(decoding, guidance_scale=1.0)
    # Choosing by role would bring the plan back into a baseline, so there it has to be asked for.
    candidates = options.candidates or (1 if mode == PLAIN else None)
    rounds = options.rounds or (DEFAULT_ROUNDS if candidates is None and isinstance(model, ModelFolder) else 1)
    return GenerationConfig(
        model=name,
        trained=isinstance(model, ModelFolder),
        schema=schema,
        mode=mode,
        layout=layout,
        definitions=definitions if options.definitions is None else options.definitions,
        unit=options.unit or model_unit,
        model_unit=model_unit,
        candidates=_candidates(candidates, decoding, can_rank),
        decoding=decoding,
        max_tokens=options.max_tokens or MAX_TOKENS[model_unit],
        context=options.context or context,
        seed=options.seed,
        guide_weight=options.guide_weight,
        rounds=rounds if decoding.samples else 1,
        overwrite=options.overwrite,
        language=ENGLISH,
        large_model=str(options.large_model) if options.large_model else None,
    )


def resolve_fact_config(
    options: GenerationOptions, model: ModelFolder | str, schema: Schema, chat: bool
) -> GenerationConfig:
    """A writer has the layout `facts`. Another local model goes on from examples, which suits it better than `chat`."""
    trained = isinstance(model, ModelFolder)
    is_writer = isinstance(model, ModelFolder) and model.kind == "writer"
    return GenerationConfig(
        model=model.name if isinstance(model, ModelFolder) else model,
        trained=trained,
        schema=schema,
        mode=options.mode or "local",
        layout="facts" if is_writer else "paper" if chat and not trained else "inline",
        definitions=False,
        unit="sentence",
        model_unit="sentence",
        candidates=options.candidates or DEFAULT_CANDIDATES,
        decoding=_decoding(options, _GROUNDED_DECODING),
        max_tokens=options.max_tokens or MAX_TOKENS["paragraph"],
        context=options.context or (2 * DEFAULT_CONTEXT if chat else DEFAULT_CONTEXT),
        seed=options.seed,
        overwrite=options.overwrite,
        language=ENGLISH,
    )


def _check_suits(options: GenerationOptions, model: ModelFolder, schema: Schema) -> None:
    model.require("generator", schema)
    if options.mode not in (None, *model.modes):
        raise ModelError(f"{model.name} was trained for the mode {' and '.join(model.modes)}, not {options.mode}")
    if options.layout not in (None, model.layout):
        raise ModelError(f"{model.name} was trained in the {model.layout} layout, not {options.layout}")
    if options.definitions and model.layout == "inline":
        raise ModelError(f"{model.name} was trained in the inline layout, which has no place for --definitions")


def _decoding(options: GenerationOptions, defaults: Decoding) -> Decoding:
    given = {name: value for name in vars(defaults) if (value := getattr(options, name)) is not None}
    # A sampling flag asks for just that sampling, even where the schema's default is a beam search.
    if given.keys() & {"temperature", "top_p", "top_k"}:
        given = {"beams": 1, "opening_temperature": 0.0, "stop_penalty": 0.0} | given
    return replace(defaults, **given)


def _candidates(given: int | None, decoding: Decoding, can_rank: bool) -> int:
    if given is None:
        given = (GUIDED_CANDIDATES if decoding.guidance_scale > 1 else DEFAULT_CANDIDATES) if can_rank else 1
        return given if decoding.samples else min(given, decoding.beams)
    if given > 1 and not can_rank:
        raise ModelError("no labeller ships for this schema to choose among --candidates; give --ranker")
    if given > decoding.beams and not decoding.samples:
        raise ModelError(f"--candidates {given} needs sampling, or --beams {given} or more")
    return given


def refuse_inline_definitions(layout: str | None, definitions: bool | None) -> None:
    refuse(
        definitions and layout == "inline",
        "--definitions needs the paper layout; the inline layout has no place for them",
    )
