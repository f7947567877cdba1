"""sctg-train planner"""

from functools import partial

import click

from sctg.cli import options
from sctg.cli.base import Job
from sctg.cli.training_options import checked_workspace, read_items, report, training_example
from sctg.core.errors import TrainingError
from sctg.planning.chain import ChainPlanner, read_example


@options.command("planner", example=training_example("planner"))
@click.option("-o", "--output", "folder", metavar="DIR", required=True, help="The model folder to write.")
@click.option("--validation", metavar="FILE", help="Compare the sampled plans with these records too.")
@click.option("--overwrite", is_flag=True, help="Replace the model in the folder, once the new one is finished.")
@options.schema
@options.seed("Seeds the sample that is reported on. Training draws no random numbers.")
@options.reads_records
def command(job: Job, folder: str, validation: str | None, overwrite: bool, schema_name: str | None, seed: int) -> None:
    """Learn a house style of plans from labelled records.

    It reads the whole input into memory, and reports how like its plans 200 sampled ones are.
    """
    workspace = checked_workspace(job, folder, False, overwrite)
    schema = options.schema_for_run(options.given_schema(schema_name), job.records.first_good())
    read = partial(read_example, schema=schema)
    examples = list(job.records.map(read))
    if not examples:
        raise TrainingError("no records to train on: the input is empty")
    held_out = read_items(job, [validation], read) if validation else []
    planner = ChainPlanner.learn(examples)

    from sctg.scoring.plans import compare_plans

    figures = {"records": len(examples), **compare_plans(planner, examples, schema, seed)}
    figures |= {f"validation_{key}": value for key, value in compare_plans(planner, held_out, schema, seed).items()}
    planner.save(schema, workspace, figures)
    report(job, figures)
