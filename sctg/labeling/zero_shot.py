"""Roles from their definitions alone, as a multiple-choice question to a local instruction-tuned model."""

import math
from collections.abc import Sequence
from string import ascii_uppercase

import torch

from sctg.core.errors import ModelError
from sctg.core.schema import NO_ROLE, Schema
from sctg.english.sentences import CLOSERS
from sctg.instructions.document import as_text
from sctg.instructions.questions import multiple_choice_frame
from sctg.labeling.corpus import Documents, Prediction
from sctg.runtime.devices import choose_device, choose_precision, set_precision
from sctg.runtime.networks import load_network
from sctg.runtime.tokens import Codec

_CONTEXT = 2048
_UNIT_TOKENS = 128
# How much it counts that a unit stands where its role does, in a schema that lists its roles in order.
_ORDER_WEIGHT = 5.0
# A model favours some answers whatever it is asked, so part of the mean over a document's units is subtracted.
# That mean is taken as if there were two more units with no leaning, or a lone unit would be left with nothing.
_BIAS_SHARE, _SHORT_DOCUMENT = 0.7, 2
_MOST_WORDS_OF_NONE = 10
# A small model seldom prefers "none", even for "Dear Mrs Oke". These are the odds, by how a short unit ends.
_ODDS_OF_NONE = {"sentence": 1.0, "fragment": 13.0, "comma": 100.0}


class ZeroShotLabeler:
    def __init__(
        self, model: str, schema: Schema, device: str = "auto", batch_size: int = 32, precision: str = "auto"
    ) -> None:
        if len(schema.roles) > len(ascii_uppercase):
            raise ModelError(f"a local model can choose among {len(ascii_uppercase)} roles at most; use --endpoint")
        self.name, self.schema, self.batch_size = model, schema, batch_size
        where = choose_device(device, precision)
        network, tokenizer = load_network(model, writes_text=True)
        self._codec = codec = Codec(network, tokenizer, _CONTEXT, chat=True)
        set_precision(network, choose_precision(precision, where))
        self._network = network.to(where)
        letters = ascii_uppercase[: len(schema.roles)]
        self._head, self._tail = multiple_choice_frame(schema, letters)
        if codec.count(self._head + self._tail) > codec.prompt_room(_UNIT_TOKENS + 2) - _UNIT_TOKENS:
            raise ModelError(f"the definitions of the schema {schema.name} do not fit the context of {model}")
        self._answers = [self._up_to(letter) for letter in letters]
        letter = (ascii_uppercase + "0")[len(letters)]
        self._with_none = multiple_choice_frame(schema, letters + letter)[1], [*self._answers, self._up_to(letter)]

    def _up_to(self, letter: str) -> tuple[int, ...]:
        """Return the tokens of "(A)" as far as its letter. One vocabulary has "(" and "A", and another "(A"."""
        ids = self._codec.encode(f"({letter})")
        for end in range(1, len(ids) + 1):
            if letter in self._codec.decode(ids[:end]).upper():
                return ids[:end]
        raise ModelError(f"the tokenizer of {self.name} cannot write the answer ({letter})")

    def predict(self, documents: Documents) -> list[Prediction]:
        return [self._label(texts) for _, texts in documents]

    @torch.inference_mode()
    def _label(self, texts: Sequence[str]) -> list[tuple[str, float]]:
        chances = [self._chance_of_none(text) for text in texts]
        roles = iter(self._roles([text for text, chance in zip(texts, chances, strict=True) if chance < 0.5]))
        return [next(roles) if chance < 0.5 else (NO_ROLE, chance) for chance in chances]

    def _chance_of_none(self, text: str) -> float:
        """Only a short unit is asked about, since the extra option makes the choice among the roles worse."""
        if len(text.split()) > _MOST_WORDS_OF_NONE:
            return 0.0
        last = text.strip().rstrip(CLOSERS)[-1:]
        form = "comma" if last in ",:" else "sentence" if last in ".!?…" else "fragment"
        scores = self._answer(text, with_none=True)
        scores[-1] += math.log(_ODDS_OF_NONE[form])
        return float(scores.softmax(0)[-1])

    def _roles(self, texts: Sequence[str]) -> list[tuple[str, float]]:
        if not texts:
            return []
        scores = torch.stack([self._answer(text) for text in texts]).log_softmax(1)
        scores -= _BIAS_SHARE * scores.sum(0) / (len(texts) + _SHORT_DOCUMENT)
        if self.schema.in_order and len(texts) > 1:
            units, roles = ((torch.arange(count) + 0.5) / count for count in scores.shape)
            scores -= _ORDER_WEIGHT * (units[:, None] - roles) ** 2
        probs, columns = scores.softmax(1).max(1)
        return [(self.schema.role_ids[c], p) for c, p in zip(columns.tolist(), probs.tolist(), strict=True)]

    def _answer(self, text: str, with_none: bool = False) -> torch.Tensor:
        tail, answers = self._with_none if with_none else (self._tail, self._answers)
        codec = self._codec
        shown = as_text(text[: 16 * _UNIT_TOKENS], self.schema)
        while codec.count(shown) > _UNIT_TOKENS:
            shown = shown[: len(shown) * 7 // 8]
        prompt = codec.prompt_ids([self._head + shown + tail])
        # Answers that differ only in their last token, as most do, share a pass.
        read = {stem: self._read(prompt, stem) for stem in {answer[:-1] for answer in answers}}
        return torch.stack([read[answer[:-1]][range(len(answer)), list(answer)].sum() for answer in answers])

    def _read(self, prompt: list[int], stem: Sequence[int]) -> torch.Tensor:
        """Return the log probabilities of the next token, after the prompt and after each token of the stem."""
        network = self._network
        rows = {"input_ids": [*prompt, *stem]}
        if self._codec.encoder_decoder:
            rows = {"input_ids": prompt, "decoder_input_ids": [network.generation_config.decoder_start_token_id, *stem]}
        inputs = {name: torch.tensor([row], device=network.device) for name, row in rows.items()}
        logits: torch.Tensor = network(**inputs, use_cache=False).logits[0, -len(stem) - 1 :]
        return logits.float().log_softmax(1).cpu()
