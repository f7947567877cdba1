"""What a generator learns of each unit's role. Next-token loss alone hardly rewards reading a tag."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sctg.generation.corpus import Document
from sctg.generation.examples import Emphasis
from sctg.instructions.document import PLAIN, PLAIN_TAG, tag
from sctg.instructions.inline import Outline


@dataclass(frozen=True)
class Objective:
    """A unit is shown without its role when its label is below `min_confidence`, or by the chance `role_dropout`.

    That also teaches the model to write with no role, which classifier-free guidance needs. With a `balance` of 0 each
    unit counts alike, and with 1 each role does. `discriminative` is the weight of GeDi's term in the loss.
    """

    min_confidence: float = 0.0
    role_dropout: float = 0.0
    balance: float = 0.0
    discriminative: float = 0.0


class Tagger:
    """Chooses the tag and the emphasis of each unit of a corpus."""

    def __init__(self, objective: Objective, documents: Sequence[Document], seed: int) -> None:
        self._objective, self._random = objective, random.Random(seed)
        sure = (zip(document.brief.plan, self._sure(document), strict=True) for document in documents)
        self._counts = Counter(tag(role) for units in sure for role, is_sure in units if is_sure)
        weights = {name: count**-objective.balance for name, count in self._counts.items()}
        total = sum(weights[name] * count for name, count in self._counts.items())
        self._weights = {name: weight * self._counts.total() / total for name, weight in weights.items()}

    def _sure(self, document: Document) -> list[bool]:
        confidences = document.confidences or [1.0] * len(document.texts)
        return [confidence >= self._objective.min_confidence for confidence in confidences]

    def tagged(self, document: Document, mode: str) -> tuple[Outline, list[Emphasis]]:
        outline = Outline.of(document.brief, mode)
        if mode == PLAIN:
            return outline, []
        shown = [sure and self._random.random() >= self._objective.role_dropout for sure in self._sure(document)]
        tags = tuple(own if is_shown else PLAIN_TAG for own, is_shown in zip(outline.tags, shown, strict=True))
        return replace(outline, tags=tags), [Emphasis(self._weights.get(own, 1.0), self._wrong(own)) for own in tags]

    def _wrong(self, own: str) -> str:
        others = [name for name in self._counts if name != own]
        if own == PLAIN_TAG or not (others and self._objective.discriminative):
            return ""
        # A common role is the likelier mistake, but a rare one must also learn what it is not.
        return self._random.choices(others, [self._counts[name] ** 0.5 for name in others])[0]
