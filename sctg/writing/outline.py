"""Which facts are told together, and which planned role they fill."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby, takewhile
from typing import NamedTuple

from sctg.core.sequences import chunks, grouped
from sctg.english.realization.plain import is_prose
from sctg.english.realization.subjects import is_implied
from sctg.english.statements import Statement

_MOST_IN_A_PASSAGE = 10  # As many as the writer has learned from.
_LONGEST_SHARED_VALUE = 200


class Slot(NamedTuple):
    facts: list[Statement]
    role: str | None


class Outline(NamedTuple):
    slots: list[Slot]
    skipped: list[str]


def passages(facts: Sequence[Statement]) -> Iterator[tuple[list[Statement], list[Statement]]]:
    """Yield the facts for one prompt, and those that its first sentence tells just by naming its subject."""
    facts = [replace(fact, text=fact.value) if is_prose(fact) and not fact.text else fact for fact in facts]
    for is_alone, group in groupby(facts, lambda fact: bool(fact.text) or len(fact.value) > _LONGEST_SHARED_VALUE):
        run = list(group)
        count = len(run) if is_alone else -(-len(run) // _MOST_IN_A_PASSAGE)
        for some in chunks(run, -(-len(run) // count)):
            implied = [fact for fact in some[:2] if is_implied(fact) and fact.subject == some[0].subject]
            rest = [fact for fact in some if fact not in implied]
            yield (rest, implied) if rest and rest[0].subject == some[0].subject else (some, [])


def rule_of_three(facts: Sequence[Statement]) -> int:
    """Return how many facts the next sentence tells, for a model that has not learned to choose."""
    same = len(list(takewhile(lambda fact: fact.subject == facts[0].subject, facts)))
    return 2 if same == 4 else min(same, 3)


def in_own_order(facts: Sequence[Statement]) -> Outline:
    return Outline([Slot(list(run), role or None) for role, run in groupby(facts, lambda fact: fact.role)], [])


def by_own_roles(facts: Sequence[Statement], plan: Sequence[str]) -> Outline:
    """The plan orders the roles, and each role's facts keep their order. Facts of a role that it lacks come last."""
    waiting = grouped((fact.role, fact) for fact in reversed(facts))
    outline, turns = Outline([], []), Counter(plan)
    for role in plan:
        share = -(-len(waiting[role]) // turns[role])
        turns[role] -= 1
        outline.slots.extend([Slot([waiting[role].pop() for _ in range(share)], role)] if share else [])
        outline.skipped.extend([] if share else [role])
    outline.slots.extend(in_own_order([fact for fact in facts if fact.role not in turns]).slots)
    return outline


def fill_plan(roles: Sequence[str], plan: Sequence[str]) -> tuple[set[int], list[str]]:
    """Return the places of the sentences whose `roles` fill the most of the plan, and the roles left over."""
    blocks = SequenceMatcher(None, roles, plan, autojunk=False).get_matching_blocks()
    filled = {block.b + step: block.a + step for block in blocks for step in range(block.size)}
    return set(filled.values()), [role for place, role in enumerate(plan) if place not in filled]
