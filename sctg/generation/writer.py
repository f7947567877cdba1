"""Write records from their titles, to a plan."""

from collections.abc import Iterable, Iterator, Sequence

from sctg.core.errors import RecordError
from sctg.core.generation_config import GenerationConfig
from sctg.core.keeping import with_draft, with_schema
from sctg.core.plans import Planner, draw_plan
from sctg.core.records import DEFAULT_FIELDS, Fields, Generated, Record
from sctg.core.schema import DEFAULT_SCHEMA
from sctg.core.streams import raise_errors
from sctg.generation.choosing import Guide, Ranker
from sctg.generation.document import DocumentWriter, generated_entry
from sctg.generation.plans import has_facts, plan_of
from sctg.generation.scheduler import write_in_order
from sctg.instructions.document import make_brief
from sctg.instructions.extraction import Extractor
from sctg.runtime.backend import Backend, Run


class Writer:
    """The `planner` plans for a record that has no plan and no units."""

    def __init__(
        self,
        backend: Backend,
        settings: GenerationConfig,
        ranker: Ranker | None = None,
        guide: Guide | None = None,
        planner: Planner | None = None,
    ) -> None:
        self.backend, self._settings, self._guide, self._planner = backend, settings, guide, planner
        self._ranker = ranker if settings.candidates > 1 else None
        self._extractor = Extractor(settings.schema, settings.model_unit, first_line_only=settings.trained)

    def generate(
        self, records: Iterable[Record], plan: Sequence[str] | None = None, fields: Fields = DEFAULT_FIELDS
    ) -> Iterator[Record]:
        """Yield each record with `generated`."""
        return raise_errors(self.outcomes(records, plan, fields))

    def outcomes(
        self, records: Iterable[Record], plan: Sequence[str] | None = None, fields: Fields = DEFAULT_FIELDS
    ) -> Iterator[Record | RecordError]:
        """Like `generate`, but a bad record yields its error."""
        return write_in_order(records, lambda _: self, plan, fields)

    def write(self, record: Record, plan: Sequence[str] | None, fields: Fields) -> Run:
        if has_facts(record):
            raise RecordError('it has "facts", which a Writer would not keep to; use a FactWriter')
        settings, planned = self._settings, plan_of(record, plan)
        if planned is None:
            if self._planner is None:
                raise RecordError('no "plan" and no "units", and no planner was given')
            planned = [(role, 0) for role in draw_plan(record, self._planner, settings.seed, fields=fields)]
        brief = make_brief(record, settings.schema, settings.schema.plan(role for role, _ in planned), fields)
        writer = DocumentWriter(
            brief, record.get("id"), settings, self.backend, self._extractor, self._ranker, self._guide
        )
        units = yield from writer.write()
        paragraphs = [paragraph for _, paragraph in planned]
        guided: Generated = {"guide": self._guide.name} if self._guide else {}
        draft = generated_entry(units, paragraphs, settings, self._ranker) | guided
        done = with_draft(record, draft, settings.overwrite)
        # Later commands need no --schema.
        return done if settings.schema.name == DEFAULT_SCHEMA else with_schema(done, settings.schema)
