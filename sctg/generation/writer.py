"""Write many records through one back end, in the order in which they came."""

from collections.abc import Generator, Iterable, Iterator, Sequence

from sctg.core.errors import RecordError
from sctg.core.records import DEFAULT_FIELDS, Fields, Record
from sctg.core.streams import at_hand, raise_errors
from sctg.generation.backend import Backend, Request
from sctg.generation.choosing import Guide, Ranker
from sctg.generation.document import DocumentWriter, generated_entry
from sctg.generation.extraction import Extractor
from sctg.generation.plans import plan_of
from sctg.generation.settings import Settings
from sctg.instructions.document import make_brief

_Run = Generator[Request, list[str], Record]

# Finished records wait behind a long one. This many batches of them bound the memory.
_BATCHES_AHEAD = 4


class Writer:
    def __init__(
        self, backend: Backend, settings: Settings, ranker: Ranker | None = None, guide: Guide | None = None
    ) -> None:
        self._backend, self._settings, self._guide = backend, settings, guide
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
        source = iter(records)
        running: dict[int, _Run] = {}
        finished: dict[int, Record | RecordError] = {}
        taken = given = 0

        def advance(number: int, continuations: list[str] | RecordError | None) -> None:
            run = running[number]
            try:
                if isinstance(continuations, RecordError):
                    raise continuations
                self._backend.submit(number, next(run) if continuations is None else run.send(continuations))
            except (StopIteration, RecordError) as end:
                finished[number] = end.value if isinstance(end, StopIteration) else end
                del running[number]
                self._backend.release(number)

        def has_room() -> bool:
            capacity = self._backend.capacity
            return len(running) < capacity and taken - given < _BATCHES_AHEAD * capacity

        try:
            while True:
                if given in finished:
                    yield finished.pop(given)
                    given += 1
                elif has_room() and (not running or at_hand(source)) and (record := next(source, None)) is not None:
                    running[taken] = self._write_record(record, plan, fields)
                    advance(taken, None)
                    taken += 1
                elif running:
                    for number, continuations in self._backend.collect().items():
                        advance(number, continuations)
                else:
                    return
        finally:
            for number in running:
                self._backend.release(number)

    def _write_record(self, record: Record, plan: Sequence[str] | None, fields: Fields) -> _Run:
        settings, planned = self._settings, plan_of(record, plan)
        brief = make_brief(record, settings.schema, settings.schema.plan(role for role, _ in planned), fields)
        writer = DocumentWriter(
            brief, record.get("id"), settings, self._backend, self._extractor, self._ranker, self._guide
        )
        units = yield from writer.write()
        paragraphs = [paragraph for _, paragraph in planned]
        guided = {"guide": self._guide.name} if self._guide else {}
        return {**record, "generated": generated_entry(units, paragraphs, settings, self._ranker) | guided}
