"""Compare a planner's sampled plans with the plans of real documents."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

from sctg.core.plans import Example, Planner
from sctg.core.records import JsonObject, Record
from sctg.core.schema import Schema
from sctg.scoring.divergence import Divergence

SAMPLE = 200


def _shape(plans: Sequence[Sequence[str]]) -> JsonObject:
    runs = [len(list(run)) for plan in plans for _, run in groupby(plan)]
    return {"length": round(fmean(map(len, plans)), 2), "run": round(fmean(runs), 2)}


def compare_plans(planner: Planner, examples: Sequence[Example], schema: Schema, seed: int = 0) -> JsonObject:
    """Return the mean length and run of one role on both sides, and the sample's positional divergence."""
    chance, own = random.Random(seed), [example.roles for example in examples if example.roles]
    if not own:
        return {}
    drawn = [planner.draw(chance, ingredients=chance.choice(examples).ingredients) for _ in range(SAMPLE)]
    metric = Divergence(schema, reference=own)
    drafts: list[Record] = [{"generated": {"units": [{"text": "", "role": role} for role in plan]}} for plan in drawn]
    totals = sum(map(Counter, metric.count(drafts)), Counter[object]())
    return {
        **_shape(own),
        **{f"sampled_{name}": value for name, value in _shape(drawn).items()},
        "divergence": round(metric.figures(totals)[metric.name], 4),
    }
