"""Whether a text tells a fact's value, in whatever words."""

import re

from sctg.grounding.evidence import Evidence, read
from sctg.grounding.names import find_names
from sctg.grounding.statements import Statement
from sctg.grounding.words import FUNCTION_WORDS, is_common, stem, stems_in, words_in

# A value of more words than this is a description, of which most words will do.
_LONGEST_TERM = 3
_MOST = 0.6
_ASIDE = re.compile(r"\([^()]*\)")


class Telling:
    def __init__(self, text: str) -> None:
        self._text, self._evidence, self._stems = text, Evidence([text]), stems_in(text)

    def tells(self, fact: Statement) -> bool:
        if fact.is_yes_or_no:
            return self._has_most(words_in(fact.type))
        if re.search(rf"(?<![\w.,-]){re.escape(fact.value)}(?!\w|[.,]\d)", self._text) and not fact.value[:1].isdigit():
            return True
        value = _ASIDE.sub(" ", fact.value).strip() or fact.value
        reading = read(value)
        if not self._evidence.has_figures(value) or not (reading.rest != value or words_in(value)):
            return not fact.value
        # "Wheeler, Texas" is told by "Wheeler", but every item of a list has to be.
        parts = reading.rest.split(", ")
        wanted = parts[:1] if len(parts) < 4 and all(part[:1].isupper() for part in parts) else parts
        kind = stems_in(fact.type)
        return all(self._has_part(part, kind) for part in wanted)

    def _has_part(self, part: str, kind: set[str]) -> bool:
        words = [word for word in words_in(part) if word not in FUNCTION_WORDS]
        own = [word for word in words if stem(word) not in kind] or words
        return self._has_most(own) or (part.istitle() and self._has_surname(words))

    def _has_most(self, words: list[str]) -> bool:
        wanted = [word for word in words if word not in FUNCTION_WORDS]
        found = sum(stem(word) in self._stems or self._evidence.names.has_word(word) for word in wanted)
        return found >= len(wanted) * (1 if len(wanted) <= _LONGEST_TERM else _MOST)

    def _has_surname(self, words: list[str]) -> bool:
        """ "Ms Okafor" tells Ada Okafor, and "Tom Okafor" does not."""
        if not words or any(map(is_common, words[1:-1])) or words[0] in ("new", "north", "south", "east", "west"):
            return False
        own = Evidence([" ".join(words).title()]).names
        names = (name for name in find_names(self._text) if name.words[-1] == words[-1])
        return any(own.supports(name) and (len(name.words) > 1 or not is_common(words[-1])) for name in names)
