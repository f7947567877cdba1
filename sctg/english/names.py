"""The names in a text, and whether a source has them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sctg.english.abbreviations import TITLES
from sctg.english.words import FUNCTION_WORDS, WORD, fold, is_common, word_set, words_in

_TOKEN = re.compile(rf"(?:[A-Z]\.){{2,}}|{WORD.pattern}")
_JOINER = re.compile(r"[ -]|\. | (?:of|of the|de|del|da|di|du|la|van|von|der|van der|bin|al|&) ")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:;•…—\n][\"”’')]*\s+|[\"“‘(\[]|\s')[\s\"“‘'(\[*#-]*$")
_SPEAKS = re.compile(r" (?:said|says|told|added|wrote|was born)\b")
_SPEAKERS = word_set("he she police officials witnesses authorities experts residents others some many neither")
_ADDRESSES = TITLES | word_set("miss sir dame lord lady doctor professor jr sr")
_OFFICES = word_set("president prime minister mayor governor senator chief chairman chair director leader manager")
_LEAD_INS = word_set(
    """after before since until although though because if unless once then now today later earlier yesterday however
    meanwhile still yet so under like unlike about even only perhaps maybe why how what can would could should
    despite during through without among against founder owner maker artist author spokesman spokeswoman"""
)
_NEVER_NAMES = word_set("i ok tv")
# The places whose people's name is not their own with an ending, and other names that stand for each other.
_SAME = [
    word_set(line)
    for line in """us usa america american americans
        uk britain british briton
        france french
        spain spanish spaniard
        england english
        wales welsh
        scotland scottish scots
        ireland irish
        netherlands dutch holland
        denmark danish dane
        sweden swedish swede
        switzerland swiss
        greece greek
        germany german
        poland polish
        finland finnish
        norway norwegian
        portugal portuguese
        turkey turkish
        thailand thai
        belgium belgian
        lebanon lebanese
        peru peruvian
        philippines filipino philippine
        afghanistan afghan""".splitlines()
]
_SPELLED_OUT = {"us": "united states", "uk": "united kingdom"}


class Name(NamedTuple):
    """A run of capitalised words. If `doubtful`, the first may have its capital only for opening the sentence."""

    start: int
    end: int
    words: tuple[str, ...]
    doubtful: bool


def _key(token: str) -> str:
    return fold(token.replace(".", ""))


def find_names(text: str) -> Iterator[Name]:
    run: list[re.Match[str]] = []
    for token in _TOKEN.finditer(text):
        if token[0].islower() or not any(map(str.isupper, token[0])):
            continue
        if run and not _runs_on(run[-1], token, text):
            yield from _name(run, text)
            run = []
        run.append(token)
    yield from _name(run, text)


def _runs_on(last: re.Match[str], token: re.Match[str], text: str) -> bool:
    gap = text[last.end() : token.start()]
    if gap == ". " and not (len(last[0]) == 1 or _key(last[0]) in TITLES):
        return False
    return bool(_JOINER.fullmatch(gap)) and not last[0].endswith(("'s", "’s"))


def _name(run: list[re.Match[str]], text: str) -> Iterator[Name]:
    if not run:
        return
    first = run[0]
    lead = text[max(0, first.start() - 8) : first.start()]
    opens = first[0][1:] == first[0][1:].lower() and _OPENS_SENTENCE.search(lead)
    if opens and _key(first[0]) in FUNCTION_WORDS and text[first.end() : first.end() + 1] != ".":
        run, opens = run[1:], None
    elif opens and len(run) == 1 and _SPEAKS.match(text, first.end()):
        opens = opens if _key(first[0]) in _SPEAKERS or first[0].endswith("s") else None
    words = tuple(_key(token[0]) for token in run)
    if words and (len(words) > 1 or (len(words[0]) > 1 and words[0] not in _NEVER_NAMES)):
        end = run[-1].end() - 2 * run[-1][0].endswith(("'s", "’s"))
        yield Name(run[0].start(), end, words, bool(opens))


def given_name(name: Name) -> str:
    """The word before the last, unless it is a title or may be a common word."""
    words = [word for word in name.words[:-1] if word not in _ADDRESSES and word not in _OFFICES]
    return "".join(words[name.doubtful and is_common(name.words[0]) and name.words[0] in words :][-1:])


def _derived(word: str) -> set[str]:
    """The plural, and what a place's people may be called."""
    if len(word) < 4:
        return {word}
    stems = (word, word[:-1]) if word[-1] in "aeoy" else (word,)
    endings = ("an", "ian", "ese", "ic")
    people = {stem + ending for stem in stems for ending in endings} | {word + ("n" if word[-1] in "aei" else "i")}
    return {word, f"{word}s", *people, *(f"{one}s" for one in people)}


