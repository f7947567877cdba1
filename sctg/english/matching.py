"""Whether a text mentions a fact's value, in any wording."""

import re
from collections.abc import Iterator
from functools import cached_property

from sctg.core.concordance import Concordance
from sctg.core.sequences import grouped
from sctg.english.answers import Answers, topic_of
from sctg.english.dates import TIME_STAMP, WEEKDAYS
from sctg.english.evidence import Evidence, read
from sctg.english.names import Name, find_names, given_name
from sctg.english.statements import Statement
from sctg.english.words import FUNCTION_WORDS, fold, is_common, stem, stems_in, words_in

# A value of more words than this is a description, of which most words will do.
_LONGEST_TERM = 3
_MOST = 0.6
_ASIDE = re.compile(r"\([^()]*\)")
_DAY_NAMES = "|".join(f"{day}|{day[:3]}" for day in WEEKDAYS)
_AROUND_DATES = re.compile(rf"(?i)\b(?:between|until|till|through|{_DAY_NAMES})\b,?")
_OPENS = re.compile(r"(?i)(?<![\w.,−–-])(?<!minus )")
_RUNS_ON = re.compile(r"\w|[.,]\d")


class FactMatcher:
    def __init__(self, text: str) -> None:
        self._text, self._evidence, self._stems = text, Evidence([text]), stems_in(text)
        self._wording = Concordance(text)

    @cached_property
    def _names(self) -> dict[tuple[str, str], list[Name]]:
        """The names in the text, by their given name and their last word."""
        distinct = {name._replace(start=0, end=0) for name in find_names(self._text)}
        return grouped(((given_name(name), name.words[-1]), name) for name in distinct)

    @cached_property
    def answers(self) -> Answers:
        return Answers(self._text)

    def _ends_of(self, value: str) -> Iterator[int]:
        """Where the value ends, each time that it stands as it is."""
        ends = (at + len(value) for at in self._wording.find(value) if _OPENS.match(self._text, at))
        return (end for end in ends if not _RUNS_ON.match(self._text, end))

    def mentions(self, fact: Statement) -> bool:
        if fact.is_yes_or_no:
            return fact.answer in self.answers.given_to(fact.type)
        if not fact.value:
            return True
        if fold(fact.value) in FUNCTION_WORDS | {"no"}:
            # A code that spells a small word, as "IN" does, counts only as written, and not in "has no country".
            ends = self._ends_of(fact.value)
            return any(fact.value != "no" or not self._text.startswith(f" {fact.type}", end) for end in ends)
        if not fact.value[0].isdigit() and any(self._ends_of(fact.value)):
            return True
        value = TIME_STAMP.sub("", _ASIDE.sub(" ", fact.value).strip() or fact.value)
        reading = read(value)
        if not self._evidence.has_figures(value) or not (reading.rest != value or words_in(value)):
            return self._has_count(fact)
        # "Wheeler, Texas" is told by "Wheeler", but every item of a list has to be.
        parts = (_AROUND_DATES.sub("", reading.rest) if reading.dates else reading.rest).split(", ")
        wanted = parts[:1] if len(parts) < 4 and all(part[:1].isupper() for part in parts) else parts
        kind = stems_in(fact.type)
        return all(self._has_part(part, kind) for part in wanted)

    def _has_count(self, fact: Statement) -> bool:
        """1 is also told by "one-bedroom" or "a bedroom", and 0 by "no bedrooms"."""
        small = {"1": "one|an?|single", "0": "no|without"}.get(fact.value)
        topics = "|".join(re.escape(word) for word in topic_of(fact.type) if len(word) > 2)
        return bool(small and topics and re.search(rf"(?i)\b(?:{small})[ -](?:{topics})", self._text))

    def _has_part(self, part: str, kind: set[str]) -> bool:
        words = [word for word in words_in(part) if word not in FUNCTION_WORDS]
        own = [word for word in words if stem(word) not in kind] or words
        return self._has_most(own) or (part.istitle() and self._has_surname(words))

    def _has_most(self, words: list[str]) -> bool:
        wanted = [word for word in words if word not in FUNCTION_WORDS]
        found = sum(stem(word) in self._stems or self._evidence.names.has_word(word) for word in wanted)
        return found >= len(wanted) * (1 if len(wanted) <= _LONGEST_TERM else _MOST)

    def _has_surname(self, words: list[str]) -> bool:
        """Whether the person is named by surname: "Ms Okafor" mentions Ada Okafor, and "Tom Okafor" does not."""
        if not words or any(map(is_common, words[1:-1])) or words[0] in ("new", "north", "south", "east", "west"):
            return False
        own = Evidence([" ".join(words).title()]).names
        givens = {"", *words, *(word[:1] for word in words)}
        names = (name for given in givens for name in self._names.get((given, words[-1]), ()))
        return any(own.supports(name) and (len(name.words) > 1 or not is_common(words[-1])) for name in names)
