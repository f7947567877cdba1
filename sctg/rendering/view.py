"""What there is to show of a record, whatever the format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from string import ascii_letters

from sctg.core.fact_sheet import fact_line
from sctg.core.facts import listed_facts, read_fact
from sctg.core.faults import stored_faults
from sctg.core.findings import REORDERED, SURE, confidence_of, stored_findings
from sctg.core.records import (
    DEFAULT_FIELDS,
    Fields,
    JsonObject,
    Record,
    Unit,
    checked_list,
    generated_units_of,
    string_at,
    strings_at,
    units_of,
)
from sctg.core.schema import NO_ROLE, Schema
from sctg.core.sequences import grouped
from sctg.core.text import one_line
from sctg.english.sources import draft_units
from sctg.english.statements import statements_of

MACHINE_WRITTEN = "[Machine-written. Its names, numbers and quotations are invented, and it may be false.]"
FROM_THE_RECORD = "[Machine-written from its source. Read it against that before you publish it.]"
FROM_ELSEWHERE = "[A draft that may be machine-written. Read it against its source before you publish it.]"
PROPOSED = "[A proposed order. Every word is the writer's own.]"
NO_FINDINGS = "The review found nothing unusual that the labels are sure of."
_NO_EVIDENCE = "[nothing on this]"
GAP = "[Gap: nothing has this role.]"
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Remove terminal control characters, and the marks that reverse the direction of text."""
    return _DIRECTION_OVERRIDES.sub("", one_line(text))


class Legend:
    """The label and the number of each role. One that the schema lacks is shown by its id."""

    def __init__(self, schema: Schema | None) -> None:
        self._labels = {role.id: role.label for role in schema.roles} if schema else {}
        self.roles = list(self._labels)

    def label(self, role: str) -> str:
        return printable(self._labels.get(role, role))

    def letters(self, roles: Iterable[str]) -> dict[str, str]:
        """Give each of these roles a letter of its own, from its label if one is free. Earlier roles choose first."""
        wanted, letters = dict.fromkeys(roles), dict[str, str]()
        for role in dict.fromkeys([*self.roles, *wanted]):
            label = self.label(role).upper()
            choices = [*(word[0] for word in label.split()), *label, *ascii_letters]
            letters[role] = next((one for one in choices if one.isalnum() and one not in letters.values()), "?")
        return {role: letter for role, letter in letters.items() if role in wanted}

    def number(self, role: str) -> int | None:
        if role in ("", NO_ROLE):
            return None
        if role not in self.roles:
            self.roles.append(role)
        return self.roles.index(role)


@dataclass(frozen=True)
class UnitView:
    """A unit. `role` is the planned one if there is one, and `found` what the labeller read. Either may be empty.

    `facts` are those that it tells, and `unsupported` the faults that a check found in it. In a review, it has its
    `number` in the writer's text, is `flagged` if a finding is about it, and has the `notes` that start there.
    """

    text: str
    role: str
    found: str
    facts: tuple[str, ...] = ()
    unsupported: tuple[JsonObject, ...] = ()
    fallback: bool = False
    number: int = 0
    doubtful: bool = False
    moved: bool = False
    flagged: bool = False
    notes: tuple[str, ...] = ()

    @property
    def is_gap(self) -> bool:
        return self.text == GAP and not self.number

    @property
    def marks(self) -> list[str]:
        return [name for name in ("fallback", "doubtful", "moved") if getattr(self, name)]

    @property
    def faults(self) -> list[str]:
        return [printable(self._describe(fault)) for fault in self.unsupported]

    def _describe(self, fault: JsonObject) -> str:
        is_graded = fault["kind"] == "claim" and "confidence" in fault
        confidence = f" (confidence {fault['confidence']:.2f})" if is_graded else ""
        part = "" if printable(fault["text"]) == self.text else f": {fault['text']}"
        return f"unsupported {fault['kind']}{confidence}{part}"

    @property
    def evidence(self) -> list[str]:
        """What the source says on the matter of its faults, if a model was asked."""
        found = [fault["evidence"] for fault in self.unsupported if "evidence" in fault]
        texts = dict.fromkeys(printable(part["text"]) for parts in found for part in parts)
        return list(texts) or [_NO_EVIDENCE] * bool(found)

    def pieces(self) -> list[tuple[str, bool]]:
        """Return the text in parts, each with whether it is unsupported."""
        wrong = sorted(filter(None, (printable(fault["text"]) for fault in self.unsupported)), key=len, reverse=True)
        pattern = rf"(?<!\w)(?<!\d[.,])({'|'.join(map(re.escape, wrong))})(?!\w|[.,]\d)"
        parts = re.split(pattern, self.text) if wrong else [self.text]
        return [(part, bool(number % 2)) for number, part in enumerate(parts) if part]

    @property
    def missed(self) -> bool:
        return self.found not in ("", self.role)