class KnownNames:
    """Every word of the sources, and the names among them."""

    def __init__(self) -> None:
        self.words: set[str] = set()
        self._forms: set[str] = set()
        self._initials: set[str] = set()
        self._names_with: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        # The words that open a longer name, that close one, and that close one of two words.
        self._firsts: set[str] = set()
        self._lasts: set[str] = set()
        self._surnames: set[str] = set()

    def add(self, text: str) -> None:
        new = {_key(token) for token in _TOKEN.findall(text)} | set(words_in(text))
        self.words |= new
        for name in find_names(text):
            words = tuple(word for word in name.words if word not in _ADDRESSES)
            if len(words) > 1:
                self._forms.add("".join(word[:1] for word in words))
                self._firsts.add(words[0])
                self._lasts.add(words[-1])
                self._surnames.update(words[1:] if len(words) == 2 else ())
            for word in words:
                self._names_with[word].add(words)
                self._initials.add(word[:1])
                self._forms |= _derived(word)
        new.discard("us")
        self._forms |= {word for same in _SAME if same & new or same & self._forms for word in same}
        self._forms |= {word for short, full in _SPELLED_OUT.items() if short in self._forms for word in full.split()}

    def has_word(self, word: str) -> bool:
        if word in self.words or word in self._forms or f"{word}s" in self.words:
            return True
        if len(word) == 1:
            return word in self._initials
        return any(form in self._names_with for form in _derived(word))

    def supports(self, name: Name) -> bool:
        words = list(name.words)
        if name.doubtful and not self.has_word(words[0]) and is_common(words[0]) and not self._mistakes(words):
            del words[0]
        while len(words) > 1 and words[0] in _OFFICES:
            del words[0]
        words = [word for word in words if word not in _ADDRESSES]
        spells_out = len(words) > 2 and "".join(word[0] for word in words) in self._names_with
        return spells_out or (all(map(self.has_word, words)) and not self._mixes(words) and not self._alters(words))

    def _mistakes(self, words: list[str]) -> bool:
        """Whether the first word stands where the sources have a first name, as "Mark Okafor" does for Ada Okafor."""
        is_adverb = words[0].endswith(("ly", "ing", "ed")) or words[0] in _LEAD_INS
        return len(words) == 2 and not is_adverb and words[0] not in _OFFICES and words[1] in self._surnames

    def _alters(self, words: list[str]) -> bool:
        """Whether it is a known name with one word changed, as "Julian Roe" is Julia Roe's. An ending is no excuse."""
        changed = [at for at, word in enumerate(words) if word not in self.words and len(word) > 1]
        if len(words) < 2 or len(changed) != 1 or any(words[changed[0]] in same for same in _SAME):
            return False
        at, kept = changed[0], words[changed[0] - 1]
        names = (name for name in self._names_with.get(kept, ()) if len(name) == len(words))
        alike = (name for name in names if [*name[:at], *name[at + 1 :]] == words[:at] + words[at + 1 :])
        # "South Korean" is a right form of South Korea.
        return any(words[at] not in _derived(name[at]) or not (at and is_common(kept)) for name in alike)

    def _mixes(self, words: list[str]) -> bool:
        """Whether it is one person's first name with another's last."""
        if len(words) != 2 or is_common(words[1]) or any(words[0] in same for same in _SAME):
            return False
        firsts, lasts = (self._names_with.get(word, set()) for word in words)
        opens = words[0] in self._firsts and (words[0],) not in firsts
        return opens and words[1] in self._lasts and firsts.isdisjoint(lasts)
