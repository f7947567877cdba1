"""Use the knowledge that a document nearly always has a certain role somewhere."""

import numpy as np
from numpy.typing import NDArray

# Both were chosen on NewsDiscourse's validation articles.
_ODDS_OF_LIKELIEST, _ODDS_OF_EARLIER = 6.0, 1 / 3


def anchored(probs: NDArray[np.float32], column: int) -> NDArray[np.float32]:
    """Favour the document's likeliest unit for the role, over its other roles and over the units before it.

    Judged one by one, every unit may fall short of the role. And even after training on moved units, a labeller is
    too ready to find a lead in an opening.
    """
    weighted, likeliest = probs.copy(), int(probs[:, column].argmax())
    weighted[likeliest, column] *= _ODDS_OF_LIKELIEST
    weighted[:likeliest, column] *= _ODDS_OF_EARLIER
    weighted /= weighted.sum(1, keepdims=True)
    return weighted
