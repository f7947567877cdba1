"""A sentence for a fact that needs no model: from the user's template, or by rule."""

import re

from sctg.english.articles import article_for
from sctg.english.realization.phrases import NO_PLAIN_PHRASE, phrases_for, type_and_value
from sctg.english.realization.subjects import capitalised, with_article, with_subjects
from sctg.english.sentences import CLOSERS
from sctg.english.sources import Source
from sctg.english.statements import Statement
from sctg.english.words import PREPOSITIONS, fold, is_common, word_set, words_in

SLOT = re.compile(r"\{\s*([^{}]*?)\s*\}")
_ARTICLE_AND_SLOT = re.compile(rf"(^A|\ba)n?(?= {SLOT.pattern})")
_QUOTED = word_set("quote quotation inscription motto slogan signature caption")
_BEFORE_A_COMMON_NOUN = re.compile(
    r"contains|covers|was made for|is (?:made of|decorated|available|in \{\} c|(?:an? )?\{\})"
)
_ADJECTIVE = re.compile(r"(?:ed|ble|safe|proof|free|resistant|ready|friendly|al|ic|ive|ant|ian|an|less)$")


def closed(text: str) -> str:
    return text if text.rstrip(CLOSERS).endswith((".", "!", "?", "…", "。")) else f"{text}."


def from_template(template: str, fact: Statement, subject: str, title: str) -> str:
    """Slots are filled in one pass, so that braces in a value stay text."""
    parts = {"value": fact.value, "subject": subject or "it", "type": fact.type, "title": title}
    template = template.removesuffix(".") if template.endswith("}.") else template
    if subject.startswith("the "):
        template = re.sub(r"(?i)\bthe (?=\{\s*subject)", "", template)
    template = _ARTICLE_AND_SLOT.sub(lambda found: found[1] + article_for(parts[found[2].lower()])[1:], template)
    filled = SLOT.sub(lambda slot: parts[slot[1].lower()], template)
    return closed(filled if template.lower().startswith("{value") else capitalised(filled))


def is_sentence(text: str) -> bool:
    return closed(text) == text and not text[:1].islower() and sum(word.islower() for word in text.split()) > 2


def is_plain_words(value: str) -> bool:
    """Whether a capital at its start is only a habit of spreadsheets, as in "Red granite"."""
    first = re.match(r"[^\W\d_]+(?![\w.])", value)
    return value[1:].islower() and value != "No" and first is not None and is_common(fold(first[0]))


def is_quoted(fact: Statement) -> bool:
    return not _QUOTED.isdisjoint(words_in(fact.type)[-1:]) and not re.search('["“”]', fact.value)


def plain_sentence(fact: Statement, subject: str) -> str:
    """`subject` is the fact's as a sentence would name it, or empty."""
    return closed(capitalised(_clause(fact, subject)))


def _clause(fact: Statement, subject: str) -> str:
    (kind, value), it = type_and_value(fact), subject or "it"
    words = kind.rstrip("?").split()
    if not words or (is_sentence(value) and not is_quoted(fact)):
        return value
    has_verb = words[0] in ("is", "was", "has", "are", "were") and len(words) > 1
    if fact.is_yes_or_no:
        return _yes_or_no(it, words[has_verb:], words[0] if has_verb else "", bool(fact.answer))
    if is_quoted(fact) and words[-1].startswith("quot"):
        return f'{subject} said: "{closed(value)}"' if subject else f'"{closed(value)}"'
    value = f'"{value}"' if is_quoted(fact) else with_article(value)
    phrase = next(iter(phrases_for(fact)), NO_PLAIN_PHRASE)
    if subject and phrase != NO_PLAIN_PHRASE:
        is_noun = _BEFORE_A_COMMON_NOUN.match(phrase) and is_plain_words(value)
        return f"{subject} {phrase.replace('{}', value[0].lower() + value[1:] if is_noun else value)}"
    verb = "are" if re.search(r"(?<![isu])s$", words[-1]) and words[-1] != "series" else "is"
    return f"the {' '.join(words[has_verb:])}{f' of {subject}' if subject else ''} {verb} {value}"


def _yes_or_no(subject: str, words: list[str], verb: str, holds: bool) -> str:
    describes = words[0] in PREPOSITIONS or _ADJECTIVE.search(words[-1])
    if verb == "has" or not (verb or describes):
        return f"{subject} {'comes with' if holds else 'has no'} {' '.join(words)}"
    return f"{subject} {verb or 'is'} {'' if holds else 'not '}{' '.join(words)}"


def describe(source: Source) -> list[str]:
    """Return each fact of a record as a sentence."""
    facts = (fact for fact in with_subjects(source.facts, source.title) if fact.value or fact.text)
    return [closed(fact.text) if fact.text else plain_sentence(fact, fact.subject) for fact in facts]
