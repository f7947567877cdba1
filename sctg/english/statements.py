"""A record's facts as words."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sctg.core.facts import as_text, listed_facts
from sctg.core.records import Record, string_at
from sctg.core.seeds import fingerprint
from sctg.core.text import one_line
from sctg.english.cells import answer_in, is_blank

# An address or a part number is not an entity's name, and keeps its underscores.
_KEEPS_UNDERSCORES = re.compile(r"\S*(?:://|@|www\.)\S*|[A-Z\d_.-]*\d[A-Z\d_.-]*|\S+\.[a-z]{3,4}")
_WORD_BREAK = re.compile(
    r"(?<=[a-z])(?=[A-Z][a-z]|[A-Z]{2})|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=\d[a-z]{2}|[a-z]{3})(?=[A-Z])"
)


@dataclass(frozen=True)
class Statement:
    """`index` is the fact's place in its record. Any other part may be empty. `answer` is the yes or no that
    the value means, if it means one. `items` are the parts of a value that is a list or an object.
    """

    index: int
    type: str
    value: str
    subject: str = ""
    text: str = ""
    role: str = ""
    answer: bool | None = None
    items: tuple[str, ...] = ()

    @property
    def is_yes_or_no(self) -> bool:
        return self.answer is not None

    @property
    def key(self) -> str:
        """A short name for the fact, which stays the same when it moves."""
        return fingerprint(self.subject, self.type, self.value)[:8]

    def sources(self) -> list[str]:
        return [part for part in (self.subject, self.type, self.value, self.text) if part]


@lru_cache(maxsize=4096)
def type_words(name: str) -> str:
    """Turn "birthPlace" or "Birth_place" into "birth place". An abbreviation keeps its capitals."""
    words = _WORD_BREAK.sub(" ", one_line(name)).replace("_", " ").split()
    shouts = len(name) > 4 and name.isupper()
    return " ".join(word.lower() if shouts or word[1:] == word[1:].lower() else word for word in words)


def value_words(value: object, kind: str = "") -> str:
    """It is empty if the value, of the type `kind`, says that there is none."""
    if value is None or isinstance(value, bool):
        return {None: "", True: "yes", False: "no"}[value]
    if isinstance(value, dict):
        value = [f"{type_words(key)} {words}" for key, inner in value.items() if (words := value_words(inner, key))]
    if isinstance(value, list):
        items = [words for item in value if (words := value_words(item, kind))]
        return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
    text = re.sub(r'^"([^"]*)"$|^“([^“”]*)”$', lambda found: found[1] or found[2] or "", as_text(value))
    text = one_line(text if _KEEPS_UNDERSCORES.fullmatch(text) else text.replace("_", " "))
    return "" if is_blank(text, kind) else text


def _items(value: object, kind: str) -> list[str]:
    if isinstance(value, dict):
        return [item for key, inner in value.items() for item in _items(inner, key)]
    if isinstance(value, list):
        return [item for inner in value for item in _items(inner, kind)]
    return [words] if (words := value_words(value, kind)) else []


def statements_of(record: Record) -> list[Statement]:
    statements, facts = [], listed_facts(record) if record.get("facts") is not None else []
    has_yes = any(fact["value"] == "YES" for fact in facts)
    for index, fact in enumerate(facts):
        path = f"facts[{index}]."
        text, role = ("" if fact.get(key) is None else string_at(fact, key, path) for key in ("text", "role"))
        kind = type_words(fact["type"])
        value, subject = value_words(fact["value"], kind), value_words(fact.get("subject"))
        answer = fact["value"] if isinstance(fact["value"], bool) else answer_in(value, kind, has_yes)
        items = _items(fact["value"], kind) if isinstance(fact["value"], list | dict) else []
        statements.append(Statement(index, kind, value, subject, one_line(text), role, answer, tuple(items)))
    return statements