@dataclass(frozen=True)
class Passage:
    """`units` is empty if there is nothing to say of any. `facts` holds each fact with any reason for its place.

    `notice` warns that a machine wrote it, `omitted` are the facts that a check missed in it, and `gaps` say what
    the writer could not tell. A reviewed text has `findings`, and the roles of its `norm`.
    """

    paragraphs: list[str]
    units: list[UnitView]
    facts: list[tuple[str, str]]
    notice: str = ""
    gaps: tuple[str, ...] = ()
    omitted: tuple[str, ...] = ()
    findings: tuple[str, ...] | None = None
    norm: tuple[str, ...] = ()
    proposed: bool = False

    @property
    def roles(self) -> list[str]:
        return [unit.role for unit in self.units if unit.role not in ("", NO_ROLE) and not unit.is_gap]

    def review_lines(self, beside_units: bool) -> list[str]:
        """What comes before the text of a review. A finding is listed there if it is not shown beside its unit."""
        if self.findings is None:
            return []
        shown = {note for unit in self.units for note in unit.notes if beside_units}
        return [finding for finding in self.findings if finding not in shown] if self.findings else [NO_FINDINGS]

    def warnings(self, beside_units: bool) -> list[str]:
        """What comes after the text. Faults are listed there if they are not shown beside their units."""
        faults = [fault for unit in self.units for fault in unit.faults if not beside_units]
        return [*faults, *(f"omitted: {line}" for line in self.omitted), *self.gaps]


def _unit_view(text: str, unit: Unit) -> UnitView:
    return UnitView(printable(text), unit.get("planned") or unit.get("role") or "", unit.get("role") or "")


def _passage(units: list[Unit], prose: object) -> Passage:
    groups = groupby(units, lambda unit: unit.get("paragraph"))
    joined = [" ".join(unit["text"] for unit in group) for _, group in groups]
    paragraphs = map(printable, re.split(r"\n\s*\n", prose) if isinstance(prose, str) else joined)
    shown = [_unit_view(unit["text"], unit) for unit in units]
    return Passage(list(filter(None, paragraphs)), shown if any(one.role for one in shown) else [], [])


def _notice(record: Record) -> str:
    """Every draft of sctg's has a `mode`. Nothing is known of how another's was made from its source."""
    generated = record["generated"]
    if generated.get("mode") == REORDERED:
        return PROPOSED
    if generated.get("ground"):
        return FROM_THE_RECORD
    has_grounds = record.get("facts") or stored_faults(record) is not None
    return FROM_ELSEWHERE if has_grounds and "mode" not in generated else MACHINE_WRITTEN


def _reviewed(passage: Passage, record: Record) -> Passage:
    findings, norm = stored_findings(record), record.get("norm")
    if findings is None:
        return passage
    flagged = {number for one in findings for number in one["units"]}
    notes = grouped((min(one["units"]), printable(one["message"])) for one in findings if one["units"])
    units = [
        replace(view, number=at + 1, doubtful=confidence_of(unit) < SURE, flagged=at in flagged, notes=(*notes[at],))
        for at, (view, unit) in enumerate(zip(passage.units, units_of(record), strict=False))
    ]
    usual = [role for role in strings_at(norm, "roles") if role not in ("", NO_ROLE)] if isinstance(norm, dict) else []
    return replace(passage, units=units, findings=(*(printable(one["message"]) for one in findings),), norm=(*usual,))


