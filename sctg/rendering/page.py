"""Records as one HTML page that loads nothing. It is written in parts, so that articles can stream."""

from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sctg.core.records import DEFAULT_FIELDS, Fields, JsonObject, Record
from sctg.rendering.heat_maps import BINS, HeatMaps
from sctg.rendering.tables import score_notes, score_tables
from sctg.rendering.view import Legend, generated_passage, has_source, printable, source_passage


class Page:
    def __init__(self, legend: Legend, roles: bool = True, notice: bool = True) -> None:
        self._notice = notice
        templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        templates.loader = PackageLoader("sctg.rendering", ".")
        templates.filters["printable"] = printable
        shared = {"legend": legend, "with_roles": roles, "bins": BINS}
        self._parts: Any = templates.get_template("page.html").make_module(shared)

    def opening(self) -> str:
        return str(self._parts.opening())

    def article(self, record: Record, system: str = "", source: bool = False, fields: Fields = DEFAULT_FIELDS) -> str:
        """Show the source beside the generated text, or with `source` alone."""
        generated = None if source else generated_passage(record, self._notice)
        own = source_passage(record, fields) if generated is None or has_source(record, fields) else None
        return str(self._parts.article(fields.title(record), own, generated, system))

    def closing(self, heat_maps: HeatMaps, scores: Sequence[JsonObject]) -> str:
        return str(self._parts.closing(heat_maps.maps, score_tables(scores) if scores else [], score_notes(scores)))
