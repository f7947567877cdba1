"""How the facts of a set hang together: one fact's value can be the subject of others."""

from collections.abc import Sequence

from sctg.core.facts import Triple
from sctg.core.sequences import grouped


def entity_name(text: str) -> str:
    return text.replace("_", " ").strip('" ').casefold()


class Entities:
    """`walk` lists the facts with each entity's together, and after the fact that introduces the entity.

    Facts with no subject are about the thing that the record describes.
    """

    def __init__(self, facts: Sequence[Triple]) -> None:
        self.subjects = [entity_name(fact.subject) for fact in facts]
        self.values = [entity_name(fact.value) for fact in facts]
        self.about = dict(grouped((subject, index) for index, subject in enumerate(self.subjects)))
        pairs = zip(self.subjects, self.values, strict=True)
        self.introduces = [value if value in self.about and value not in ("", own) else None for own, value in pairs]
        self.depth: dict[str, int] = {}
        self.introducer: dict[str, int] = {}
        self.walk: list[int] = []
        introduced = set(self.introduces)
        for root in sorted(self.about, key=lambda name: (name != "", name in introduced, -self._reach(name), name)):
            self._visit(root)

    def follow(self, placed: Sequence[int], candidates: Sequence[int]) -> int:
        """Pick the fact that runs on best from those placed. `candidates` are in the order of the walk."""
        named = {self.subjects[index] for index in placed} | {self.values[index] for index in placed}
        previous = self.subjects[placed[-1]] if placed else None

        def abruptness(index: int) -> tuple[bool, bool]:
            subject = self.subjects[index]
            return subject in self.introducer and subject not in named, subject != previous

        return min(candidates, key=abruptness)

    def _reach(self, root: str) -> int:
        """Count the facts that can be reached from an entity. In a ring, the one with the most of its own leads."""
        seen, waiting = {root}, [root]
        for name in waiting:
            for index in self.about[name]:
                if (child := self.introduces[index]) and child not in seen:
                    seen.add(child)
                    waiting.append(child)
        return sum(len(self.about[name]) for name in seen) + len(self.about[root])

    def _visit(self, root: str) -> None:
        waiting: list[tuple[str, int | None]] = [(root, None)]
        while waiting:
            name, introducer = waiting.pop()
            if name in self.depth:
                continue
            self.depth[name] = 0 if introducer is None else self.depth[self.subjects[introducer]] + 1
            if introducer is not None:
                self.introducer[name] = introducer
            # The entity that was named last is described first, so that the text runs on.
            for index in sorted(self.about[name], key=lambda index: self.introduces[index] is not None):
                self.walk.append(index)
                if child := self.introduces[index]:
                    waiting.append((child, index))
