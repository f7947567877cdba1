"""A planner that has counted which role follows which, at each part of a document."""

import json
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from sctg.core.errors import ModelError, TrainingError
from sctg.core.plans import Example
from sctg.core.records import JsonObject, Record, roles_of, strings_at, units_of
from sctg.core.schema import Schema
from sctg.core.sequences import grouped, position_bin
from sctg.runtime.folder import ModelFolder, read_folder
from sctg.runtime.workspace import Workspace

PLANNER_FILE = "planner.json"
_BINS = 10
_LONGEST_RUN = 8
# Smoothing: an example's weight is multiplied by these for each step by which its place, run or ingredients differ.
_BY_PLACE, _BY_RUN, _BY_INGREDIENTS = 0.03, 0.05, 0.5


class _Step(NamedTuple):
    """`run` counts the units in a row that have had the role `before`, which is empty at the start."""

    before: str
    run: int
    place: int


def read_example(record: Record, schema: Schema) -> Example:
    """The roles of a record's units, or else its `plan`."""
    schema.check_record(record)
    has_plan_only = record.get("units") is None and record.get("plan") is not None
    roles = strings_at(record, "plan") if has_plan_only else roles_of(units_of(record))
    return Example([role.id for role in schema.plan(roles)], len(strings_at(record, "ingredients")))


def _step(roles: Sequence[str], index: int, length: int) -> _Step:
    """The last unit has a place to itself, since documents end in ways of their own."""
    place = _BINS if index == length - 1 else position_bin(index, length, _BINS)
    recent = roles[max(0, index - _LONGEST_RUN) : index][::-1]
    run = next((count for count, role in enumerate(recent) if role != recent[0]), len(recent))
    return _Step(recent[0] if recent else "", run, place)


class ChainPlanner:
    """A Markov chain over roles. It uses only transitions seen in training, except after a role that had none."""

    def __init__(self, name: str, lengths: Iterable[Sequence[int]], steps: Iterable[Sequence[str | int]]) -> None:
        self.name = name
        self._lengths = [(int(ingredients), int(length), int(count)) for ingredients, length, count in lengths]
        rows = ((str(before), (int(run), int(at), str(role), int(count))) for before, run, at, role, count in steps)
        self._followers = grouped(rows)
        if not self._lengths or "" not in self._followers:
            raise ValueError("it holds no plan")

    @classmethod
    def learn(cls, examples: Iterable[Example], name: str = "planner") -> Self:
        usable = [example for example in examples if example.roles]
        if not usable:
            raise TrainingError("the input has no unit with a role to learn from")
        lengths = Counter((example.ingredients, len(example.roles)) for example in usable)
        steps = Counter((*_step(plan, at, len(plan)), role) for plan, _ in usable for at, role in enumerate(plan))
        length_rows = [(*key, lengths[key]) for key in sorted(lengths)]
        return cls(name, length_rows, [(*key, steps[key]) for key in sorted(steps)])

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        folder.require("planner")
        source = folder.path / PLANNER_FILE
        try:
            return cls(folder.name, **json.loads(source.read_bytes()))
        except (ValueError, TypeError) as error:
            raise ModelError(f"{source} is damaged ({type(error).__name__}: {error})") from None

    def save(
        self, schema: Schema, workspace: Workspace, figures: JsonObject, files: Mapping[str, str] | None = None
    ) -> ModelFolder:
        """`files` are other texts for the folder, by name."""
        steps = [(before, *rest) for before, followers in self._followers.items() for rest in followers]
        with workspace.finishing() as path:
            (path / PLANNER_FILE).write_text(json.dumps({"lengths": self._lengths, "steps": steps}) + "\n")
            for name, text in (files or {}).items():
                (path / name).write_text(text)
            about = workspace.provenance | figures
            ModelFolder(path, workspace.model_name, "planner", schema, None, None, training=about).write()
        return read_folder(workspace.path)

    def draw(self, chance: random.Random, length: int | None = None, ingredients: int = 0) -> list[str]:
        length = length or self._draw_length(chance, ingredients)
        plan: list[str] = []
        while len(plan) < length:
            step = _step(plan, len(plan), length)
            followers = self._followers.get(step.before) or [one for all_ in self._followers.values() for one in all_]
            weights = [
                count * _BY_RUN ** abs(run - step.run) * _BY_PLACE ** abs(place - step.place)
                for run, place, _, count in followers
            ]
            plan.append(chance.choices(followers, weights)[0][2])
        return plan

    def _draw_length(self, chance: random.Random, ingredients: int) -> int:
        """A recipe with more ingredients has more steps."""
        gaps = [abs(listed - ingredients) if ingredients else 0 for listed, _, _ in self._lengths]
        nearest = min(gaps)
        weights = [row[2] * _BY_INGREDIENTS ** (gap - nearest) for row, gap in zip(self._lengths, gaps, strict=True)]
        return chance.choices(self._lengths, weights)[0][1]
