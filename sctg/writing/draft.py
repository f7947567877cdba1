"""Write one document from facts: sample each sentence, verify it, and fall back on a rule if it fails."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sctg.core.errors import RecordError
from sctg.core.generation_config import GenerationConfig
from sctg.core.records import Unit
from sctg.core.seeds import derive_seed
from sctg.core.text import one_line
from sctg.english.articles import with_right_articles
from sctg.english.evidence import Evidence
from sctg.english.realization.joining import join, tightened
from sctg.english.realization.plain import closed, from_template, is_plain_words, plain_sentence
from sctg.english.realization.subjects import Referrer, capitalised, worth_saying
from sctg.english.realization.verification import Verifier
from sctg.english.sources import Source
from sctg.english.splitting import split_sentences
from sctg.english.statements import Statement
from sctg.instructions.document import as_text
from sctg.instructions.extraction import Extractor
from sctg.instructions.facts import facts_prompt
from sctg.runtime.backend import Backend, Request
from sctg.writing.outline import Slot
from sctg.writing.templates import Templates

_SECOND_TEMPERATURE = 0.9
_SPARE_TOKENS = 12


@dataclass(frozen=True)
class WritingOptions:
    """`strict` accepts only known wordings of the facts, which a small model needs."""

    strict: bool = True
    templates: Templates = field(default_factory=dict)
    warn: Callable[[str], None] = lambda message: None


class _Sentence(NamedTuple):
    text: str
    facts: list[Statement]
    fallback: bool


class Draft:
    def __init__(
        self, backend: Backend, settings: GenerationConfig, options: WritingOptions, source: Source, name: object
    ) -> None:
        self.units: list[Unit] = []
        self._backend, self._settings, self._options, self._name = backend, settings, options, name
        self._title, self._evidence = source.title, Evidence(source.texts())
        self._referrer = Referrer(source.facts, source.title)
        # A value such as "Acme Co. Ltd" may look like the end of a sentence, so the whole line is taken.
        self._extractor = Extractor(settings.schema, "paragraph", first_line_only=settings.layout == "inline")

    def write_slot(self, slot: Slot) -> Generator[Request, list[str], None]:
        for in_full, facts, fallback in (yield from self._realize(slot.facts)):
            forms = [in_full] if facts[0].text else self._referrer.forms(tightened(in_full), facts[0].subject)
            text = next((form for form in forms if self._is_faithful(form, facts)), in_full)
            self._referrer.remember(facts, text, in_full)
            indexes = [fact.index for fact in facts]
            self.units.append({"text": text, "planned": slot.role, "facts": indexes, "fallback": fallback})

    def _realize(self, facts: list[Statement]) -> Generator[Request, list[str], list[_Sentence]]:
        """If the model fails on several facts at once, write them separately and join the sentences by rule."""
        first, *others = worth_saying(facts)
        if not first.is_yes_or_no and (text := (yield from self._sample(facts, tries=1 if others else 2))):
            return [_Sentence(text, facts, False)]
        if not others:
            return [_Sentence(self._fall_back(first, facts), facts, True)]
        cut = facts.index(others[0])
        (one,) = yield from self._realize(facts[:cut])
        other, *rest = yield from self._realize(facts[cut:])
        is_person = self._referrer.is_person(first.subject)
        text = join(one.text, other.text, first.subject, first.type == others[0].type, is_person)
        if text and not (one.fallback or other.fallback) and self._is_faithful(text, one.facts + other.facts):
            return [_Sentence(text, one.facts + other.facts, False), *rest]
        return [one, other, *rest]

    def _is_faithful(self, text: str, facts: list[Statement]) -> bool:
        return Verifier(facts, self._title, False).is_faithful(text) and not self._evidence.unsupported(text)

    def _sample(self, facts: list[Statement], tries: int) -> Generator[Request, list[str], str | None]:
        backend, settings = self._backend, self._settings
        *fixed, own = facts_prompt(facts, self._referrer.in_full(facts[0].subject))
        prompt = [*fixed, "\n".join(as_text(line, settings.schema) for line in own.split("\n"))]
        tokens = min((1 if self._options.strict else 2) * backend.count(own) + _SPARE_TOKENS, settings.max_tokens)
        if backend.count(own) > tokens or sum(map(backend.count, prompt)) > backend.prompt_room(tokens):
            return None
        verifier = Verifier(facts, self._title, self._options.strict)
        looser = replace(settings.decoding, temperature=_SECOND_TEMPERATURE, beams=1)
        for attempt, decoding in enumerate([settings.decoding, looser][:tries]):
            seed = derive_seed(settings.seed if settings.decoding.samples else 0, self._name, own, attempt)
            count = settings.candidates if decoding.samples else min(settings.candidates, decoding.beams)
            drawn = yield Request(prompt, count, decoding, tokens, seed, self._extractor.finished)
            said = "\n".join(part for fact in facts for part in fact.sources())
            units = filter(None, map(self._extractor.unit, drawn))
            texts = Counter(with_right_articles(capitalised(text), said) for text in units)
            penalties = {text: found for text in texts if (found := verifier.penalty(text)) is not None}
            if sound := [text for text in penalties if self._is_single_sentence(facts, text)]:
                # The shortest form of a note would be the note itself, so the likeliest is taken.
                return min(sound, key=lambda text: (penalties[text], -texts[text] if facts[0].text else 0, len(text)))
        return None

    def _is_single_sentence(self, facts: list[Statement], text: str) -> bool:
        fact, subject = facts[0], facts[0].subject
        stops = sum(len(split_sentences(part)) - 1 for one in facts for part in one.sources())
        if len(split_sentences(text)) > 1 + stops or self._evidence.unsupported(text):
            return False
        if fact.text or not subject:
            return True
        lowered = subject[0].lower() + subject[1:] if is_plain_words(subject) else subject
        spellings = {subject, capitalised(subject), lowered}
        mentions = len(re.findall(rf"(?:{'|'.join(map(re.escape, spellings))})(?!\w)", text))
        if self._options.strict:
            return mentions == 1 + sum(subject in one.value for one in facts)
        return bool(mentions) or self._referrer.continues(subject) or capitalised(subject) == capitalised(self._title)

    def _fall_back(self, fact: Statement, facts: list[Statement]) -> str:
        for text in self._fallbacks(fact):
            if not fact.value or self._is_faithful(text, facts):
                return text
        raise RecordError(f"facts[{fact.index}] cannot be told in a sentence that sctg-check would pass")

    def _fallbacks(self, fact: Statement) -> Iterator[str]:
        """A fact's own text that lacks its value is followed by a sentence that has it."""
        subject = self._referrer.in_full(fact.subject)
        own = closed(capitalised(fact.text)) if fact.text else ""
        if own:
            yield own
        if template := self._options.templates.get(fact.type.casefold()):
            yield one_line(f"{own} {from_template(template, fact, subject, self._title)}")
            self._options.warn(f"the template for {fact.type} is passed over where it says what the record does not")
        yield one_line(f"{own} {plain_sentence(fact, subject)}")
        # Nothing but the fact's own parts, which cannot run together into a name or a date.
        parts = f"{own} {'; '.join(filter(None, (fact.subject, fact.type)))}: {fact.value}"
        yield closed(one_line(parts.lstrip(": ")))
