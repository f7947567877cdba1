"""The ways to tie a fact's value to its subject."""

import re
import tomllib
from functools import cache
from pathlib import Path

from sctg.english.articles import article_for
from sctg.english.cells import NO_THING
from sctg.english.dates import find_dates
from sctg.english.numbers import find_numbers, measures_in
from sctg.english.realization.subjects import KINDS
from sctg.english.statements import Statement
from sctg.english.words import PREPOSITIONS, is_common, word_set, words_in

NO_PLAIN_PHRASE = "-"
_PARTICIPLES = word_set("made built born sold bought found written drawn given won held lost cast woven")
_VERBS = word_set("is was are were has portrays shows depicts includes contains holds fits serves features requires")
_GRADES = ("mint", "excellent", "fine", "very good", "good", "fair", "poor", "new", "used", "working")
_TAKES_THE = re.compile(r"(?i)(?:(?:early|mid|late)[ -])?(?:\d{3}0'?s|\w+(?:st|nd|rd|th)[ -]century\b.*)")
_MEASURE_IN_TYPE = re.compile(r" ?\((?:in )?([^()]+)\)$")


@cache
def _listed() -> dict[str, list[str]]:
    table = tomllib.loads((Path(__file__).parent / "phrases.toml").read_text(encoding="utf-8"))
    return {name: phrases.split("|") for names, phrases in table.items() for name in names.split(", ")}


def type_and_value(fact: Statement) -> tuple[str, str]:
    """Move a measure from the type to the value: "height (cm)" and "30" are "height" and "30 cm"."""
    found = _MEASURE_IN_TYPE.search(fact.type)
    if not found or not measures_in(found[1]) or not re.fullmatch(r"-?[\d.,]+", fact.value):
        return fact.type, fact.value
    shown = f"{found[1]}{fact.value}" if found[1] in "£$€¥₹" else f"{fact.value} {found[1]}".replace(" %", "%")
    return fact.type[: found.start()], shown


def phrases_for(fact: Statement) -> list[str]:
    """Return phrases such as "was made by {}", the plain one first. None may suit."""
    kind, value = type_and_value(fact)
    if NO_THING.fullmatch(value):
        return []
    days = [dated.readings[0].day for dated in find_dates(value)]
    is_date = bool(days or re.search(r"\b\d{3,4}s?\b|century", value))
    phrases = _listed().get(fact.told_as or kind.lower()) or _from_words(kind, value, is_date)
    # A phrase such as "is {} high" needs a number with its measure.
    is_bare = any(number[:2] == (0, len(value)) and not number.measure for number in find_numbers(value))
    measures = phrases and (phrases[0].startswith(("is {} ", "weighs", "measures", "holds")))
    if measures and (is_bare or not re.search(r"\d", value)):
        return []
    if kind == "condition" and value.lower() in _GRADES:
        return ["is in {} condition"]
    if kind == "condition" and value.lower() in ("mended", "repaired", "restored"):
        return ["has been {}", *phrases]
    if phrases[:1] == ["is made of {}"] and " on " in value:
        return []
    phrases = [phrase.replace("@", "on" if any(days) else "in") for phrase in phrases]
    if any(" a {}" in phrase for phrase in phrases):
        article = "" if re.match("(?i)(?:an?|the) ", value) else f" {article_for(value)}"
        phrases = [phrase.replace(" a {}", f"{article} {{}}") for phrase in phrases]
    if " " in value and value.partition(" ")[0].lower() in PREPOSITIONS - {"of", "to"} and not value.istitle():
        phrases = [re.sub(r" (?:in|on|at|by|from|for|with) \{\}", " {}", phrase) for phrase in phrases]
    if phrases[:1] == ["dates from the {} period"] and (is_date or not value.istitle() or "Age" in value):
        phrases = phrases[1:]
    if _TAKES_THE.fullmatch(value):
        return [re.sub(r"(?<=from |. to |. in )(?=\{\})", "the ", phrase) for phrase in phrases]
    return phrases


def _from_words(kind: str, value: str, is_date: bool) -> list[str]:
    words = kind.split()
    if not words:
        return []
    is_participle = words[0] in _PARTICIPLES or (len(words[0]) > 5 and words[0].endswith("ed"))
    if words[0] in _VERBS and (len(words) > 1 or words[0] not in ("is", "has")):
        return [f"{kind} {{}}"] if words[0] != "has" or words[1] in PREPOSITIONS else []
    if words[-1] in PREPOSITIONS and len(words) > 1:
        return [f"{'was' if is_participle else 'is'} {kind} {{}}"] if is_participle or words[-1] == "of" else []
    if is_participle and is_date and (len(words) == 1 or words[1] in PREPOSITIONS):
        return [f"was {kind} @ {{}}"]
    if words[:2] == ["number", "of"] and len(words) > 2 and re.fullmatch(r"[\d,]{2,}|[2-9]", value):
        return [f"has {{}} {' '.join(words[2:])}"]
    if kind in KINDS[:-1] and (value.islower() or (value[1:].islower() and all(map(is_common, words_in(value))))):
        return ["is a {}"]
    return []
