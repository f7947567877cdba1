"""The training input of a generator: pairs, labelled records, or both."""

from dataclasses import dataclass, field

from sctg.core.errors import RecordError
from sctg.core.records import DEFAULT_FIELDS, Fields, Record, Unit, string_at, wrong_type
from sctg.core.schema import Schema
from sctg.instructions.document import ALL_MODES, LAYOUTS, Brief, labelled_units
from sctg.instructions.pairs import read_inline_pair


@dataclass(frozen=True)
class Pair:
    prompt: str
    completion: str
    mode: str


@dataclass(frozen=True)
class Document:
    brief: Brief
    texts: list[str]
    # Left out of the repr, by which a checkpoint knows its data.
    confidences: list[float] = field(default_factory=list, repr=False)


@dataclass
class CorpusReader:
    """Checks each training record. `layout` is fixed by the first pair, unless it is given. `plain` needs no roles."""

    schema: Schema
    layout: str | None = None
    fields: Fields = field(default=DEFAULT_FIELDS)
    plain: bool = False

    def read(self, record: Record) -> Pair | Document:
        if record.get("prompt") is None or record.get("units") is not None:
            brief, units = labelled_units(record, self.schema, self.fields, self.plain)
            return Document(brief, [unit["text"] for unit in units], list(map(_confidence, units)))
        self.schema.check_record(record)
        prompt, completion = (
            string_at(record, key).encode("utf-8", "ignore").decode() for key in ("prompt", "completion")
        )
        if not prompt.strip() or not completion.strip():
            raise RecordError('"prompt" or "completion" is empty')
        mode, layout = record.get("mode", "past"), record.get("layout", "paper")
        if mode not in ALL_MODES or layout not in LAYOUTS:
            raise RecordError(f'"mode" must be one of {", ".join(ALL_MODES)}, and "layout" one of {", ".join(LAYOUTS)}')
        if self.layout not in (None, layout):
            raise RecordError(f"this pair is in the {layout} layout, and the model learns {self.layout}")
        if layout == "inline":
            read_inline_pair(prompt, completion, mode)
        self.layout = layout
        return Pair(prompt, completion, mode)


def _confidence(unit: Unit) -> float:
    """A role that a person gave has none, and counts as sure."""
    try:
        return float(1 if unit.get("confidence") is None else unit["confidence"])
    except (TypeError, ValueError):
        raise wrong_type("confidence", unit["confidence"], "a number") from None
