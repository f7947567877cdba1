"""What the back ends that run a model in this process share."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sctg.generation.backend import Guidance, Request
from sctg.generation.sampling import draw_token
from sctg.models.networks import Network
from sctg.models.tokens import Codec

_PHRASE_TOKENS = 3
_GUIDED_TOKENS = 5


@dataclass
class Candidate:
    random: random.Random
    ids: list[int] = field(default_factory=list)
    text: str = ""
    done: bool = False

    @classmethod
    def drawn_for(cls, request: Request, number: int) -> Self:
        return cls(random.Random(f"{request.seed}/{number}"))


class LocalModel:
    def __init__(self, network: Network, codec: Codec) -> None:
        self.network, self.codec = network, codec
        self.count, self.prompt_room = codec.count, codec.prompt_room
        tokenizer, configured = codec.tokenizer, network.generation_config.eos_token_id
        ends = {tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])}
        vocabulary = range(network.get_output_embeddings().weight.shape[0])
        special = {token for token, added in tokenizer.added_tokens_decoder.items() if added.special}
        unnamed = vocabulary[len(tokenizer) :]
        self.end_tokens = sorted(token for token in ends if token in vocabulary)
        self.never = sorted(
            token for token in {*special, *tokenizer.all_special_ids, *unnamed} - ends if token in vocabulary
        )
        line_breaks = {ids[0] for ids in map(codec.encode, ("\n", "\n\n")) if len(ids) == 1}
        self.never_first = sorted({*self.end_tokens, *line_breaks})

    def extend(
        self, group: Sequence[Candidate], logits: NDArray[np.float32], prompt: list[int], request: Request
    ) -> None:
        """Draw a token for each of the candidates, which have the same tokens so far."""
        written = group[0].ids
        logits[self.never] = -np.inf
        logits[self.repeating_words(prompt + written)] -= request.decoding.phrase_penalty
        if not written:
            logits[self.never_first] = -np.inf
        if request.guidance:
            self.steer(logits, written, request.guidance)
        for candidate in group:
            token = draw_token(logits, request.decoding, candidate.random.random())
            candidate.done = token in self.end_tokens
            if not candidate.done:
                candidate.ids.append(token)
                candidate.text = self.codec.decode(candidate.ids)
                candidate.done = len(candidate.ids) >= request.max_tokens or request.finished(candidate.text)

    def steer(self, logits: NDArray[np.float32], written: Sequence[int], guidance: Guidance) -> None:
        """Leave only the likeliest tokens, scored in place by p(token)^(1-a) * p(role | text with the token)^a."""
        tokens = logits.argpartition(-_GUIDED_TOKENS)[-_GUIDED_TOKENS:]
        tokens = np.sort(tokens[np.isfinite(logits[tokens])])
        fits = guidance.fit([self.codec.decode([*written, token]) for token in tokens.tolist()])
        scores = (1 - guidance.weight) * logits[tokens] + guidance.weight * np.log(np.maximum(fits, 1e-30))
        logits[:] = -np.inf
        logits[tokens] = scores

    def repeating_words(self, ids: Sequence[int]) -> list[int]:
        """Return each token that would carry on a phrase which is already in `ids`.

        A token inside a word is spared, or names would come out misspelled on their second mention.
        """
        tail = ids[-_PHRASE_TOKENS:]
        places = [place for place, token in enumerate(ids[:-1], 1) if token == tail[-1] and place >= _PHRASE_TOKENS]
        followers = {ids[place] for place in places if ids[place - _PHRASE_TOKENS : place] == tail}
        return [token for token in followers if self.codec.opens_word(token)]
