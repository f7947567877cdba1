"""Why the ranker put one fact before the next: what would cost most if the two changed places."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sctg.core.facts import Triple
from sctg.ordering.orderer import Before
from sctg.ordering.ranker.counts import OrderCounts
from sctg.ordering.ranker.features import FactFeatures, Feature, Weights, theme_of

_SLIGHT = 0.01


class Reasons:
    def __init__(
        self, weights: Weights, counts: OrderCounts, facts: Sequence[Triple], featurizer: FactFeatures
    ) -> None:
        self._weights, self._counts, self._facts, self._featurizer = weights, counts, facts, featurizer

    def of_order(self, order: list[int], before: Before) -> list[str]:
        names = [self._facts[index].type for index in order]
        forced = before[order[:-1], order[1:]]
        reasons = ["a constraint says so" if bound else self._why(order, place) for place, bound in enumerate(forced)]
        told = [f"before {name}: {reason}" for name, reason in zip(names[1:], reasons, strict=True)]
        return [*told, f"after {names[-2]}: {reasons[-1]}"]

    def _terms(self, order: list[int], place: int) -> Iterator[tuple[list[Feature], list[float]]]:
        """Yield the features that change with a swap at `place`, and how much each slot of theirs counts."""
        featurizer, last = self._featurizer, len(order) - 1
        for at in (place, place + 1):
            yield featurizer.of_fact(order[at]), [last - at, at == 0, at == 1, at == 2, at == last]
        for at in range(max(place - 1, 0), min(place + 2, last)):
            yield featurizer.of_pair(order[at], order[at + 1]), [at == place, 1]

    def _why(self, order: list[int], place: int) -> str:
        one, other = order[place : place + 2]
        margins: dict[str, float] = defaultdict(float)
        for sign, arranged in ((1, order), (-1, [*order[:place], other, one, *order[place + 2 :]])):
            for features, amounts in self._terms(arranged, place):
                for feature in features:
                    weights = self._weights.get(feature, ())
                    margins[theme_of(feature)] += sign * sum(a * b for a, b in zip(weights, amounts, strict=False))
        previous = order[place - 1] if place else None
        for theme in sorted(margins, key=margins.__getitem__, reverse=True):
            if margins[theme] > _SLIGHT and (reason := self._told(theme, previous, one, other)):
                return reason
        return "a close call, which the other facts of the set decide" if len(order) > 2 else "a close call"

    def _told(self, theme: str, previous: int | None, one: int, other: int) -> str | None:
        name, other_name = self._facts[one].type, self._facts[other].type
        if theme == "links":
            return self._told_by_links(previous, one, other)
        if theme == "forms":
            form, other_form = self._featurizer.attributes[one].form, self._featurizer.attributes[other].form
            return None if form == other_form else f"a value that is {form} tends to precede one that is {other_form}"
        if name == other_name:
            return None
        count, total = self._counts.tally(name, other_name)
        if 2 * count > total:
            return f"{name} came before {other_name} in {count} of {total} examples"
        if theme == "words":
            return f"types named like {name} tend to precede types named like {other_name}"
        if total:
            return f"{name} tends to lead in sets like this one, though overall only in {count} of {total} examples"
        return f"no example has both, but {name} tends to stand earlier than {other_name} does"

    def _told_by_links(self, previous: int | None, one: int, other: int) -> str | None:
        entities, fact = self._featurizer.entities, self._facts[one]
        subject, other_subject = entities.subjects[one], entities.subjects[other]
        if entities.introduces[one] == other_subject:
            return f"{fact.value} is introduced before it is described"
        if subject != other_subject and previous is not None:
            if subject == entities.subjects[previous]:
                return f"the facts about {fact.subject or 'the main subject'} stay together"
            if subject == entities.introduces[previous]:
                return f"{fact.subject} has just been introduced"
        if entities.depth[subject] < entities.depth[other_subject]:
            return f"{fact.subject or 'the main subject'} leads, and {self._facts[other].subject} is an aside"
        if entities.introduces[other] and not entities.introduces[one]:
            return f"{self._facts[other].type} leads on to the facts about {self._facts[other].value}"
        return "facts of one type stay together" if self._featurizer.attributes[other].type == fact.type else None
