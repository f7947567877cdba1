"""Which listed ingredients a recipe's steps use, and which foods they use unlisted."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import regex

# The \w of re ends a word at a combining mark, which is how many scripts write their vowels.
_WORD = regex.compile(r"[\p{L}\p{Nl}\p{No}](?:[\u200c\u200d]?[\p{L}\p{Nl}\p{No}\p{M}])*")
_ASIDE = re.compile(r"\([^()]*\)|\s(?:to taste|as needed|for|in|with|such as|plus|at room)\b.*", re.IGNORECASE)
_ALTERNATIVES = re.compile(r"\s(?:and|or|&)\s|[,;:]", re.IGNORECASE)
_PLURAL = re.compile(r"(?<=[ho])es$|(?<=.[^s])s$")
_INTERCHANGEABLE = [{"broth", "stock"}, {"butter", "margarine"}, {"bread", "breadcrumb"}, {"chile", "chily"}]
# Orders, such as "Cream the butter", and tools.
_NO_FOOD = re.compile(
    r"\b(?:cream|butter|oil|flour)(?= (?:together|the|a|an|butter|sugar)\b)|\bmeat\b|\bjelly[- ]roll"
    r"|\b\w+ (?=thermometer|peeler|masher|baller|cooker|towel|machine|maker|grinder|mill\b)",
    re.IGNORECASE,
)
# These say how much there is, or in what shape, and never what it is.
_SHAPES = frozenset(
    """cup teaspoon tablespoon tsp tbsp ounce oz pound lb g kg ml gram pinch dash can jar package piece slice cube
    half inch large medium small fresh optional of and or in into the a to with""".split()
)


class Mention(NamedTuple):
    food: str
    text: str


@cache
def _foods() -> dict[str, str | None]:
    """Each food, and its group."""
    table = tomllib.loads((Path(__file__).parent / "foods.toml").read_text(encoding="utf-8"))
    groups = {None: table["ungrouped"], **table["groups"]}
    members = {_key(name.split("_")): group for group, names in groups.items() for name in names.split()}
    return {_key([group]): None for group in table["groups"]} | members


@lru_cache(maxsize=2**14)
def _singular(word: str) -> str:
    """Not always a word, but the same for "berry" and "berries", and for "chili" and "chilies"."""
    decomposed = unicodedata.normalize("NFKD", word.lower())
    plain = decomposed.encode("ascii", "ignore").decode() or decomposed
    return re.sub(r"ies?$|i$", "y", plain) if plain.endswith(("ies", "ie", "i")) else _PLURAL.sub("", plain)


def _key(words: Sequence[str]) -> str:
    return " ".join(map(_singular, words))


def _mentions(text: str) -> Iterator[Mention]:
    words, index = list(_WORD.finditer(text)), 0
    while index < len(words):
        for run in (words[index : index + length] for length in (3, 2, 1)):
            phrase = text[run[0].start() : run[-1].end()]
            if (food := _key(phrase.split())) in _foods():
                yield Mention(food, phrase)
                break
        index += len(run)


def _group(food: str) -> str | None:
    group = _foods()[food]
    return group and _key([group])


def _names(ingredient: str) -> set[str]:
    """The words by which a step may call for it: "broth" for chicken broth, "Parmesan" or "cheese" for that."""
    parts = _ALTERNATIVES.split(_ASIDE.sub(" ", ingredient))
    names: set[str] = set()
    for part in parts:
        if foods := [mention.food for mention in _mentions(part)]:
            names |= {foods[-1], *(food for food in foods if _group(food) == foods[-1])}
    if names:
        return names
    words = [word for word in _WORD.findall(parts[0]) if _singular(word) not in _SHAPES]
    return set(map(_singular, words[-2:] or _WORD.findall(ingredient)))


def unused(ingredients: Sequence[str], text: str) -> list[int]:
    """Return the index of each ingredient that the text never names. A heading, such as "Sauce:", or a tool is none."""
    said = {mention.food for mention in _mentions(text)} | set(map(_singular, _WORD.findall(text)))
    return [index for index, item in enumerate(ingredients) if is_ingredient(item) and not _names(item) & said]


def is_ingredient(item: str) -> bool:
    return bool(_WORD.search(item)) and not re.search(r"(?i):\s*$|\bequipment\b", item)


def unlisted(sources: Sequence[str], text: str) -> list[Mention]:
    """Return the first mention of each food that none of the sources, the ingredients and the title, holds."""
    return foods_outside(allowed_foods(sources), text)


def allowed_foods(sources: Sequence[str]) -> set[str]:
    listed = {mention.food for source in sources for mention in _mentions(source)}
    listed |= {_singular(word) for source in sources for word in _WORD.findall(source)}
    allowed = listed | {group for food in listed & _foods().keys() if (group := _group(food))}
    return allowed | {other for same in _INTERCHANGEABLE if same & allowed for other in same}


def foods_outside(allowed: set[str], text: str) -> list[Mention]:
    things = _NO_FOOD.sub("", text)
    found: dict[str, Mention] = {}
    for mention in _mentions(things):
        if mention.food not in allowed:
            found.setdefault(mention.food, mention)
    return list(found.values())
