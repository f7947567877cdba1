"""Read the roles that people have given, and put them into the records."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from sctg.annotation.tasks import task_of, text_code, unit_spans
from sctg.core.errors import RecordError
from sctg.core.findings import without_review
from sctg.core.keeping import with_schema, without_scores
from sctg.core.records import Fields, Record, Unit, units_of
from sctg.core.resuming import without
from sctg.core.schema import NO_ROLE, Schema
from sctg.core.text import one_line

CORRECTED = "corrected"
_ITEM = re.compile(r"(t[0-9a-f]{12})-([1-9]\d{0,8})")
_NOT_AN_EXPORT = "not a task as doccano or Label Studio exports it, with the text that sctg-annotate gave it"


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", one_line(name).casefold()).strip(" '")


def _spans(task: Mapping[str, Any]) -> Iterator[tuple[int, int, str]]:
    """The forms are doccano's, and Label Studio's JSON and JSON-MIN. Predictions are nobody's corrections."""
    yield from task.get("label", [])
    yield from ((one["start_offset"], one["end_offset"], one["label"]) for one in task.get("entities", []))
    submitted = (one for one in task.get("annotations", []) if not one.get("was_cancelled"))
    values = [result["value"] for one in submitted for result in one["result"] if result["type"] == "labels"]
    yield from ((one["start"], one["end"], name) for one in values + task.get("role", []) for name in one["labels"])


class Corrections:
    def __init__(self, schema: Schema, fields: Fields) -> None:
        self._schema, self._fields = schema, fields
        by_label = {_key(role.label): role.id for role in schema.roles}
        self._ids = by_label | {_key(role): role for role in (*schema.role_ids, NO_ROLE)}
        self._roles: dict[str, dict[int, str]] = defaultdict(dict)
        self._used: set[str] = set()

    def count(self, unused: bool = False) -> int:
        return sum(len(roles) for code, roles in self._roles.items() if not (unused and code in self._used))

    def _role(self, name: str, text: str) -> str:
        exact = (role.id for role in self._schema.roles if name in (role.id, role.label))
        if (role := next(exact, None) or self._ids.get(_key(name))) is None:
            known = ", ".join([*self._schema.role_ids, NO_ROLE])
            raise RecordError(f"{text} has the role {name[:40]!r}, which is unknown; the schema has {known}")
        return role

    def _add(self, code: str, number: int, role: str, text: str) -> None:
        if (earlier := self._roles[code].setdefault(number, role)) != role:
            raise RecordError(f"{text} is given two roles, {earlier} and {role}; leave only one")

    def add_row(self, row: Mapping[str, Any]) -> None:
        """An empty cell changes nothing."""
        if not _key(row["role"]):
            return
        if not (item := _ITEM.fullmatch(row["item"].lower())):
            raise RecordError(f"this row's item {row['item'][:40]!r} is not as sctg-annotate wrote it")
        self._add(item[1], int(item[2]) - 1, self._role(row["role"], "this row"), "this row's sentence")

    def add_task(self, task: Mapping[str, Any]) -> None:
        """A span labels each unit that it covers more than half of, since people do not drag exactly."""
        try:
            text = task.get("data", task)["text"]
            spans = [(int(start), int(end), str(name)) for start, end, name in _spans(task)]
            code, units = text_code(text), unit_spans(text)
        except (KeyError, TypeError, ValueError, AttributeError):
            raise RecordError(_NOT_AN_EXPORT) from None
        for start, end, name in spans:
            role = self._role(name, repr(text[start:end][:40]))
            covered = [
                n for n, (first, last) in enumerate(units) if 2 * (min(end, last) - max(start, first)) > last - first
            ]
            if units and not covered and end > units[0][0]:
                raise RecordError(
                    f"the span {text[start:end][:40]!r} is only a small part of its line; label all of it"
                )
            for number in covered:
                self._add(code, number, role, repr(text[slice(*units[number])][:40]))

    def apply(self, record: Record) -> Record:
        """A role that a person has changed has no `confidence`, and so counts as sure."""
        self._used.add(code := task_of(record, self._schema, self._fields).code)
        roles, units = self._roles.get(code, {}), units_of(record)
        corrected: list[Unit] = [
            unit
            if roles.get(number) in (None, unit.get("role"))
            else without(unit, "confidence") | {"role": roles[number]}
            for number, unit in enumerate(units)
        ]
        if corrected == units:
            return record
        labelers = dict.fromkeys(filter(None, [*str(record.get("labeler") or "").split("+"), CORRECTED]))
        done = without_review(without_scores(record, "divergence", "labels"))
        return with_schema({**done, "units": corrected, "labeler": "+".join(labelers)}, self._schema)
