"""A published entry, and its text as tokens in which slots stand for values."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sctg.core.errors import RecordError
from sctg.core.facts import listed_facts
from sctg.core.records import Fields, Record, strings_at
from sctg.core.text import one_line
from sctg.english.statements import statements_of
from sctg.writing.styles.patterns import TITLE, escaped, type_key
from sctg.writing.styles.values import Value, values_by_subject

# A token keeps the space before it. A slot is a token too, such as " {maker}".
Tokens = tuple[str, ...]
_TOKEN = re.compile(r" ?(?:\w+(?:['’-]\w+)*|[^\w\s])")
_SLOT = re.compile(r" ?\{~?([^{}|]+)[^{}]*\}")
_MOST_CHARACTERS = 10_000


@dataclass
class Line:
    """A sentence. `when` has the values that it tells in its own words. `is_doubtful` marks a loose alignment."""

    tokens: Tokens
    paragraph: int
    when: dict[str, str] = field(default_factory=dict)
    is_doubtful: bool = False


@dataclass
class Entry:
    """One text. Texts of one thing share their `source`, and count once as evidence that a wording recurs."""

    source: object
    values: dict[str, Value]
    names: dict[str, str]
    paragraphs: list[str]
    lines: list[Line] = field(default_factory=list)

    @property
    def untold(self) -> set[str]:
        return (
            self.values.keys()
            - {TITLE}
            - {kind for line in self.lines for kind in (*line.when, *types_in(line.tokens))}
        )


def read_entries(record: Record, fields: Fields) -> list[Entry]:
    """Return an entry for each of the record's texts. A record with no text gives one with no paragraphs."""
    title, facts = one_line(fields.title(record)), [fact for fact in statements_of(record) if fact.value]
    if not facts:
        raise RecordError('no "facts"')
    values, *others = values_by_subject(record, facts, title)
    if others:
        raise RecordError("its facts have several subjects, and a style is learned from entries about one thing")
    texts = [text for text in strings_at(record, "references") if text.strip()]
    texts = texts or [fields.text(record) if record.get(fields.text_key) is not None else ""]
    if max(map(len, texts)) > _MOST_CHARACTERS:
        raise RecordError(f"an entry may have {_MOST_CHARACTERS} characters")
    names = {type_key(fact["type"]): fact["type"] for fact in listed_facts(record)}
    source = values[TITLE].items if TITLE in values else tuple(value.items for value in values.values())
    return [
        Entry(source, values, names, list(filter(None, map(one_line, re.split(r"\n\s*\n", text))))) for text in texts
    ]


def tokens_of(text: str) -> Iterator[str]:
    # Python takes a combining vowel sign, as in Hindi, for no part of a word.
    masked = "".join("a" if unicodedata.category(one)[0] == "M" else one for one in text)
    return (escaped(text[found.start() : found.end()]) for found in _TOKEN.finditer(masked))


def slot_token(before: str, name: str) -> str:
    """`before` is the token whose place the slot takes."""
    return f"{' ' * before.startswith(' ')}{{{name}}}"


def slot_type(token: str) -> str | None:
    return found[1] if "{" in token and (found := _SLOT.fullmatch(token)) else None


def tells_type(token: str) -> str | None:
    return None if "~" in token or "|" in token else slot_type(token)


def types_in(tokens: Sequence[str]) -> list[str]:
    return [kind for token in tokens if (kind := tells_type(token))]


def word_of(token: str) -> str:
    return token.strip().casefold()
