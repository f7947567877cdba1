"""Find which sentence of a reference text tells which facts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sctg.core.errors import RecordError
from sctg.core.records import Fields, Record, generated_units_of, strings_at
from sctg.core.text import one_line
from sctg.english.realization.subjects import Discourse, is_implied, with_subjects
from sctg.english.realization.values import has_name, tells
from sctg.english.realization.verification import faults_in
from sctg.english.splitting import split_sentences
from sctg.english.statements import Statement, statements_of
from sctg.english.words import stems_in


class Sentence(NamedTuple):
    text: str
    facts: list[Statement]


class Aligned(NamedTuple):
    """A text to learn from. `is_sound` says of each sentence whether it keeps the rules that a draft must keep.

    `rejected` are the sentences of the record's draft that its editor did not keep.
    """

    sentences: list[Sentence]
    is_sound: list[bool]
    rejected: list[Sentence]


def read_aligned(record: Record, fields: Fields) -> list[Aligned]:
    """Return the record's texts, apart from those that cannot be aligned."""
    title = one_line(fields.title(record))
    facts = with_subjects([fact for fact in statements_of(record) if fact.value or fact.text], title)
    if not facts:
        raise RecordError('no "facts"')
    texts = [text for text in strings_at(record, "references") if text.strip()]
    if not texts and record.get(fields.text_key) is None:
        raise RecordError(f'no "references" and no "{fields.text_key}" to learn from')
    texts = [one_line(text) for text in texts or [fields.text(record)]]
    rejected = [sentence for sentence in _drafted(record, facts) if not any(sentence.text in text for text in texts)]
    found = (align(facts, text) for text in texts)
    return [Aligned(sentences, list(_soundness(sentences, title)), rejected) for sentences in found if sentences]


def _drafted(record: Record, facts: Sequence[Statement]) -> Iterator[Sentence]:
    generated = record.get("generated")
    for unit in generated_units_of(record) if isinstance(generated, dict) and generated.get("units") else ():
        indexes = unit.get("facts")
        if told := [fact for fact in facts if isinstance(indexes, list) and fact.index in indexes]:
            yield Sentence(one_line(unit["text"]), [fact for fact in told if not is_implied(fact)] or told)


def align(facts: Sequence[Statement], text: str) -> list[Sentence]:
    """A value that the text lacks goes with its neighbour, and makes that sentence unsound.

    A yes or no that cannot be found might be told anywhere, so then there is no alignment.
    """
    if any(fact.is_yes_or_no and not tells(text, fact) for fact in facts):
        return []
    sentences = [Sentence(sentence, []) for sentence in _split(text, facts)]
    last = 0
    for fact in facts if sentences else ():
        last = max(range(len(sentences)), key=lambda at: (*_fit(sentences[at], fact), at >= last, -abs(at - last)))
        sentences[last].facts.append(fact)
    for _, own in sentences[:1]:
        own[:] = [fact for fact in own if not is_implied(fact)] or own
    return [sentence for sentence in sentences if sentence.facts]


def _split(text: str, facts: Sequence[Statement]) -> list[str]:
    """A stop inside a value, as in "Acme Co. Ltd", ends no sentence."""
    names = [name for fact in facts for name in (fact.subject, fact.value) if " " in name]
    sentences: list[str] = []
    for part in split_sentences(text):
        whole = " ".join([*sentences[-1:], part])
        if sentences and any(name in whole and name not in part and name not in sentences[-1] for name in names):
            sentences[-1] = whole
        else:
            sentences.append(part)
    return sentences


def _fit(sentence: Sentence, fact: Statement) -> tuple[bool, bool, int]:
    """The same value may stand in two sentences, so the words of its type count too."""
    text = sentence.text
    if fact.text:
        return True, True, len(stems_in(fact.text) & stems_in(text))
    is_taken = any(other.value == fact.value for other in sentence.facts) and text.count(fact.value) < 2
    is_in_name = has_name(fact.subject, fact.value) and text.count(fact.value) <= fact.subject.count(fact.value)
    is_free = fact.is_yes_or_no or not (is_taken or (is_in_name and fact.subject in text))
    return tells(text, fact), is_free, len(stems_in(fact.type) & stems_in(text))


def _soundness(sentences: Sequence[Sentence], title: str) -> Iterator[bool]:
    discourse = Discourse(title)
    for text, facts in sentences:
        yield not any(faults_in(text, facts, discourse))
        discourse.remember(facts)
