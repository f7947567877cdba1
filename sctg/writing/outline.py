"""Which facts each sentence tells, and which planned role it fills."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, islice
from typing import NamedTuple

from sctg.core.sequences import grouped
from sctg.english.realization.plain import is_quoted, is_sentence
from sctg.english.realization.subjects import is_implied
from sctg.english.statements import Statement

_LONGEST_SHARED_VALUE = 8


class Slot(NamedTuple):
    facts: list[Statement]
    role: str | None


class Outline(NamedTuple):
    slots: list[Slot]
    skipped: list[str]


def _stands_alone(fact: Statement) -> bool:
    is_long = len(fact.value.split()) > _LONGEST_SHARED_VALUE
    return bool(fact.text) or fact.is_yes_or_no or is_quoted(fact) or is_sentence(fact.value) or is_long


def sentences(facts: Sequence[Statement]) -> Iterator[list[Statement]]:
    """Pair up adjacent facts that have the same subject and role. A third joins a pair if it repeats its last type."""
    for (_, _, alone), group in groupby(facts, lambda fact: (fact.subject, fact.role, _stands_alone(fact))):
        run = deque(group)
        while run:
            size = 1 if alone else 2 + any(map(is_implied, islice(run, 3)))
            taken = [run.popleft() for _ in range(min(size, len(run)))]
            if run and not alone and run[0].type == taken[-1].type:
                taken.append(run.popleft())
            yield taken


def by_own_roles(facts: Sequence[Statement], plan: Sequence[str]) -> Outline:
    """The plan orders the roles, and each role's facts keep their order. Facts of a role that it lacks come last."""
    waiting = grouped((fact.role, fact) for fact in reversed(facts))
    outline, turns = Outline([], []), Counter(plan)
    for role in plan:
        share = -(-len(waiting[role]) // turns[role])
        turns[role] -= 1
        outline.slots.extend(Slot(some, role) for some in sentences([waiting[role].pop() for _ in range(share)]))
        outline.skipped.extend([] if share else [role])
    outline.slots.extend(Slot(some, some[0].role) for some in sentences([f for f in facts if f.role not in turns]))
    return outline


def in_own_order(groups: Sequence[list[Statement]], roles: Sequence[str], plan: Sequence[str]) -> Outline:
    """The facts stay in their order, and fill as much of the plan as their `roles` allow."""
    blocks = SequenceMatcher(None, roles, plan, autojunk=False).get_matching_blocks()
    filled = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    slots = [Slot(some, roles[at] if at in filled else some[0].role or None) for at, some in enumerate(groups)]
    places = set(filled.values())
    return Outline(slots, [role for place, role in enumerate(plan) if place not in places])
