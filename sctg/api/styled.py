"""`generate --style`, and what becomes of a fact that the style cannot tell."""

from collections.abc import Callable, Sequence
from typing import cast

from sctg.api.generation_options import GenerationOptions
from sctg.core.errors import RecordError
from sctg.core.facts import listed_facts
from sctg.core.records import Fields, Record
from sctg.core.resuming import without
from sctg.generation.scheduler import Author
from sctg.runtime.backend import Backend, Run
from sctg.writing.styles.style import load_style
from sctg.writing.styles.writer import StyleWriter


class HouseStyle:
    def __init__(self, path: str, uncovered: str, fields: Fields, options: GenerationOptions) -> None:
        self._style = StyleWriter(load_style(path), fields, options.seed, options.overwrite)
        self._uncovered = uncovered

    def at_once(self, record: Record) -> Record | None:
        """Return the finished record, or None if a model has to write some of it."""
        if record.get("facts") is None:
            raise RecordError('no "facts" for the style to tell; see sctg-import --facts')
        draft = self._style.draft(record)
        if draft.uncovered and self._uncovered == "error":
            raise self._style.refusal(record, draft)
        return None if draft.uncovered and self._uncovered == "write" else self._style.finish(record, draft)

    def author(self, fact_writer_for: Callable[[Record], Author], record: Record) -> Author:
        return _StyleThenModel(self._style, fact_writer_for(record))


class _StyleThenModel:
    def __init__(self, style: StyleWriter, fact_writer: Author) -> None:
        self._style, self._fact_writer = style, fact_writer
        self.backend: Backend = fact_writer.backend

    def write(self, record: Record, plan: Sequence[str] | None, fields: Fields) -> Run:
        draft = self._style.draft(record)
        places = [fact.index for fact in draft.uncovered]
        rest = without(record, "generated", "plan") | {"facts": [listed_facts(record)[place] for place in places]}
        more = (yield from self._fact_writer.write(cast(Record, rest), None, fields))["generated"]
        for unit in more["units"]:
            unit["facts"] = [places[index] for index in unit["facts"]]
        return self._style.finish(record, draft, more)
