"""Constrained decoding: which texts a local model may go on to, so that it cannot misspell, omit or invent a value."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from sctg.core.sequences import grouped
from sctg.english.realization.notes import fills_out
from sctg.english.realization.subjects import Discourse
from sctg.english.realization.values import closed, has_name, spellings, tells, values_of
from sctg.english.realization.verification import unfounded_words
from sctg.english.statements import Statement
from sctg.english.words import WORD, words_in

Allows = Callable[[str], bool]
_FREE = frozenset("abcdefghijklmnopqrstuvwxyz ,;:'’\"“”()&/%°²³£$€¥₹-")
_LAST_STOP = re.compile(r'\.(?=["”)]*$)')
_NUMBERED = re.compile(r"([0-9]*)(?::(.*))?", re.DOTALL)


def _agree(text: str, piece: str) -> bool:
    return text.startswith(piece) or piece.startswith(text)


class SentenceConstraint:
    """Capitals, digits and stops come only from the facts and earlier subjects. It cannot end with a value untold."""

    def __init__(self, facts: Sequence[Statement], discourse: Discourse) -> None:
        self._facts, self._discourse = facts, discourse
        subjects = {fact.subject for fact in facts} - {""}
        self._new_subjects = subjects - discourse.named
        short_names = (word for name in subjects & discourse.named for word in WORD.findall(name))
        pieces = {
            one for name in {discourse.title, *subjects, *discourse.subjects, *short_names} for one in spellings(name)
        }
        pieces |= {one for fact in facts for value in values_of(fact) for one in spellings(value, fact.type)}
        self._pieces = grouped((piece[0], piece) for piece in pieces if piece)
        self._type_words = {word.lower() for fact in facts for word in WORD.findall(fact.type)}
        self._own_words = {word for fact in facts for part in fact.sources() for word in words_in(part)}

    def __call__(self, written: str) -> bool:
        text, ended, _ = written.removeprefix(" ").partition("\n")
        if not ended and max(self._ends(text)) >= len(text):
            # The last word may be half written: "g" is a measure, but also the start of "gneiss".
            return all(any(own.startswith(word) for own in self._own_words) for word in self._unfounded(text))
        is_whole = any(len(body) in self._ends(body) for body in (text, _LAST_STOP.sub("", text)))
        return is_whole and closed(text) == text and self._tells_all(text)

    def _ends(self, text: str) -> set[int]:
        """Return each place that free characters and whole pieces reach. A piece that is half written ends beyond."""
        ends = {0}
        for at, character in enumerate(text):
            if at not in ends:
                continue
            if character in _FREE or (not at and character.isupper()):
                ends.add(at + 1)
            if not text[at - 1 : at].isalnum():
                rest = text[at:]
                ends.update(at + len(one) for one in self._pieces[character] if _agree(rest, one))
                ends.update(at + len(one) for one in self._type_words if _agree(rest.lower(), one))
                ends.update(len(one) for one in self._pieces[character.lower()] if not at and _agree(rest[1:], one[1:]))
        return ends

    def _unfounded(self, text: str) -> set[str]:
        return unfounded_words(text, self._facts, self._discourse)

    def _tells_all(self, text: str) -> bool:
        has_subjects = all(has_name(text, subject) for subject in self._new_subjects)
        return has_subjects and all(tells(text, fact) for fact in self._facts)


def constraint_for(facts: Sequence[Statement], discourse: Discourse) -> Allows:
    if note := facts[0].text:
        return lambda written: fills_out(written, note)
    return SentenceConstraint(facts, discourse)


def choice_of_end(facts: Sequence[Statement], first: int, last: int, discourse: Discourse) -> Allows:
    """The model first writes the number of its sentence's last fact, which is after `first` and at most `last`."""
    constraint = cache(lambda end: constraint_for(facts[first : int(end)], discourse))
    ends = [str(end) for end in range(first + 1, last + 1)]

    def allows(written: str) -> bool:
        found = _NUMBERED.fullmatch(written)
        if not found or found[2] is None:
            return bool(found) and any(end.startswith(written) for end in ends)
        return found[1] in ends and constraint(found[1])(found[2])

    return allows
