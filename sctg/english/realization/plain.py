"""A sentence for a fact that needs no model: from the user's template, or by a rule that is dull but never false."""

import re

from sctg.english.articles import article_for
from sctg.english.realization.subjects import capitalised, with_subjects
from sctg.english.realization.values import closed, is_sentence
from sctg.english.sources import Source
from sctg.english.statements import Statement
from sctg.english.words import PREPOSITIONS, word_set, words_in

SLOT = re.compile(r"\{\s*([^{}]*?)\s*\}")
_ARTICLE_AND_SLOT = re.compile(rf"(^A|\ba)n?(?= {SLOT.pattern})")
_QUOTED = word_set("quote quotation inscription motto slogan signature caption")
_VERBS = word_set("is are was were has have can")
# A plural, a participle or a question cannot stand in "Its … is".
_NO_SINGULAR_NOUN = re.compile(r"(?:[^isu]s|[^e]ed|\bborn|\bbuilt|\bmade|\bsold|\bpaid|\bdue|\?)$")


def from_template(template: str, fact: Statement, title: str) -> str:
    """Slots are filled in one pass, so that braces in a value stay text."""
    parts = {"value": fact.value, "subject": fact.subject or "it", "type": fact.type, "title": title}
    template = template.removesuffix(".") if template.endswith("}.") else template
    if words_in(fact.subject)[:1] == ["the"]:
        template = re.sub(r"(?i)\bthe (?=\{\s*subject)", "", template)
    template = _ARTICLE_AND_SLOT.sub(lambda found: found[1] + article_for(parts[found[2].lower()])[1:], template)
    filled = SLOT.sub(lambda slot: parts[slot[1].lower()], template)
    return closed(filled if template.lower().startswith("{value") else capitalised(filled))


def is_quoted(fact: Statement) -> bool:
    return not _QUOTED.isdisjoint(words_in(fact.type)[-1:]) and not re.search('["“”]', fact.value)


def is_prose(fact: Statement) -> bool:
    """Whether the value is a sentence that can stand in a draft as it is."""
    return is_sentence(fact.value) and not is_quoted(fact)


def plain_sentence(fact: Statement, as_pronoun: bool = False) -> str:
    """Say what the record has under the fact's type, and guess nothing about what the type means."""
    words = fact.type.rstrip("?").split()
    if not words or is_prose(fact):
        return closed(capitalised(fact.value))
    subject = "it" if as_pronoun else fact.subject
    if fact.is_yes_or_no and subject and words[0] in ("is", "was") and len(words) > 1:
        return closed(capitalised(f"{subject} {words[0]} {'' if fact.answer else 'not '}{' '.join(words[1:])}"))
    value = ("yes" if fact.answer else "no") if fact.is_yes_or_no else fact.value
    value = f'"{value}"' if is_quoted(fact) else value
    kind, is_phrase = " ".join(words), words[0] in _VERBS | PREPOSITIONS or words[-1] in PREPOSITIONS
    if fact.is_yes_or_no or is_phrase or _NO_SINGULAR_NOUN.search(fact.type):
        owner = "Its" if as_pronoun else f"For {subject}, the" if subject else "The"
        return closed(f'{owner} entry under "{kind}" is {value}')
    return closed(f"Its {kind} is {value}" if as_pronoun else f"The {kind}{subject and f' of {subject}'} is {value}")


def describe(source: Source) -> list[str]:
    """Return each fact of a record as a sentence."""
    facts = (fact for fact in with_subjects(source.facts, source.title) if fact.value or fact.text)
    return [closed(fact.text) if fact.text else plain_sentence(fact) for fact in facts]
