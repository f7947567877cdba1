"""Records as the rows of a spreadsheet."""

from collections.abc import Sequence

from sctg.core.facts import as_text
from sctg.core.faults import stored_faults
from sctg.core.findings import stored_findings
from sctg.core.records import Fields, Record
from sctg.core.sheets import sheet_header, sheet_row
from sctg.rendering.view import Passage, generated_passage, printable, source_passage


class Sheet:
    """Rows stream, so the user's own columns are those of `firsts`, the first record of each system."""

    def __init__(self, firsts: Sequence[Record], fields: Fields, source: bool, notice: bool) -> None:
        self._fields, self._source = fields, source
        known = {*Record.__annotations__, fields.title_key, fields.text_key}
        is_reviewed = any(stored_findings(first) is not None for first in firsts)
        known -= set() if is_reviewed else {"norm"}
        self._own = list(dict.fromkeys(key for first in firsts for key in first if key not in known))
        self._found = ["text"] if source else ["draft", "check", "unsupported", "omitted", "notes"]
        was_judged = any(isinstance(one := first.get("generated"), dict) and one.get("entailer") for first in firsts)
        self._found += ["evidence"] * (was_judged and not source)
        self._found += ["findings"] * is_reviewed
        self._found += ["notice"] * (notice and not source) + ["system"] * (len(firsts) > 1)

    def header(self) -> str:
        own = (f"{key} (record)" if key in self._found else key for key in map(str, self._own))
        return sheet_header(["id", "title", *own, *self._found])

    def row(self, record: Record, system: str) -> str:
        fields, faults = self._fields, None
        passage = source_passage(record, fields) if self._source else generated_passage(record)
        if passage and not self._source:
            faults = stored_faults(record)
        passage = passage or Passage([], [], [])
        text = "\n\n".join([*passage.paragraphs, *(fact for fact, _ in passage.facts)])
        unsupported = [f"{one['kind']}: {one['text']}" for one in faults.unsupported] if faults else []
        found = {
            "check": "not checked" if faults is None else "failed" if any(faults) else "passed",
            "unsupported": printable("; ".join(unsupported)),
            "omitted": "; ".join(passage.omitted),
            "evidence": "\n".join(dict.fromkeys(line for unit in passage.units for line in unit.evidence)),
            "notes": "; ".join(passage.gaps),
            "findings": " ".join(finding["message"] for finding in stored_findings(record) or []),
            "notice": passage.notice.strip("[]"),
            "system": printable(system),
        }
        values = record.get("id"), fields.title(record), *map(record.get, self._own)
        own = ("" if value is None else printable(as_text(value)) for value in values)
        return sheet_row([*own, *(found.get(name, text) for name in self._found)])
