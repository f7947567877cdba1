"""Sampling from an encoder-decoder for many documents at once. Each prompt is new to it, so no cache is kept."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers.modeling_outputs import BaseModelOutput

from sctg.runtime.aliases import Network
from sctg.runtime.backend import Request
from sctg.runtime.backends.local import Candidate, Draw, LocalModel
from sctg.runtime.batch_limit import BatchLimit
from sctg.runtime.tokens import Codec

# Taking finished rows out copies the whole cache, so it waits until no more than this share is left.
_OPEN_SHARE = 0.7


class _Row(NamedTuple):
    document: int
    request: Request
    number: int


class EncoderDecoderBackend(LocalModel):
    """A pass has at most `batch_size` candidates, and fewer once the device has run out of memory."""

    def __init__(self, network: Network, codec: Codec, batch_size: int) -> None:
        super().__init__(network, codec)
        self.capacity, self._limit = batch_size, BatchLimit(batch_size)
        self._waiting: dict[int, Request] = {}

    def submit(self, document: int, request: Request) -> None:
        self._waiting[document] = request

    def collect(self) -> dict[int, list[str]]:
        rows = [_Row(document, one, number) for document, one in self._waiting.items() for number in range(one.count)]
        texts: dict[int, list[str]] = {document: [] for document in self._waiting}
        self._waiting = {}
        while rows:
            for candidate in self._limit.run(lambda: self._write(rows[: self._limit.size]), len(rows)):
                texts[rows.pop(0).document].append(candidate.text)
        return texts

    def release(self, document: int) -> None:
        self._waiting.pop(document, None)

    @torch.inference_mode()
    def _write(self, rows: Sequence[_Row]) -> list[Candidate]:
        prompts = [self.codec.prompt_ids(row.request.prompt) for row in rows]
        candidates = [Candidate.drawn_for(row.request, row.number) for row in rows]
        states, mask = self._encode(prompts)
        start = self.network.generation_config.decoder_start_token_id
        active, kept = list(range(len(rows))), None
        while True:
            last = [(candidates[index].ids or [start])[-1:] for index in active]
            output = self.network(
                encoder_outputs=BaseModelOutput(states),
                attention_mask=mask,
                decoder_input_ids=torch.tensor(last, device=self.network.device),
                cache=kept,
                use_cache=True,
            )
            kept = output.cache
            draws = [
                Draw([candidates[index]], prompts[index], rows[index].request, place)
                for place, index in enumerate(active)
                if not candidates[index].done
            ]
            self.draw(output.logits[:, -1].float(), draws)
            places = [place for place, index in enumerate(active) if not candidates[index].done]
            if not places:
                return candidates
            if len(places) <= _OPEN_SHARE * len(active):
                kept.batch_select_indices(torch.tensor(places, device=self.network.device))
                active, states, mask = [active[place] for place in places], states[places], mask[places]

    def _encode(self, prompts: Sequence[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
        """One prompt at a time: that needs no padding, and candidates share theirs."""
        device, encoder = self.network.device, self.network.get_encoder()
        encode = cache(lambda ids: encoder(input_ids=torch.tensor([ids], device=device)).last_hidden_state[0])
        states = pad_sequence([encode(tuple(prompt)) for prompt in prompts], batch_first=True)
        lengths = torch.tensor([len(prompt) for prompt in prompts], device=device)
        return states, (torch.arange(states.shape[1], device=device) < lengths[:, None]).long()
