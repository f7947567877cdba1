"""A model that judges whether a sentence ties each value to its own type and subject, which no rule can see."""

from collections.abc import Callable, Sequence
from itertools import groupby

from sctg.english.realization.values import closed
from sctg.english.statements import Statement
from sctg.instructions.facts import fact_line
from sctg.runtime.catalog import require_folder
from sctg.writing.alignment import Sentence

DEFAULT_VERIFIER = "fact-verifier"
# Gives the chance that each sentence says what its facts say.
Verify = Callable[[Sequence[Sentence]], list[float]]


def premise(facts: Sequence[Statement]) -> str:
    if facts[0].text:
        return closed(facts[0].text)
    runs = groupby(facts, lambda fact: fact.subject)
    return " ".join(f"{subject or 'It'} | {'; '.join(map(fact_line, own))}." for subject, own in runs)


def load_verifier(name: str = DEFAULT_VERIFIER, device: str = "auto") -> Verify:
    from sctg.runtime.entailment import load_entailment

    network = load_entailment(require_folder(name, "verifier"), device)
    return lambda sentences: network.probabilities([(premise(facts), text) for text, facts in sentences])
