"""Check a draft that a style wrote, in any language, for what has been changed in it since."""

import re
from collections.abc import Sequence

from sctg.core.approval import approved_in
from sctg.core.records import Record
from sctg.english.sources import Source
from sctg.english.statements import Statement

_FIGURE = re.compile(r"(?:(?<![\w)])[-−])?\d+(?:(?:[.,:'’]| (?=\d{3}\b))\d+)*")


class Approvals:
    """`text` is the draft as it now stands, on one line."""

    def __init__(self, record: Record, source: Source, text: str) -> None:
        has_notes = "approved" in record["generated"]
        notes = list(approved_in(record, source.title, {fact.key for fact in source.facts})) if has_notes else []
        self._text, self.sentences = text, [note.text for note in notes if note.text]
        self._notes = {key: note for note in notes for key in note.wordings}
        self._figures = set(_FIGURE.findall("\n".join([*self.sentences, *source.texts()]))) if self.sentences else set()

    def covers(self, unit: str) -> bool:
        """Whether the unit is approved sentences and nothing else. Rules for English may have split them elsewhere."""
        return bool(self.sentences) and f" {unit} " in f" {' '.join(self.sentences)} " and self._is_intact(unit)

    def _is_intact(self, unit: str) -> bool:
        return all(sentence in self._text for sentence in self.sentences if unit in sentence and unit != sentence)

    def changed_figures(self, unit: str) -> Sequence[str]:
        """Rules for English would misread "1.250,50", so figures are compared as they are written."""
        return [figure for figure in _FIGURE.findall(unit) if figure not in self._figures] if self.sentences else []

    def tells(self, fact: Statement) -> bool:
        if not self._notes or (note := self._notes.get(fact.key)) is None:
            return False
        wording = note.wordings[fact.key]
        stands = wording and re.search(rf"(?i)(?<!\w)(?<!\d[.,]){re.escape(wording)}(?!\w|[.,]\d)", self._text)
        return note.text in self._text or bool(stands)
