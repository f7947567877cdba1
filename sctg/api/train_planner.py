from functools import partial
from typing import Any

from sctg.api.arguments import FilePath, Records, Seed, public
from sctg.api.defaults import given_schema, schema_for_run
from sctg.api.job import InputOptions
from sctg.api.training import TrainingJob
from sctg.core.records import JsonObject
from sctg.planning.chain import ChainPlanner, read_example
from sctg.reviewing.norm import NORM_FILE, Norm


@public(InputOptions)
def train_planner(
    records: Records,
    *,
    output: FilePath,
    validation: FilePath | Records | None = None,
    overwrite: bool = False,
    schema: FilePath | None = None,
    seed: Seed = 0,
    **shared: Any,
) -> list[JsonObject]:
    """Learn plans from labelled records, write the planner to the folder `output`, and return its report."""
    from sctg.scoring.plans import compare_plans

    with TrainingJob("planner", records, validation, shared) as job:
        workspace = job.workspace(output, overwrite)
        roles = schema_for_run(given_schema(schema), job.records.first_good())
        parse = partial(read_example, schema=roles)
        examples, held_out = job.items(job.records, parse), job.items(job.validation, parse)
        planner = ChainPlanner.learn(examples)
        figures = {"records": len(examples), **compare_plans(planner, examples, roles, seed)}
        figures |= {f"validation_{key}": value for key, value in compare_plans(planner, held_out, roles, seed).items()}
        planner.save(roles, workspace, figures, {NORM_FILE: Norm("", (one.roles for one in examples)).as_json(roles)})
        job.report(figures)
    return job.reports
