"""Find what a draft says that its record does not, and the facts that it leaves out."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from sctg.core.errors import RecordError
from sctg.core.records import DEFAULT_FIELDS, Fields, Record, generated_units_of, string_at, strings_at, units_of
from sctg.core.resuming import without
from sctg.core.text import one_line
from sctg.grounding.concordance import Concordance
from sctg.grounding.evidence import Evidence
from sctg.grounding.ingredients import allowed_foods, foods_outside
from sctg.grounding.statements import Statement, statements_of
from sctg.grounding.telling import Telling
from sctg.segmentation.units import split_sentences

# The source and the draft are indexed in memory.
MOST_CHARACTERS = 500_000


class Source(NamedTuple):
    title: str
    text: str
    ingredients: list[str]
    facts: list[Statement]

    def texts(self) -> list[str]:
        return [self.title, self.text, *self.ingredients, *(part for fact in self.facts for part in fact.sources())]


class Faults(NamedTuple):
    """`unsupported` holds {unit, text, kind}, and `omitted` indexes of facts."""

    unsupported: list[Record]
    omitted: list[int]


class Entailer(Protocol):
    name: str

    def unsupported(self, source: Source, units: Sequence[str]) -> list[int]:
        """Return the index of each unit that does not follow from the source."""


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
        return _reconciled(units, sentences)
    return units


def _reconciled(units: list[str], sentences: list[str]) -> list[str]:
    """Whichever of the two gets published must have been checked. Sentences that no unit holds come last."""
    whole = Concordance(" ".join(units))
    return units + [sentence for sentence in sentences if not units or sentence not in whole]


def _require_within_limit(texts: Sequence[str]) -> None:
    if sum(map(len, texts)) > MOST_CHARACTERS:
        raise RecordError(f"a draft and its source may each have {MOST_CHARACTERS} characters")


def _with_whole_quotations(units: Sequence[str]) -> Iterator[str]:
    """Close and reopen a quotation that runs over several units, so that each part of it is checked."""
    inside = False
    for index, unit in enumerate(units):
        text = f"“{unit}" if inside else unit
        marks = re.findall(r'“|”|(?<![\w.,!?])"(?=\S)|(?<=[^\s\d])"', text)
        opens = re.search(r'(?:“|(?<![\w.,!?])"(?=\S))[^“”"]*$', text) and len(marks) % 2
        later = re.search(r'[“”"]', " ".join(units[index + 1 : index + 12]))
        inside = bool(opens and later and later.start() and not later.string[later.start() - 1].isspace())
        if opens:
            text = re.sub(r'[“"]([^“”"]*)$', r"“\1”", text)
        yield re.sub(r'^“([^“”"]*)"', r"“\1”", text)


def find_faults(record: Record, fields: Fields = DEFAULT_FIELDS, entailer: Entailer | None = None) -> Faults:
    units, source = draft_units(record), source_of(record, fields)
    evidence, unsupported = Evidence(source.texts()), []
    doubted = set(entailer.unsupported(source, units) if entailer else [])
    # Without a list, "ingredients" is no promise.
    foods = allowed_foods(source.texts()) if source.ingredients else None
    for index, (unit, closed) in enumerate(zip(units, _with_whole_quotations(units), strict=True)):
        found = [(claim.text, claim.kind) for claim in evidence.unsupported(closed)]
        found += [(mention.text, "ingredient") for mention in foods_outside(foods, unit)] if foods is not None else []
        found += [(unit, "claim")] if index in doubted and not found else []
        unsupported += [{"unit": index, "text": text, "kind": kind} for text, kind in dict.fromkeys(found)]
    generated = record["generated"]
    telling = Telling(one_line(generated.get("text") or " ".join(units)))
    facts = [] if generated.get("ground") == "text" else source.facts
    return Faults(unsupported, [fact.index for fact in facts if not telling.tells(fact)])


def stored_faults(record: Record) -> Faults | None:
    """Return what an earlier check wrote in the record."""
    unsupported, omitted = (record["generated"].get(key) for key in Faults._fields)
    if unsupported is None or omitted is None:
        return None
    shape = {"unit": int, "text": str, "kind": str}
    if not (
        isinstance(unsupported, list)
        and isinstance(omitted, list)
        and all(isinstance(index, int) for index in omitted)
        and all(isinstance(one, dict) and isinstance(one.get(key), shape[key]) for one in unsupported for key in shape)
    ):
        raise RecordError('"generated.unsupported" or "generated.omitted" is not as sctg-check writes it')
    return Faults(unsupported, omitted)


def check(record: Record, fields: Fields = DEFAULT_FIELDS, entailer: Entailer | None = None) -> Record:
    """Return the record with `generated.unsupported` and `generated.omitted`."""
    found = find_faults(record, fields, entailer)._asdict() | ({"entailer": entailer.name} if entailer else {})
    return {**record, "generated": without(record["generated"], "entailer") | found}
