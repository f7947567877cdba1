"""Records or pairs to the token sequences that a generator trains on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sctg.instructions.inline import Outline, Window, unit_line
from sctg.instructions.paper import fit_prompt
from sctg.runtime.sequences import CausalExample, Contrast, GeneratorExample, Seq2SeqExample
from sctg.runtime.tokens import Codec

# Reading a unit twice doubles its cost, and its role is mostly settled by then.
_CONTRASTED_TOKENS = 16


class Emphasis(NamedTuple):
    """How much a unit counts in the loss, and the tag of a wrong role under which it should be less likely."""

    weight: float = 1.0
    wrong_tag: str = ""


class ExampleMaker:
    """Cuts long documents as generation does, so that training sees the prompts that generation will."""

    def __init__(self, codec: Codec, max_unit_tokens: int, branching: bool) -> None:
        self._codec, self._branching = codec, branching
        self._max_unit_tokens = max_unit_tokens if codec.encoder_decoder else min(max_unit_tokens, codec.context // 2)

    def paper(self, prompt: str, text: str) -> GeneratorExample:
        completion = self._completion(f"{text.strip()}\n")
        room = self._codec.prompt_room(len(completion))
        return self._single(self._codec.prompt_ids(fit_prompt(prompt, self._codec.count, room)), completion)

    def inline(
        self, outline: Outline, texts: Sequence[str], first: int = 0, emphases: Sequence[Emphasis] = ()
    ) -> Iterator[GeneratorExample]:
        """Yield as few examples as the context allows for the units from `first` on."""
        codec = self._codec
        completions = [self._completion(unit_line(text)) for text in texts]
        window = Window(outline, codec.count, codec.prompt_room(max(map(len, completions), default=0)))
        local = outline.mode == "local"
        example = CausalExample()
        for index in range(first, len(texts)):
            prompt = codec.prompt_ids(window.prompt(texts[:index]))
            if codec.encoder_decoder or (local and not (self._branching and len(texts) - first > 1)):
                yield self._single(prompt, completions[index])
                continue
            if prompt[: len(example.trunk)] != example.trunk or len(prompt) == len(example.trunk):
                yield example
                example = CausalExample()
            request = len(prompt) - codec.count(outline.tags[index])
            example.extend(prompt[len(example.trunk) : request])
            weight, wrong_tag = emphases[index] if emphases else Emphasis()
            opening = completions[index][:_CONTRASTED_TOKENS] if wrong_tag and self._branching else []
            wrong = example.extend(codec.encode(wrong_tag), opening, -index - 1, weight=0) if opening else 0
            own = example.extend(prompt[request:], completions[index], index + 1 if local else 0, weight)
            example.contrasts += [Contrast(wrong, own, len(opening))] if opening else []
        if example.ids:
            yield example

    def _completion(self, text: str) -> list[int]:
        """A unit that is too long loses its end mark with its tail, so the model never learns to stop there."""
        if self._codec.encoder_decoder:
            return [*self._codec.encode(text.strip()), *self._codec.suffix][: self._max_unit_tokens]
        return list(self._codec.encode(text)[: self._max_unit_tokens])

    def _single(self, prompt: list[int], completion: list[int]) -> GeneratorExample:
        if self._codec.encoder_decoder:
            return Seq2SeqExample(prompt, completion)
        example = CausalExample()
        example.extend(prompt, completion)
        return example
