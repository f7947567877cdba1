"""English words, in the forms in which they are compared."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

WORD = re.compile(r"[^\W_]+(?:['’][^\W\d_]+)*")
FUNCTION_WORDS = frozenset(
    """a an the this that these those it its they their them there and or but also both as of in on at to from by for
    with into is are was were be been being has have had which who whose where when while whom do does did""".split()
)
PREPOSITIONS = frozenset("of in on at by for from to with as".split())
NEGATIONS = frozenset("no not never none neither nor without cannot nobody nothing".split())
_STOP_WORDS = frozenset(
    """about above across after again against all almost along already although always among another any around because
    before between can could down during each either even ever every few her him his however how just last less many
    may might more most much must neither never next nor not now off once one only other our out over own same several
    she should since some still such than then though three through too two under until upon very well what whether why
    will within without would yet you your said says""".split()
)
_ENDINGS = re.compile(r"(?<=...)(?:ings?|ers?|ors?|ions?|ed|es|e|(?<!s)s)$")
_DERIVED = re.compile(r"(?<=...)(?:ings?|ed|ly|ness|ments?|ions?|able|ers?|es|s|ware|less|ful)$")


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.replace("’", "'"))
    return "".join(one for one in letters if not unicodedata.combining(one))


@lru_cache(maxsize=2**14)
def fold(word: str) -> str:
    """Without case, accents or a possessive."""
    return re.sub(r"'(?:s|ll|ve|re|d|m)$", "", without_accents(word.casefold()))


def words_in(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text)]


def is_content_word(word: str) -> bool:
    """Whether a word in lower case tells what a sentence is about."""
    return len(word) > 2 and word.isalpha() and word not in FUNCTION_WORDS and word not in _STOP_WORDS


def stem(folded: str) -> str:
    """Rough, but the same for "own", "owned" and "owner"."""
    return re.sub(r"(.)\1$", r"\1", _ENDINGS.sub("", re.sub(r"ie[sd]$", "y", folded)))


def stems_in(text: str, numbers: bool = False) -> set[str]:
    return {stem(word) for word in words_in(text) if word not in FUNCTION_WORDS and (numbers or not word[:1].isdigit())}


def without_plural(word: str) -> str:
    return word.removesuffix("s")


def is_negated(text: str) -> bool:
    return any(word in NEGATIONS or word.endswith("n't") for word in words_in(text))


@cache
def _common_words() -> frozenset[str]:
    return word_set((Path(__file__).parent / "common_words.txt").read_text(encoding="utf-8"))


def is_common(folded: str) -> bool:
    """Whether the word is known in lower case, or is made from one that is."""
    known, base = _common_words(), _DERIVED.sub("", folded)
    forms = [folded, *((base, f"{base}e") if len(base) > 4 and base != folded else ())]
    forms += [folded[:-1]] if folded.endswith("ings") else [f"{folded[:-5]}ation"] if folded.endswith("ators") else []
    return folded in FUNCTION_WORDS or folded.endswith("n't") or any(form in known for form in forms)
