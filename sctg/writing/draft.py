"""Write one document from facts: draw each sentence, vet it, and fall back on a rule if none passes."""

import re
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from sctg.core.errors import RecordError
from sctg.core.generation_config import GenerationConfig
from sctg.core.records import Unit
from sctg.core.seeds import derive_seed
from sctg.core.text import one_line
from sctg.english.articles import with_right_articles
from sctg.english.evidence import Evidence
from sctg.english.realization.plain import from_template, plain_sentence
from sctg.english.realization.subjects import Discourse, capitalised
from sctg.english.realization.values import closed
from sctg.english.realization.verification import faults_in, is_told, new_words
from sctg.english.sources import Source
from sctg.english.statements import Statement
from sctg.instructions.extraction import Extractor
from sctg.instructions.facts import FactPrompt, fact_line
from sctg.runtime.backend import Backend, Request
from sctg.runtime.replies import without_thinking
from sctg.writing.alignment import Sentence
from sctg.writing.constraints import choice_of_end, constraint_for
from sctg.writing.outline import Slot, passages, rule_of_three
from sctg.writing.templates import Templates
from sctg.writing.verifier import DEFAULT_VERIFIER, Verify

_RETRY_TEMPERATURE = 0.8
_CONVINCED, _NEW_WORD_COST = 0.4, 0.1
_SPARE_TOKENS = 24
_MOST_IN_A_SENTENCE = 4
_ECHOED_RANGE = re.compile(r"^\s*\d+-\d+: ")


@dataclass(frozen=True)
class WritingOptions:
    """A sentence has to keep the rules and, if `strict`, to convince the `verifier` too."""

    strict: bool = True
    templates: Templates = field(default_factory=dict)
    warn: Callable[[str], None] = lambda message: None
    verifier: str = DEFAULT_VERIFIER
    device: str = "auto"


@dataclass
class Draft:
    """`name` is the record's id, which goes into the seeds."""

    backend: Backend
    settings: GenerationConfig
    options: WritingOptions
    verify: Verify
    source: Source
    name: object

    def __post_init__(self) -> None:
        self.units: list[Unit] = []
        self._evidence, self._discourse = Evidence(self.source.texts(), exact=True), Discourse(self.source.title)
        # A value such as "Acme Co. Ltd" may look like the end of a sentence, so the whole line is taken.
        self._extractor = Extractor(self.settings.schema, "paragraph", first_line_only=self.settings.layout != "paper")

    def write_slot(self, slot: Slot) -> Generator[Request, list[str], None]:
        for facts, implied in passages(slot.facts):
            prompt = FactPrompt(facts, is_trained=self.settings.layout == "facts")
            while prompt.told < len(facts):
                drawn = yield from self._next_sentence(prompt)
                text, told = drawn or self._fall_back(facts[prompt.told])
                indexes = sorted(fact.index for fact in (*told, *([] if prompt.told else implied)))
                self.units.append({"text": text, "planned": slot.role, "facts": indexes, "fallback": not drawn})
                self._discourse.remember(told)
                prompt.add(text, len(told))

    def _next_sentence(self, prompt: FactPrompt) -> Generator[Request, list[str], Sentence | None]:
        """Try the usual decoding and then a looser one, first with several facts and then with one."""
        left = prompt.facts[prompt.told :]
        most = min(len(left), _MOST_IN_A_SENTENCE) if prompt.is_trained else rule_of_three(left)
        for size, is_retry in product(dict.fromkeys((most, 1)), (False, True)):
            if passed := self._vetted((yield from self._draw(prompt, size, is_retry))):
                return max(passed, key=lambda pair: pair[0])[1]
        return None

    def _draw(self, prompt: FactPrompt, size: int, is_retry: bool) -> Generator[Request, list[str], list[Sentence]]:
        """A trained writer chooses how many of the next `size` facts to tell. Any other model is given them all."""
        backend, settings, first = self.backend, self.settings, prompt.told
        facts, chooses = prompt.facts[first : first + size], prompt.is_trained and size > 1
        pieces = prompt.pieces(None if chooses else first + size)
        needed = sum(map(backend.count, [*{fact.subject for fact in facts}, *map(fact_line, facts)]))
        tokens = min(2 * needed + _SPARE_TOKENS, settings.max_tokens)
        if needed > tokens or sum(map(backend.count, pieces)) > backend.prompt_room(tokens):
            return []
        decoding = (
            replace(settings.decoding, temperature=_RETRY_TEMPERATURE, beams=1) if is_retry else settings.decoding
        )
        count = settings.candidates if decoding.samples else min(settings.candidates, decoding.beams)
        seed = derive_seed(settings.seed, self.name, pieces, is_retry)
        allows = (
            choice_of_end(prompt.facts, first, first + size, self._discourse)
            if chooses
            else constraint_for(facts, self._discourse)
        )
        drawn = yield Request(pieces, count, decoding, tokens, seed, self._extractor.finished, allows=allows)
        sentences = []
        for raw in dict.fromkeys(drawn):
            end, _, line = raw.partition(":") if chooses else (str(first + size), "", raw)
            told = prompt.facts[first : int(end)] if end.isdecimal() else []
            if told and (text := self._sentence_in(line, told, prompt.is_trained)):
                sentences.append(Sentence(text, told))
        return sentences

    def _sentence_in(self, raw: str, facts: Sequence[Statement], is_trained: bool) -> str | None:
        line = one_line(raw.partition("\n")[0])
        text = line if is_trained else self._extractor.unit(_ECHOED_RANGE.sub("", without_thinking(raw)))
        if not text or closed(text) != text:
            return None
        return with_right_articles(capitalised(text), "\n".join(part for fact in facts for part in fact.sources()))

    def _vetted(self, drawn: Sequence[Sentence]) -> list[tuple[float, Sentence]]:
        """Return those that pass, each with its merit. Every model's sentences are vetted here, in the same way."""
        sound = [one for one in drawn if not any(faults_in(*one, self._discourse)) and self._is_supported(one.text)]
        scored = zip(self.verify(sound) if sound else [], sound, strict=True)
        return [
            (score - _NEW_WORD_COST * len(new_words(*one, self._discourse)), one)
            for score, one in scored
            if score >= _CONVINCED
        ]

    def _is_supported(self, text: str) -> bool:
        return not self._evidence.unsupported(text)

    def _fall_back(self, fact: Statement) -> Sentence:
        own = Evidence([self._discourse.title, *fact.sources()], exact=True)
        for text in self._fallbacks(fact):
            if not fact.value or (is_told(text, fact) and self._is_supported(text) and not own.unsupported(text)):
                return Sentence(text, [fact])
        raise RecordError(f"facts[{fact.index}] cannot be told in a sentence that sctg-check would pass")

    def _fallbacks(self, fact: Statement) -> Iterator[str]:
        """A fact's own text that lacks its value is followed by a sentence that has it."""
        own = closed(capitalised(fact.text)) if fact.text else ""
        if own:
            yield own
        if template := self.options.templates.get(fact.type.casefold()):
            yield one_line(f"{own} {from_template(template, fact, self._discourse.title)}")
            self.options.warn(f"the template for {fact.type} is passed over where it says what the record does not")
        yield one_line(f"{own} {plain_sentence(fact, self._discourse.takes_pronoun(fact.subject))}")
        # Nothing but the fact's own parts, which cannot run together into a name or a date.
        parts = f"{own} {'; '.join(filter(None, (fact.subject, fact.type)))}: {fact.value}"
        yield closed(one_line(parts.lstrip(": ")))
