"""Whether a sentence follows from its source, for what matching cannot see: a swap, a negation or an addition."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from sctg.checking.retrieval import PREMISE_WORDS, Describe, Passage, SourceIndex, passages_in
from sctg.core.errors import RecordError
from sctg.core.streams import raise_errors
from sctg.english.language import parse_yes_or_no
from sctg.english.sources import Source
from sctg.instructions.questions import support_prompt
from sctg.runtime.asking import Ask
from sctg.runtime.catalog import find_folder

DEFAULT_CHECKER = "claim-checker"
DEFAULT_THRESHOLD = 0.9
_SERVER_PREMISE_WORDS = 1200


class Verdict(NamedTuple):
    """`doubt` is the chance that the source contradicts the sentence or does not say it."""

    unit: int
    sentence: str
    doubt: float
    evidence: list[Passage]


class Entailer(ABC):
    """Holds each sentence against the part of the source that bears on it."""

    premise_words = PREMISE_WORDS

    def __init__(self, name: str, describe: Describe, threshold: float = DEFAULT_THRESHOLD) -> None:
        self.name, self._describe, self.threshold = name, describe, threshold

    @abstractmethod
    def _doubts(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Judge pairs of a premise and a claim."""

    def verdicts(self, source: Source, units: Sequence[str]) -> list[Verdict]:
        index = SourceIndex(source, self._describe, self.premise_words)
        claims = [(at, one.text, index.premise(one.text)) for at, unit in enumerate(units) for one in passages_in(unit)]
        doubts = self._doubts([(premise.text, claim) for _, claim, premise in claims])
        return [Verdict(at, claim, doubt, one.evidence) for (at, claim, one), doubt in zip(claims, doubts, strict=True)]

    def flags(self, verdict: Verdict) -> bool:
        return verdict.doubt > self.threshold

    def unsupported(self, source: Source, units: Sequence[str]) -> list[int]:
        """Return the index of each unit that does not follow from the source."""
        return sorted({verdict.unit for verdict in self.verdicts(source, units) if self.flags(verdict)})


class EntailmentModel(Entailer):
    """`name` is a checker from sctg-train, or any entailment model."""

    def __init__(
        self,
        name: str,
        describe: Describe,
        device: str = "auto",
        batch_size: int = 8,
        threshold: float = DEFAULT_THRESHOLD,
    ) -> None:
        from sctg.runtime.batch_limit import BatchLimit
        from sctg.runtime.entailment import load_entailment

        super().__init__(name, describe, threshold)
        self._network = load_entailment(find_folder(name) or name, device)
        # A CPU gains nothing from a batch, and pays for its padding.
        self._limit = BatchLimit(1 if self._network.network.device.type == "cpu" else batch_size)

    def _doubts(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [1 - chance for chance in self._limit.map(self._network.probabilities, pairs)]


class AskedEntailer(Entailer):
    """A server gives no probabilities, so its doubt is 0 or 1."""

    premise_words = _SERVER_PREMISE_WORDS

    def __init__(self, name: str, describe: Describe, ask: Ask) -> None:
        super().__init__(name, describe)
        self._ask = ask

    def _doubts(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        replies = list(raise_errors(reply for reply, _ in self._ask([support_prompt(*pair) for pair in pairs])))
        answers = list(map(parse_yes_or_no, replies))
        if None in answers:
            raise RecordError(f"{self.name} answered neither yes nor no, but {replies[answers.index(None)][:60]!r}")
        return [float(not is_supported) for is_supported in answers]
