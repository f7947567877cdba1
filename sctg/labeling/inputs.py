"""What an encoder is given: the tokens and cues of each sentence, and the windows in which it reads a document."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sctg.labeling.cues import cues_of
from sctg.runtime.aliases import Network, Tokenizer

POOLS = 3
_MAX_TOKENS = 128
_MAX_CHARACTERS = 16 * _MAX_TOKENS
# The title and the first unit are in every window, since a role says how a sentence bears on those.
_ALWAYS_IN_VIEW = 2


def pooled_layers(depth: int) -> tuple[int, int, int]:
    """Three depths, since the last layer keeps a sentence's topic and drops its tense."""
    return depth // 3, 2 * depth // 3, depth


class Inputs:
    def __init__(self, network: Network, tokenizer: Tokenizer, cues: Sequence[str], window: int) -> None:
        self.tokenizer = tokenizer
        self._cue_columns = {cue: column for column, cue in enumerate(cues)}
        # RoBERTa keeps two positions for itself. T5 names no limit, and XLNet's is -1.
        limit = getattr(network.config, "max_position_embeddings", -1)
        positions = limit - 2 if limit > 0 else 10**6
        self.window: int = min(window, positions)
        self._max_tokens = min(_MAX_TOKENS, self.window // (_ALWAYS_IN_VIEW + 2) if window else positions)

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        heads = [text[:_MAX_CHARACTERS] for text in texts]
        encoded = self.tokenizer(heads, truncation=True, max_length=self._max_tokens, split_special_tokens=True)
        return [ids or [0] for ids in encoded["input_ids"]]

    def cues(self, texts: Sequence[str]) -> NDArray[np.float32]:
        cues = np.zeros((len(texts), len(self._cue_columns)), np.float32)
        for row, text in enumerate(texts):
            found = cues_of(text[:_MAX_CHARACTERS]) & self._cue_columns.keys()
            cues[row, [self._cue_columns[cue] for cue in found]] = 1.0
        return cues


def windows(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Yield runs of rows, of about equal length, that each fit `size` tokens with the rows that are always in view."""
    head = list(range(min(_ALWAYS_IN_VIEW, len(lengths))))
    room, rest = size - sum(lengths[: len(head)]), sum(lengths[len(head) :])
    aim = rest / max(1, -(-rest // room))
    run: list[int] = []
    filled = 0
    for row in range(len(head), len(lengths)):
        if filled >= aim or filled + lengths[row] > room:
            yield head + run
            run, filled = [], 0
        run.append(row)
        filled += lengths[row]
    yield head + run
