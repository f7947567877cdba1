"""Keep one of the candidates for a unit."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from sctg.core.repetition import UnitHistory, stutters
from sctg.english.ingredients import unlisted
from sctg.english.splitting import split_sentences


class RoleFit(Protocol):
    def fit(self, written: Sequence[str], candidates: Sequence[str], role: str) -> list[float]:
        """Return the chance that each candidate, coming after `written`, has the role."""


class Ranker(Protocol):
    name: str

    def follow(self, title: str) -> RoleFit: ...


class Guide(Protocol):
    name: str

    def fit_alone(self, texts: Sequence[str], role: str) -> list[float]:
        """Return the chance that each text, which may be unfinished, has the role."""


class Choice(NamedTuple):
    """`fit` is the chance that the text has the role, and 1 where nothing was ranked."""

    text: str
    fit: float


class Chooser:
    """Chooses for one document."""

    def __init__(self, title: str, ranker: Ranker | None, ingredients: Sequence[str] = ()) -> None:
        self.written: list[str] = []
        self._foods = [title, *ingredients] if ingredients else []
        self._history = UnitHistory()
        self._role_fit = ranker.follow(title) if ranker else None

    def best(self, candidates: Sequence[str], role: str) -> Choice | None:
        """Return the best fit for the role among the candidates that are sound, if any is."""
        sound = [text for text in dict.fromkeys(candidates) if self._is_sound(text)]
        fits = self._role_fit.fit(self.written, sound, role) if self._role_fit and sound else [1.0] * len(sound)
        return max(map(Choice, sound, fits), key=lambda choice: choice.fit, default=None)

    def least_repetitive(self, candidates: Sequence[str]) -> str | None:
        return min(candidates, key=self._history.overlap, default=None)

    def keep(self, text: str) -> None:
        self.written.append(text)
        self._history.add(text)

    def _is_sound(self, text: str) -> bool:
        starts_midway = text.split()[0].lstrip("\"“'‘(").islower()
        if starts_midway or (self._foods and unlisted(self._foods, text)):
            return False
        return self._history.overlap(text) < 1 and not any(map(stutters, split_sentences(text)))
