"""Draw one token, exactly as temperature, top-k and top-p define it."""

import numpy as np
from numpy.typing import NDArray

from sctg.core.schema import Decoding

_LOWEST_EXPONENT = -80.0  # Any lower gives subnormal floats, which are slow.
LEAST_PLAUSIBLE = -4.6  # The log of a token's probability over that of the likeliest.
OUT_OF_REACH = -1e4


def draw_token(logits: NDArray[np.float32], decoding: Decoding, uniform: float) -> int:
    """`uniform` is the caller's random number in [0, 1), so a draw does not depend on its batch."""
    if decoding.temperature == 0:
        return int(logits.argmax())
    exponents = (logits - logits.max()) / np.float32(max(decoding.temperature, 1e-6))
    weights = np.exp(np.maximum(exponents, _LOWEST_EXPONENT))
    if 0 < decoding.top_k < len(weights):
        tokens = weights.argpartition(-decoding.top_k)[-decoding.top_k :]
        total = float(weights[tokens].sum())
    else:
        # Sorting a whole vocabulary costs as much as running a small model. The tokens under this bar weigh less
        # together than what top-p leaves out.
        total = float(weights.sum())
        tokens = np.flatnonzero(weights >= min(1.0, (1 - decoding.top_p) * total / len(weights)))
    tokens = tokens[np.argsort(-weights[tokens])]
    mass = weights[tokens].cumsum(dtype=np.float64)
    last = min(int(mass.searchsorted(decoding.top_p * total)), len(mass) - 1)
    return int(tokens[min(last, int(mass.searchsorted(uniform * mass[last], side="right")))])


def guided(logits: NDArray[np.float32], negative: NDArray[np.float32], scale: float) -> NDArray[np.float32]:
    """Classifier-free guidance. As in contrastive decoding, a token that was implausible stays out of reach."""
    plausible = logits >= logits.max() + LEAST_PLAUSIBLE
    return np.where(plausible, negative + np.float32(scale) * (logits - negative), logits + np.float32(OUT_OF_REACH))
