"""Penalties and sampling for a whole batch on a GPU, in a fixed number of operations and one transfer to the host.

The tokens are those that `LocalModel.extend` draws on a CPU, where it is the faster way, as it need not sort.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch

from sctg.runtime.backends.local import TRIED_TOKENS, Candidate, Draw, LocalModel
from sctg.runtime.backends.sampling import LEAST_PLAUSIBLE, OUT_OF_REACH

# Sums of integers are the same in any order, so a draw does not depend on how the device adds.
_FIXED_POINT = 2.0**40


class _Settings(NamedTuple):
    """How one candidate draws. For a batch, each number is a column of one tensor."""

    row: Any
    negative_row: Any
    guidance_scale: Any
    least_plausible: Any
    is_first: Any
    stop_penalty: Any
    stranger_penalty: Any
    temperature: Any
    top_k: Any
    top_p: Any
    uniform: Any


def _asks_the_host(draw: Draw) -> bool:
    """A guide or a constraint judges text, so the host chooses for it, from a shortlist of the likeliest tokens."""
    return bool(draw.request.guidance or draw.request.allows)


class DeviceSampler:
    def __init__(self, model: LocalModel) -> None:
        self._model, self._device = model, model.network.device
        self._never, self._never_first, self._stops = map(self._mask, (model.never, model.never_first, model.stops))

    def _mask(self, tokens: list[int]) -> torch.Tensor:
        return torch.from_numpy(np.isin(np.arange(self._model.vocabulary), tokens)).to(self._device)

    @cached_property
    def _strangers(self) -> torch.Tensor:
        return torch.from_numpy(self._model.no_common_word).to(self._device)

    @torch.inference_mode()
    def draw(self, logits: torch.Tensor, draws: Sequence[Draw]) -> None:
        rows = [(draw, candidate) for draw in draws for candidate in draw.candidates]
        settings, penalties = zip(*(self._describe(*row) for row in rows), strict=True)
        table = _Settings(*torch.tensor(settings, dtype=torch.float32, device=self._device)[:, :, None].unbind(1))
        scores = self._penalised(_guided(logits, table), table, penalties)
        wanted = min(TRIED_TOKENS, scores.shape[1]) if any(map(_asks_the_host, draws)) else 0
        best, shortlist = scores.topk(wanted)
        scores -= self._stops * table.stop_penalty + self._strangers * table.stranger_penalty
        is_greedy = all(one.top_k == 1 for one in settings)
        tokens = scores.argmax(1, keepdim=True) if is_greedy else _sample(scores, table)
        results = torch.cat([tokens.float(), shortlist.float(), best], dim=1).cpu().numpy()
        for (draw, candidate), result in zip(rows, results, strict=True):
            if _asks_the_host(draw):
                own = np.full(scores.shape[1], -np.inf, np.float32)
                own[result[1 : 1 + wanted].astype(int)] = result[1 + wanted :]
                self._model.choose([candidate], own, draw.prompt, draw.request)
            else:
                self._model.append(candidate, int(result[0]), draw.request)

    def _describe(self, draw: Draw, candidate: Candidate) -> tuple[_Settings, dict[int, float]]:
        """Return a candidate's settings, and what is taken from the logits of particular tokens."""
        model, request, written = self._model, draw.request, candidate.ids
        penalties: dict[int, float] = defaultdict(float)
        for tokens, amount in model.penalties(draw.prompt, written, request):
            for token in tokens:
                penalties[token] += amount
        decoding, stop_penalty, stranger_penalty = model.variation(written, request.decoding)
        if _asks_the_host(draw):
            sampling = 0.0, 0.0, 1.0, 1, 1.0, 0.0
        else:
            for token in set(draw.prompt) if stranger_penalty else ():  # The prompt's own names are no strangers.
                penalties[token] -= stranger_penalty * model.no_common_word[token]
            top_k = (decoding.top_k or model.vocabulary) if decoding.temperature else 1
            heat = max(decoding.temperature, 1e-6)
            sampling = stop_penalty, stranger_penalty, heat, top_k, decoding.top_p, candidate.random.random()
        guidance = draw.row, 1.0, -np.inf
        if draw.negative_row is not None:
            guidance = draw.negative_row, request.decoding.guidance_scale, LEAST_PLAUSIBLE
        return _Settings(draw.row, *guidance, not written, *sampling), penalties

    def _penalised(self, scores: torch.Tensor, table: _Settings, penalties: Sequence[dict[int, float]]) -> torch.Tensor:
        places = [row * scores.shape[1] + token for row, own in enumerate(penalties) for token in own]
        amounts = np.array([amount for own in penalties for amount in own.values()], np.float32)
        index = torch.from_numpy(np.array(places, np.int64)).to(self._device)
        scores.view(-1)[index] -= torch.from_numpy(amounts).to(self._device)
        return scores.masked_fill_(self._never | (self._never_first & (table.is_first > 0)), -torch.inf)


def _guided(logits: torch.Tensor, table: _Settings) -> torch.Tensor:
    own, negative = (logits[rows.long()[:, 0]] for rows in (table.row, table.negative_row))
    plausible = own >= own.amax(1, keepdim=True) + table.least_plausible
    return torch.where(plausible, negative + table.guidance_scale * (own - negative), own + OUT_OF_REACH)


def _sample(scores: torch.Tensor, table: _Settings) -> torch.Tensor:
    scores, tokens = scores.sort(dim=1, descending=True, stable=True)
    weights = ((scores - scores[:, :1]) / table.temperature).exp_()
    weights *= torch.arange(scores.shape[1], device=scores.device) < table.top_k
    mass = (weights * _FIXED_POINT).long().cumsum(1)
    total = mass[:, -1:]
    last = torch.searchsorted(mass, torch.minimum((table.top_p * total).long(), total))
    drawn = torch.searchsorted(mass, (table.uniform * mass.gather(1, last)).long(), right=True)
    return tokens.gather(1, torch.minimum(drawn, last))
