from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any, Literal

from sctg.api.arguments import Device, FilePath, Names, Positive, Precision, Records, listed, pick, public, refuse
from sctg.api.defaults import FACT_WRITER, ZERO_SHOT_WRITER, check_ahead, default_ranker, given_schema, schema_for_run
from sctg.api.generation_options import (
    GenerationOptions,
    refuse_inline_definitions,
    resolve_config,
    resolve_fact_config,
)
from sctg.api.job import BatchOptions
from sctg.api.loading import check_device, check_model
from sctg.api.reusing import job_reusing
from sctg.api.server import Server, ServerOptions, server_of
from sctg.core.errors import RecordError, UsageError
from sctg.core.generation_config import GenerationConfig
from sctg.core.messages import warn
from sctg.core.records import Fields, Record
from sctg.core.schema import Schema
from sctg.generation.plans import generation_stage, has_facts
from sctg.generation.reusing import EarlierDrafts
from sctg.generation.scheduler import Author, write_in_order
from sctg.labeling.loading import load_labeler
from sctg.labeling.rules import RULES
from sctg.planning.plans import load_planner
from sctg.runtime.backend import Backend
from sctg.runtime.catalog import default_folder, find_folder, require_folder
from sctg.runtime.folder import ModelFolder
from sctg.writing.verifier import DEFAULT_VERIFIER

_LOCAL_ONLY: dict[str, Any] = {"beams": 1, "guidance_scale": 1.0, "large_model": None}
_LOCAL_ONLY |= dict.fromkeys(("phrase_penalty", "presence_penalty", "opening_temperature", "stop_penalty"), 0.0)


@dataclass(frozen=True)
class ModelOptions:
    model: FilePath | None = None
    ranker: FilePath | None = None
    guide: FilePath | None = None
    planner: FilePath | None = None
    ground: Literal["facts", "text"] = "facts"
    templates: FilePath | None = None
    device: Device = "auto"
    precision: Precision = "auto"
    batch_size: Positive | None = None
    verifier: FilePath = DEFAULT_VERIFIER


@public(ModelOptions, GenerationOptions, ServerOptions, BatchOptions)
def generate(
    records: Records,
    *,
    plan: Names | None = None,
    schema: FilePath | None = None,
    reuse: FilePath | Records | None = None,
    style: FilePath | None = None,
    uncovered: Literal["error", "write", "omit"] = "error",
    **shared: Any,
) -> Iterator[Record]:
    """Add `generated`: a document written from the record's facts, or else invented from its title and a plan."""
    models, options, server = pick(ModelOptions, shared), pick(GenerationOptions, shared), server_of(shared)
    refuse_inline_definitions(options.layout, options.definitions)
    if server:  # It applies none of these, so the draft must not say that it did.
        for name, off in _LOCAL_ONLY.items():
            refuse(
                shared.get(name) not in (None, off),
                f"--{name.replace('_', '-')} needs a local model, and cannot go with --endpoint",
            )
        options = replace(options, **_LOCAL_ONLY)
    check_model(str(options.large_model) if options.large_model else None)
    refuse(
        models.guide and (server or (options.beams or 1) > 1),
        "--guide chooses token by token, and cannot go with --endpoint or --beams",
    )
    if models.guide and options.temperature is options.top_p is options.top_k is None:
        options = replace(options, temperature=0.0)
    roles = None if plan is None else " ".join(listed(plan)).replace(",", " ").split()
    refuse(roles == [], "--plan names no role")
    check_device(models.device, models.precision)
    refuse(style is None and uncovered != "error", "--uncovered needs --style")
    refuse(
        style is not None and (roles or models.ground == "text"),
        "--style has its own order, and cannot go with --plan or --ground text",
    )
    refuse(
        style is not None and uncovered != "write" and (models.model or server or models.templates),
        "with --style, --model, --endpoint and --templates need --uncovered write",
    )

    given = given_schema(schema)
    generator = None if models.model is None else find_folder(str(models.model)) or str(models.model)
    if models.verifier not in (RULES, DEFAULT_VERIFIER):
        require_folder(str(models.verifier), "verifier")
    if isinstance(generator, ModelFolder) and not _is_writer(generator):
        generator.require("generator")
        given = given or generator.schema
    elif models.planner:
        given = given or require_folder(str(models.planner), "planner").schema
    check_model(None if server else generator)

    def writers_for(run_schema: Schema) -> _Writers:
        try:
            run_schema.plan(roles or [])
        except RecordError as error:
            raise UsageError(f"--plan: {error}") from None
        if isinstance(generator, ModelFolder) and not _is_writer(generator):
            generator.require("generator", run_schema)
        writers = _Writers(run_schema, generator, models, options, server)
        # A call that writes `output` sees its records first, and those with facts need no generator for plans.
        if models.ground != "text" and shared.get("output") is None and not _is_writer(generator):
            resolve_config(options, writers.plan_generator, run_schema, can_rank=True)
        return writers

    def written() -> Iterator[Record]:
        if (first := job.first_to_do(generation_stage(roles, fields, models.ground))) is not None:
            writers = writers_for(schema_for_run(given, first))
            author_for = partial(house.author, writers.for_record) if house else writers.for_record
            yield from job.records.settle(write_in_order(job.records, author_for, roles, fields, at_once))

    def at_once(record: Record) -> Record | None:
        return drafts.reuse(record) or (house.at_once(record) if house else None)

    check_ahead(given, writers_for)
    fields = Fields(shared.get("title_field"), shared.get("text_field", "text"))
    house = None
    if style is not None:
        from sctg.api.styled import HouseStyle

        house = HouseStyle(str(style), uncovered, fields, options)
    drafts = EarlierDrafts(roles, fields, models.ground, options.overwrite)
    with job_reusing(records, shared, reuse, drafts) as job:
        return job.deliver(written())


