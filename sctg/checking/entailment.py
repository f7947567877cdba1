"""Whether a unit follows from its source, for what matching cannot see: a negation, or two values swapped."""

from collections.abc import Callable, Sequence

import torch

from sctg.core.errors import ModelError
from sctg.core.text import one_line
from sctg.english.sources import Source
from sctg.english.splitting import split_sentences
from sctg.english.words import FUNCTION_WORDS, stem, words_in
from sctg.runtime.batch_limit import BatchLimit
from sctg.runtime.devices import choose_device
from sctg.runtime.networks import load_classifier

_PREMISES = 3
_TOKENS = 384
_CONTRADICTED = 0.5


def _terms(text: str) -> set[str]:
    return {stem(word) for word in words_in(text) if word not in FUNCTION_WORDS}


class EntailmentModel:
    """`describe` gives a record's facts as sentences."""

    def __init__(
        self, name: str, describe: Callable[[Source], list[str]], device: str = "auto", batch_size: int = 8
    ) -> None:
        self.name, self._describe, self._limit = name, describe, BatchLimit(batch_size)
        network, self._tokenizer = load_classifier(name, choose_device(device).type)
        columns = {label.lower(): column for column, label in network.config.id2label.items()}
        if not {"entailment", "contradiction"} <= columns.keys():
            raise ModelError(f"{name} is no entailment model: it has no classes entailment and contradiction")
        self._network = network
        self._columns = [columns["entailment"], columns["contradiction"]]

    def unsupported(self, source: Source, units: Sequence[str]) -> list[int]:
        sentences = [*self._describe(source), *map(one_line, split_sentences(source.text))] or [source.title]
        terms = list(map(_terms, sentences))
        pairs = []
        for unit in units:
            wanted, chosen = _terms(unit), list[int]()
            # Each further sentence has to bring a word of the unit that the earlier ones lack.
            while len(chosen) < _PREMISES:
                shared = [len(one & wanted) for one in terms]
                best = shared.index(max(shared))
                if chosen and not shared[best]:
                    break
                chosen.append(best)
                wanted -= terms[best]
            pairs.append((" ".join(sentences[index] for index in sorted(chosen)), unit))
        probs: list[list[float]] = []
        while rest := pairs[len(probs) :]:
            probs += self._limit.run(lambda: self._probs(rest[: self._limit.size]), len(rest))
        return [index for index, (_, against) in enumerate(probs) if against > _CONTRADICTED]

    @torch.inference_mode()
    def _probs(self, pairs: Sequence[tuple[str, str]]) -> list[list[float]]:
        premises, claims = (list(side) for side in zip(*pairs, strict=True))
        options = {"padding": True, "truncation": True, "max_length": _TOKENS, "split_special_tokens": True}
        inputs = self._tokenizer(premises, claims, return_tensors="pt", **options).to(self._network.device)
        probs: list[list[float]] = self._network(**inputs).logits.softmax(1)[:, self._columns].tolist()
        return probs
