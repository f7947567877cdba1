"""The drafts of an earlier run, found by what they were written from."""

import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast
from weakref import finalize

from sctg.core.facts import as_text
from sctg.core.jsonl import decode_record, encode_record
from sctg.core.keeping import with_draft
from sctg.core.records import Fields, Generated, Record, strings_at, units_of
from sctg.core.seeds import fingerprint
from sctg.core.text import one_line
from sctg.english.sources import draft_units
from sctg.english.statements import statements_of
from sctg.generation.plans import has_facts, plan_of

_TABLE = """create table drafts (source, id, uses, record);
create index by_id on drafts (source, id, uses);
create index by_source on drafts (source, uses)"""
_FIND = "select rowid, record from drafts where source = ?1 {} order by uses, rowid limit 1"


def _facts(record: Record) -> list[tuple[str, int]]:
    """Each fact as a writer reads it, with its index. They are sorted, since a moved column changes no fact."""
    return sorted((repr(replace(one, index=0)), one.index) for one in statements_of(record))


def _renumbered(holder: Any, places: dict[int, int]) -> Any:
    """Make a draft's indexes, and its units', point to where the facts now stand."""
    holder = dict(holder)
    for key in ("facts", "omitted", "blank"):
        if isinstance(holder.get(key), list):
            holder[key] = [places.get(one, one) if isinstance(one, int) else one for one in holder[key]]
    if isinstance(holder.get("units"), list):
        holder["units"] = [_renumbered(unit, places) for unit in holder["units"]]
    return holder


class EarlierDrafts:
    """They wait in a temporary database, so that memory does not grow with their number."""

    def __init__(self, plan: Sequence[str] | None, fields: Fields, ground: str, overwrite: bool) -> None:
        self._plan, self._fields, self._ground, self._overwrite = plan, fields, ground, overwrite
        self._drafts = sqlite3.connect("", check_same_thread=False)
        finalize(self, self._drafts.close)
        self._drafts.executescript(_TABLE)

    def _key(self, record: Record, ground: object) -> tuple[str, str]:
        source: object
        if ground == "text":
            source = "text", [one_line(unit["text"]) for unit in units_of(record)]
        elif has_facts(record):
            source = "facts", [fact for fact, _ in _facts(record)]
        else:
            source = plan_of(record, self._plan), strings_at(record, "ingredients")
        return fingerprint(one_line(self._fields.title(record)), source), as_text(record.get("id"))

    def add(self, record: Record) -> bool:
        """Return whether the record has a draft."""
        if record.get("generated") is None:
            return False
        draft_units(record)
        key = self._key(record, record["generated"].get("ground"))
        self._drafts.execute("insert into drafts values (?, ?, 0, ?)", (*key, encode_record(record)))
        return True

    def reuse(self, record: Record) -> Record | None:
        """Ids may be missing, repeated or renumbered, so they only choose among records that are otherwise alike.

        Those that no id tells apart take their drafts in turn.
        """
        if not self._drafts.total_changes:
            return None
        key = self._key(record, self._ground)
        found = self._drafts.execute(_FIND.format("and id = ?2"), key).fetchone()
        if not (found := found or self._drafts.execute(_FIND.format(""), key[:1]).fetchone()):
            return None
        self._drafts.execute("update drafts set uses = uses + 1 where rowid = ?", found[:1])
        earlier = decode_record(found[1])
        pairs = () if self._ground == "text" else zip(_facts(earlier), _facts(record), strict=True)
        draft: Generated = _renumbered(earlier["generated"], {old: new for (_, old), (_, new) in pairs})
        done = with_draft(record, draft, self._overwrite)
        # The schema says what the draft's roles mean, and ratings are people's work on it.
        more = {key: value for key, value in earlier.items() if key in ("schema", "ratings") and key not in done}
        return cast(Record, {**done, **more})