def _is_writer(model: ModelFolder | str | None) -> bool:
    return isinstance(model, ModelFolder) and model.kind == "writer"


@dataclass
class _Writers:
    """Wrong models are refused at once, but each writer is loaded only when a record needs it."""

    schema: Schema
    generator: ModelFolder | str | None
    models: ModelOptions
    options: GenerationOptions
    server: Server | None

    def __post_init__(self) -> None:
        from sctg.writing.templates import load_templates

        named = self.models
        self.plan_generator = self.generator or default_folder("generator", self.schema) or ZERO_SHOT_WRITER
        self._templates = load_templates(str(named.templates)) if named.templates else {}
        self._planner = load_planner(self.schema, str(named.planner) if named.planner else None)
        self._ranking = RULES if named.ranker == RULES else self._labeler(named.ranker) or default_ranker(self.schema)
        self._guide = self._labeler(named.guide)
        if named.ranker == RULES:
            load_labeler(RULES, self.schema)

    def _labeler(self, name: FilePath | None) -> ModelFolder | None:
        folder = None if name is None else require_folder(str(name), "labeler")
        if folder:
            folder.require("labeler", self.schema)
        return folder

    def for_record(self, record: Record) -> Author:
        if self.models.ground == "text" or has_facts(record):
            return self._from_facts
        if _is_writer(self.generator):
            raise RecordError(f'no "facts", and {self.models.model} writes only from facts')
        return self._from_plan

    @cached_property
    def _ranker(self) -> Any:
        return self._ranking and load_labeler(self._ranking, self.schema, self.models.device)

    @cached_property
    def _from_plan(self) -> Author:
        from sctg.generation.writer import Writer

        config = resolve_config(self.options, self.plan_generator, self.schema, can_rank=bool(self._ranking))
        if self._guide and not self._guide.settings.get("spans"):
            warn(f"{self.models.guide} has not learned to read unfinished sentences; see sctg-train labeler --spans")
        backend = self._backend(self.plan_generator, config)
        guide: Any = self._guide and load_labeler(self._guide, self.schema, self.models.device)
        return Writer(backend, config, self._ranker if config.candidates > 1 else None, guide, self._planner)

    @cached_property
    def _from_facts(self) -> Author:
        from sctg.writing.draft import WritingOptions
        from sctg.writing.writer import FactWriter

        generator = self.generator or require_folder(FACT_WRITER, "writer")
        config = resolve_fact_config(self.options, generator, self.schema, chat=bool(self.server))
        verifier = str(self.models.verifier)
        options = WritingOptions(verifier != RULES, self._templates, cache(warn), verifier, self.models.device)
        return FactWriter(self._backend(generator, config), config, self.models.ground, options, self._find_roles)

    def _find_roles(self, title: str, texts: Sequence[str]) -> list[str]:
        return [role for role, _ in self._ranker.predict([(title, texts)])[0]] if self._ranker else []

    def _backend(self, generator: ModelFolder | str, config: GenerationConfig) -> Backend:
        if self.server:
            return self.server.connect(generator, config, str(self.models.model or config.model))
        from sctg.runtime.backends.loading import load_backend

        return load_backend(generator, config, self.models.device, self.models.batch_size, self.models.precision)
