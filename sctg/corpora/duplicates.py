"""What makes two records the same document."""

import re
import zlib

from sctg.core.errors import RecordError
from sctg.core.facts import listed_facts, read_fact
from sctg.core.records import DEFAULT_FIELDS, Fields, Record, units_of
from sctg.core.text import one_line

_PHRASE_WORDS = 8


def plain_words(text: str) -> list[str]:
    """Case, spacing and punctuation do not tell documents apart."""
    return re.findall(r"\w+", one_line(text).casefold())


def content_of(record: Record, fields: Fields = DEFAULT_FIELDS) -> str:
    """Return the text, else the units, else the facts in any order, else the title."""
    if record.get(fields.text_key) not in (None, ""):
        return fields.text(record)
    if record.get("units"):
        return " ".join(unit["text"] for unit in units_of(record))
    if record.get("facts"):
        return " ".join(sorted(" ".join(read_fact(fact)).casefold() for fact in listed_facts(record)))
    if title := fields.title(record):
        return title
    raise RecordError(f'no "{fields.text_key}", "units", "facts" or title by which to know a duplicate')


def min_hash_phrase(text: str) -> str:
    """Return the shingle with the least hash. Two texts share it with a probability equal to their Jaccard index."""
    words = plain_words(text)
    starts = range(max(1, len(words) - _PHRASE_WORDS + 1))
    return min((" ".join(words[at : at + _PHRASE_WORDS]) for at in starts), key=lambda run: zlib.crc32(run.encode()))