def _reordered(passage: Passage, record: Record, units: list[Unit]) -> Passage:
    """A gap is shown as a unit of its own."""
    own = source_passage(record) if record.get("units") is not None else passage
    shown = []
    for view, unit in zip(passage.units, units, strict=False):
        number = source + 1 if isinstance(source := unit.get("source"), int) else 0
        doubtful = any(one.doubtful for one in own.units[number - 1 : number])
        shown.append(replace(view, number=number, moved=bool(unit.get("moved")), doubtful=doubtful))
    gaps = checked_list(record["generated"].get("gaps") or [], "generated.gaps", "a list", dict, "an object")
    for gap in reversed(gaps):
        role, place = string_at(gap, "role", "generated.gaps[]."), gap.get("before")
        shown.insert(place if isinstance(place, int) else len(shown), UnitView(GAP, role, ""))
    return replace(passage, units=shown, findings=own.findings, norm=own.norm, proposed=True)


def generated_passage(record: Record, notice: bool = True) -> Passage | None:
    generated = record.get("generated")
    if generated is None:
        return None
    only_text = (
        isinstance(generated, dict) and generated.get("units") is None and isinstance(generated.get("text"), str)
    )
    units = [] if only_text else generated_units_of(record)
    passage = replace(_passage(units, generated.get("text")), notice=_notice(record) if notice else "")
    if generated.get("mode") == REORDERED and not any(stored_faults(record) or ()):
        return _reordered(passage, record, units)
    if not generated.get("ground") and stored_faults(record) is None:
        return passage
    return _with_grounding(passage, record, units)


def _with_grounding(passage: Passage, record: Record, units: list[Unit]) -> Passage:
    generated = record["generated"]
    unsupported, omitted = stored_faults(record) or ([], generated.get("omitted"))
    if generated.get("ground") == "text":
        lines = [unit["text"] for unit in units_of(record)]
    else:
        lines = [
            f"{f'{one.subject}, ' * bool(one.subject)}{one.type}: {one.value}{f' ({one.text})' * bool(one.text)}"
            for one in statements_of(record)
        ]

    def named(indexes: object) -> tuple[str, ...]:
        listed = indexes if isinstance(indexes, list) else []
        return tuple(printable(lines[index]) for index in listed if isinstance(index, int) and 0 <= index < len(lines))

    faults = grouped((one["unit"], one) for one in unsupported)
    shown = []
    for index, text in enumerate(draft_units(record)):
        unit: Unit = units[index] if index < len(units) else {"text": text}
        view = replace(_unit_view(text, unit), facts=named(unit.get("facts")), unsupported=tuple(faults[index]))
        shown.append(replace(view, fallback=bool(unit.get("fallback"))))
    gaps = [f"no value: {line.removesuffix(':')}" for line in named(generated.get("blank"))]
    gaps += [f"no fact for the role {printable(role)}" for role in strings_at(generated, "skipped")]
    return replace(passage, units=shown, gaps=tuple(gaps), omitted=named(omitted))


def has_source(record: Record, fields: Fields = DEFAULT_FIELDS) -> bool:
    return any(record.get(key) is not None for key in ("units", "facts", fields.text_key))


def source_passage(record: Record, fields: Fields = DEFAULT_FIELDS) -> Passage:
    if record.get("units") is not None:
        return _reviewed(_passage(units_of(record), None), record)
    if record.get("facts") is not None and ("order_reasons" in record or record.get(fields.text_key) is None):
        reasons = iter(strings_at(record, "order_reasons"))
        lines = (fact_line(read_fact(fact)) for fact in listed_facts(record))
        return Passage([], [], [(printable(line), printable(next(reasons, ""))) for line in lines])
    return _passage([], fields.text(record))


def main_passage(record: Record, source: bool = False, fields: Fields = DEFAULT_FIELDS, notice: bool = True) -> Passage:
    """The generated text if there is one and `source` is not asked for, else the record's own."""
    return (None if source else generated_passage(record, notice)) or source_passage(record, fields)
