"""What the back ends that run a model in this process share."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sctg.core.generation_config import Language
from sctg.core.schema import Decoding
from sctg.runtime.aliases import Logits, Network
from sctg.runtime.backend import Guidance, Request
from sctg.runtime.backends.sampling import draw_token, guided
from sctg.runtime.tokens import Codec

_PHRASE_TOKENS = 3
_GUIDED_TOKENS = 5
_OPENING_TOKENS, _OPENING_MASS = 2, 0.97
_STRANGER_PENALTY = 2.5
_SHORT_SENTENCE_TOKENS = 24
_ALLOWED_TOKENS, TRIED_TOKENS = 8, 200
_PROMPTS_KEPT = 2048
_NEGLIGIBLE = 5.0  # The log of how many times less likely.


def _likeliest_first(logits: NDArray[np.float32]) -> Iterator[int]:
    """The first is mostly all that is needed, so the rest are sorted only when asked for."""
    yield (best := int(logits.argmax()))
    tried = min(TRIED_TOKENS, len(logits))
    tokens = logits.argpartition(-tried)[-tried:]
    yield from (
        token for token in tokens[np.argsort(-logits[tokens])].tolist() if token != best and logits[token] > -np.inf
    )


@dataclass
class Candidate:
    random: random.Random
    ids: list[int] = field(default_factory=list)
    text: str = ""
    done: bool = False

    @classmethod
    def drawn_for(cls, request: Request, number: int) -> Self:
        return cls(random.Random(f"{request.seed}/{number}"))


class Draw(NamedTuple):
    """Candidates with the same tokens so far, their row of the logits, and the row for the negative prompt, if any."""

    candidates: Sequence[Candidate]
    prompt: list[int]
    request: Request
    row: int
    negative_row: int | None = None


class LocalModel:
    language = Language()

    def __init__(self, network: Network, codec: Codec) -> None:
        self.network, self.codec = network, codec
        self.count, self.prompt_room = codec.count, codec.prompt_room
        tokenizer, configured = codec.tokenizer, network.generation_config.eos_token_id
        ends = {tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])}
        self.vocabulary: int = network.get_output_embeddings().weight.shape[0]
        vocabulary = range(self.vocabulary)
        special = {token for token, added in tokenizer.added_tokens_decoder.items() if added.special}
        unnamed = vocabulary[len(tokenizer) :]
        self.end_tokens = sorted(token for token in ends if token in vocabulary)
        self.never = sorted(
            token for token in {*special, *tokenizer.all_special_ids, *unnamed} - ends if token in vocabulary
        )
        line_breaks = {ids[0] for ids in map(codec.encode, ("\n", "\n\n")) if len(ids) == 1}
        self.never_first = sorted({*self.end_tokens, *line_breaks})
        self._text_of = cache(lambda token: re.sub("^[Ġ▁]+", " ", tokenizer.convert_ids_to_tokens(token)))
        self.stops = [ids[-1] for ids in map(codec.encode, ("it.", 'it."', "it.”")) if len(ids) == 2]
        self._content_words = lru_cache(maxsize=_PROMPTS_KEPT)(self._find_content_words)
        self._is_content = cache(lambda token: self.language.is_content(self._text_of(token).lower()))
        self.draw: Callable[[Logits, Sequence[Draw]], None] = self._draw_on_host
        if str(network.device) != "cpu":
            from sctg.runtime.backends.device_sampler import DeviceSampler

            self.draw = DeviceSampler(self).draw

    def _draw_on_host(self, logits: Logits, draws: Sequence[Draw]) -> None:
        rows = np.asarray(logits)
        for candidates, prompt, request, row, negative in draws:
            scale = request.decoding.guidance_scale
            self.extend(
                candidates, rows[row] if negative is None else guided(rows[row], rows[negative], scale), prompt, request
            )

    def extend(
        self, group: Sequence[Candidate], logits: NDArray[np.float32], prompt: list[int], request: Request
    ) -> None:
        """Draw a token for each of the candidates, which have the same tokens so far."""
        written = group[0].ids
        logits[self.never if written else self.never + self.never_first] = -np.inf
        for tokens, amount in self.penalties(prompt, written, request):
            logits[tokens] -= amount
        self.choose(group, logits, prompt, request)

    def penalties(self, prompt: list[int], written: list[int], request: Request) -> Iterator[tuple[list[int], float]]:
        """Yield tokens, and what is taken from their logits."""
        if request.decoding.phrase_penalty:
            yield self.repeating_words(prompt + written), request.decoding.phrase_penalty
        if request.decoding.presence_penalty:
            yield self.used_words(request, prompt, written), request.decoding.presence_penalty

    def choose(
        self, group: Sequence[Candidate], logits: NDArray[np.float32], prompt: list[int], request: Request
    ) -> None:
        """Like `extend`, for logits that have had their penalties."""
        written = group[0].ids
        if request.guidance:
            self.steer(logits, written, request.guidance)
        if request.allows:
            self.constrain(logits, written, request.allows, _ALLOWED_TOKENS if request.decoding.samples else 1)
        decoding = self.vary(logits, prompt, written, request.decoding)
        for candidate in group:
            self.append(candidate, draw_token(logits, decoding, candidate.random.random()), request)

    def append(self, candidate: Candidate, token: int, request: Request) -> None:
        candidate.done = token in self.end_tokens
        if not candidate.done:
            candidate.ids.append(token)
            candidate.text = self.codec.decode(candidate.ids)
            candidate.done = len(candidate.ids) >= request.max_tokens or request.finished(candidate.text)

    def constrain(
        self, logits: NDArray[np.float32], written: Sequence[int], allows: Callable[[str], bool], wanted: int
    ) -> None:
        """Leave only the likeliest `wanted` tokens that are allowed, or end the text if there is none.

        A word that has been begun is corrected at any price. But a model that is kept from the only word it wants
        finds a way round, such as a misspelling, so it is better stopped.
        """
        kept: list[int] = []
        least = -np.inf
        for rank, token in enumerate(_likeliest_first(logits)):
            if len(kept) == wanted or logits[token] < least:
                break
            text = self.codec.decode([*written, token]) + "\n" * (token in self.end_tokens)
            # A token may hold only some of a character's bytes.
            kept += [token] if allows(text.rstrip("\ufffd")) else []
            if kept or (not rank and self.codec.opens_word(token)):
                least = max(least, logits[token] - _NEGLIGIBLE)
        scores = logits[kept] if kept else 0
        logits[:] = -np.inf
        logits[kept or self.end_tokens[:1] or [0]] = scores

    def variation(self, written: Sequence[int], decoding: Decoding) -> tuple[Decoding, float, float]:
        """Narrow sampling opens most sentences alike, and ends them early.

        Return how to draw the next token, the penalty for a full stop, and that for a stranger's name.
        """
        if not decoding.samples:
            return decoding, 0.0, 0.0
        stop_penalty = decoding.stop_penalty * (len(written) < _SHORT_SENTENCE_TOKENS)
        if not decoding.opening_temperature or len(written) >= _OPENING_TOKENS:
            return decoding, stop_penalty, 0.0
        # Most of the unlikely openings are strangers' names, which would lead off the subject.
        freer = replace(decoding, temperature=decoding.opening_temperature, top_p=max(decoding.top_p, _OPENING_MASS))
        return freer, stop_penalty, _STRANGER_PENALTY

    def vary(
        self, logits: NDArray[np.float32], prompt: list[int], written: Sequence[int], decoding: Decoding
    ) -> Decoding:
        """Apply the `variation` in place, and return how to draw."""
        decoding, stop_penalty, stranger_penalty = self.variation(written, decoding)
        logits[self.stops] -= stop_penalty
        if stranger_penalty:
            is_strange = self.no_common_word.copy()
            is_strange[prompt] = False
            logits[is_strange] -= stranger_penalty
        return decoding

    def used_words(self, request: Request, prompt: Sequence[int], written: Sequence[int]) -> list[int]:
        """Return the tokens that the presence penalty is for.

        The prompt's first piece holds the subject, so its words are spared. So are names, since to avoid one a model
        brings in a stranger. Neither is spared a second time within one continuation.
        """
        return [*self._content_words(request.prompt[0], tuple(prompt)).union(filter(self._is_content, written))]

    def _find_content_words(self, subject: str, prompt: tuple[int, ...]) -> set[int]:
        earlier = set(prompt).difference(self.codec.encode(subject))
        return {token for token in earlier if self.language.is_content(self._text_of(token))}

    @cached_property
    def no_common_word(self) -> NDArray[np.bool_]:
        flags = np.ones(self.vocabulary, dtype=bool)
        tokens = self.codec.tokenizer.convert_ids_to_tokens(range(min(len(flags), len(self.codec.tokenizer))))
        flags[: len(tokens)] = [not self.language.is_usual(re.sub("^[Ġ▁]+", " ", piece)) for piece in tokens]
        return flags

    def steer(self, logits: NDArray[np.float32], written: Sequence[int], guidance: Guidance) -> None:
        """Leave only the likeliest tokens, scored in place by p(token)^(1-a) * fit(text with the token)^a."""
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
