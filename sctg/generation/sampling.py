"""Draw one token, exactly as temperature, top-k and top-p define it."""

import torch

from sctg.core.schema import Decoding

# Sorting a whole vocabulary costs as much as running a small model, and the nucleus is nearly always this small.
_SHORTLIST = 512


def draw_token(logits: torch.Tensor, decoding: Decoding, uniform: float) -> int:
    """`uniform` is the caller's random number in [0, 1), so a draw does not depend on its batch."""
    if decoding.temperature == 0:
        return int(logits.argmax())
    chances = ((logits - logits.max()) / max(decoding.temperature, 1e-6)).softmax(0)
    size = min(decoding.top_k or _SHORTLIST, len(chances))
    top, tokens = chances.topk(size)
    if decoding.top_k:
        top = top / top.sum()
    elif top.sum() < decoding.top_p:
        top, tokens = chances.sort(descending=True)
    mass = top.cumsum(0)
    last = min(int(torch.searchsorted(mass, min(decoding.top_p, float(mass[-1])))), len(mass) - 1)
    return int(tokens[min(last, int(torch.searchsorted(mass, uniform * float(mass[last]), right=True)))])
