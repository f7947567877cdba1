"""A record's source and its draft, as statements and sentences."""

from collections.abc import Sequence
from typing import NamedTuple

from sctg.core.concordance import Concordance
from sctg.core.errors import RecordError
from sctg.core.records import (
    DEFAULT_FIELDS,
    Fields,
    Generated,
    Record,
    generated_units_of,
    string_at,
    strings_at,
    units_of,
)
from sctg.core.schema import NO_ROLE
from sctg.core.text import one_line
from sctg.english.splitting import split_sentences
from sctg.english.statements import Statement, statements_of

# The source and the draft are indexed in memory.
MOST_CHARACTERS = 500_000


class Source(NamedTuple):
    title: str
    text: str
    ingredients: list[str]
    facts: list[Statement]

    def texts(self) -> list[str]:
        return [self.title, self.text, *self.ingredients, *(part for fact in self.facts for part in fact.sources())]


def source_of(record: Record, fields: Fields = DEFAULT_FIELDS) -> Source:
    text = ""
    if record.get(fields.text_key) is not None:
        text = fields.text(record)
    elif record.get("units") is not None:
        text = "\n\n".join(unit["text"] for unit in units_of(record))
    source = Source(one_line(fields.title(record)), text, strings_at(record, "ingredients"), statements_of(record))
    _require_within_limit(source.texts())
    return source


def draft_units(record: Record) -> list[str]:
    """Return the texts of `generated.units`, or the sentences of `generated.text` if that is all, or was edited."""
    generated = record.get("generated")
    if isinstance(generated, str):
        raise RecordError('"generated" is a string; put the draft in "generated": {"text": …}')
    has_text = isinstance(generated, dict) and generated.get("text") is not None
    text = string_at(record["generated"], "text", "generated.") if has_text else ""
    has_units = not has_text or record["generated"].get("units") is not None
    units = [one_line(unit["text"]) for unit in generated_units_of(record)] if has_units else []
    _require_within_limit([text or " ".join(units)])
    if has_text and "".join(one_line(text).split()) != "".join("".join(units).split()):
        sentences = [one_line(sentence) for sentence in split_sentences(text)]
        # Either of the two may be published, so sentences that no unit holds are checked too.
        whole = Concordance(" ".join(units))
        return units + [sentence for sentence in sentences if not units or sentence not in whole]
    return units


def cut_units(record: Record, draft: Generated) -> list[int]:
    """Return the record's own units that a retelling does not tell. Bylines and the like are no loss."""
    listed = (unit.get("facts") for unit in draft.get("units") or [])
    told = {number for numbers in listed if isinstance(numbers, list) for number in numbers if isinstance(number, int)}
    kept = Concordance(one_line(draft.get("text") or ""))
    return [
        number
        for number, unit in enumerate(units_of(record))
        if unit.get("role") != NO_ROLE and number not in told and one_line(unit["text"]) not in kept
    ]


def _require_within_limit(texts: Sequence[str]) -> None:
    if sum(map(len, texts)) > MOST_CHARACTERS:
        raise RecordError(f"a draft and its source may each have {MOST_CHARACTERS} characters")
