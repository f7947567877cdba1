"""From the flags of sctg-generate to the authors that write its records. Each is loaded when a record needs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from sctg.cli.base import say
from sctg.cli.server_options import endpoint_of
from sctg.core.records import Record
from sctg.core.schema import Schema
from sctg.generation.backend import Backend
from sctg.generation.grounded.plain import Templates
from sctg.generation.plans import has_facts
from sctg.generation.scheduler import Author
from sctg.generation.settings import Settings, Wishes, settle, settle_grounded
from sctg.labeling.rules import RULES, RuleLabeler
from sctg.models.catalog import GROUNDED_WRITER, ZERO_SHOT_WRITER, default_folder, default_ranker, require_folder
from sctg.models.folder import ModelFolder
from sctg.planning.plans import load_planner

if TYPE_CHECKING:
    from sctg.labeling.labeler import Labeler


def _labeler(folder: ModelFolder, device: str) -> "Labeler":
    from sctg.labeling.labeler import Labeler

    return Labeler(folder, device)


@dataclass
class Authors:
    """`model` is the name that was given, and `generator` what it names."""

    schema: Schema
    wishes: Wishes
    model: str | None
    generator: ModelFolder | str | None
    server: dict[str, Any] | None
    ranker: str | None
    guide: str | None
    planner: str | None
    ground: str
    templates: Templates
    device: str
    precision: str
    batch_size: int

    def __post_init__(self) -> None:
        """Refuse the wrong models before anything slow happens."""
        self._planner = load_planner(self.schema, self.planner)
        self._ranking = None if self.ranker in (None, RULES) else require_folder(str(self.ranker), "labeler")
        self._steering = None if self.guide is None else require_folder(self.guide, "labeler")
        for folder in filter(None, (self._ranking, self._steering)):
            folder.require("labeler", self.schema)
        if self._steering and not self._steering.settings.get("spans"):
            say(f"warning: {self.guide} has not learned to read unfinished sentences; see sctg-train labeler --spans")

    def __call__(self, record: Record) -> Author:
        return self._grounded if self.ground == "text" or has_facts(record) else self._free

    @cached_property
    def _ranker(self) -> "Labeler | RuleLabeler | None":
        if self.ranker == RULES:
            return RuleLabeler(self.schema)
        folder = self._ranking or default_ranker(self.schema)
        return _labeler(folder, self.device) if folder else None

    @cached_property
    def _free(self) -> Author:
        from sctg.generation.writer import Writer

        generator = self.generator or default_folder("generator", self.schema) or ZERO_SHOT_WRITER
        settings = settle(self.wishes, generator, self.schema, bool(self.ranker or default_ranker(self.schema)))
        backend = self._backend(generator, settings)
        guide = _labeler(self._steering, self.device) if self._steering else None
        return Writer(backend, settings, self._ranker if settings.candidates > 1 else None, guide, self._planner)

    @cached_property
    def _grounded(self) -> Author:
        from sctg.generation.grounded.author import GroundedAuthor
        from sctg.generation.grounded.draft import Manner

        generator = self.generator or GROUNDED_WRITER
        settings = settle_grounded(self.wishes, generator, self.schema, chat=bool(self.server))
        warn = cache(lambda message: say(f"warning: {message}"))
        manner = Manner(not self.server, self.templates, warn)
        return GroundedAuthor(self._backend(generator, settings), settings, self.ground, manner, self._find_roles)

    def _find_roles(self, title: str, texts: Sequence[str]) -> list[str]:
        return [role for role, _ in self._ranker.predict([(title, texts)])[0]] if self._ranker else []

    def _backend(self, generator: ModelFolder | str, settings: Settings) -> Backend:
        if self.server:
            from sctg.generation.server.backend import connect

            return connect(generator, settings, endpoint_of(self.server, self.model or settings.model))
        from sctg.generation.loading import load_backend

        return load_backend(generator, settings, self.device, self.batch_size, self.precision)
