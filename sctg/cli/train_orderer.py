"""sctg-train orderer"""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from sctg.cli import fact_options, options
from sctg.cli.base import Job
from sctg.cli.training_options import checked_workspace, read_items, report
from sctg.core.errors import RecordError
from sctg.core.records import Record
from sctg.facts.records import Lesson, as_text, read_lesson
from sctg.facts.sheet import read_sheet_or_records
from sctg.rendering.folds import folds_table, save_folds_figure

METHODS = ("ranker", "tree", "knn", "majority", "fixed")


def _check_usage(flags: dict[str, Any]) -> None:
    methods, folds = flags["methods"], flags["folds"]
    faults = {
        "give -o DIR to keep the orderer, or --folds, --validation or --rules to look at it": not any(
            flags[name] for name in ("folder", "folds", "validation", "rules")
        ),
        "--method fixed needs --order A,B,C": "fixed" in methods and not flags["order"],
        "--order is for --method fixed, or a baseline for --folds": flags["order"]
        and not (folds or "fixed" in methods),
        "several methods can only be compared, with --folds": len(set(methods)) > 1 and not folds,
        "--group-by and --plot need --folds": (flags["group_by"] or flags["plot"]) and not folds,
    }
    if message := next((message for message, holds in faults.items() if holds), None):
        raise click.UsageError(message)


def _grouped(key: str | None) -> Callable[[Record], tuple[Lesson, str]]:
    def read(record: Record) -> tuple[Lesson, str]:
        if key and record.get(key) is None:
            raise RecordError(f'no "{key}" to group by')
        return read_lesson(record), as_text(record[key]) if key else ""

    return read


def _as_text(summary: Record, scores: list[Record]) -> str:
    figures = ", ".join(f"{key.replace('_', ' ')}: {value}" for key, value in summary.items() if key != "rules")
    parts = [f"{figures}\n", "".join(f"{rule}\n" for rule in summary.get("rules", ())), scores and folds_table(scores)]
    return "\n".join(str(part) for part in parts if part)


@options.command(
    "orderer",
    example="""echo '{"facts": {"kind": "jug", "period": "Late Orley", "material": "clay"}}' |
  sctg-train orderer -o my-orderer""",
)
@click.option("-o", "--output", "folder", metavar="DIR", help="The model folder to write.")
@click.option(
    "--method",
    "methods",
    type=click.Choice(METHODS),
    multiple=True,
    show_default="ranker",
    help="tree is CART, where the paper has C4.5. Repeat it to compare methods with --folds; the first is kept.",
)
@fact_options.order("The order of the base planner, which is the method fixed.")
@click.option(
    "--folds",
    type=click.IntRange(min=2),
    metavar="N",
    help="Cross-validate, with paired t-tests against majority, and against fixed if --order is given.",
)
@click.option("--group-by", metavar="KEY", help="Keep the sets that share this key's value in one fold.")
@click.option(
    "--plot", metavar="FILE", callback=options.figure_path, help="Draw each stage's accuracy, as PNG, SVG or PDF."
)
@click.option("--validation", metavar="FILE", help="Report the accuracy on these sets too.")
@click.option("--rules", is_flag=True, help="Print what was learned, as rules.")
@click.option(
    "--format",
    "report_format",
    type=click.Choice(["jsonl", "table"]),
    show_default="jsonl, or table with --rules",
    help="Report for programs or for people.",
)
@click.option("--overwrite", is_flag=True, help="Replace the model in the folder, once the new one is finished.")
@options.seed("Seeds the folds and the bootstrap.")
@options.reads_records
def command(job: Job, **flags: Any) -> None:
    """Learn in what order facts are best told.

    It reads records with "facts", or the text files of sctg-render --format facts, all into memory.
    The right orders are those in "orders", or else the order of the facts.
    """
    _check_usage(flags)
    methods, order = flags["methods"] or ("ranker",), flags["order"] or ()
    workspace = checked_workspace(job, flags["folder"], False, flags["overwrite"]) if flags["folder"] else None
    lessons, groups = zip(*read_items(job, job.files, _grouped(flags["group_by"]), read_sheet_or_records), strict=True)
    held_out = flags["validation"] and read_items(job, [flags["validation"]], read_lesson, read_sheet_or_records)

    from sctg.facts.methods import count_lessons, save_orderer, train_orderer
    from sctg.scoring.orderers import cross_validate, deal_folds, validate

    summary, scores = {"method": methods[0], **count_lessons(lessons)}, []
    if flags["folds"]:
        folds = deal_folds(lessons, flags["folds"], groups if flags["group_by"] else (), flags["seed"])
        baselines = ("majority", "fixed") if order else ("majority",)
        trainers = {method: partial(train_orderer, method=method, order=order) for method in (*methods, *baselines)}
        scores = list(cross_validate(lessons, folds, trainers, baselines, flags["seed"]))
    if workspace or held_out or flags["rules"]:
        orderer = train_orderer(lessons, methods[0], order)
        summary |= validate(orderer, held_out) if held_out else {}
        if workspace:
            save_orderer(orderer, methods[0], workspace, summary)
        summary |= {"rules": orderer.rules()} if flags["rules"] else {}
    if flags["plot"]:
        save_folds_figure(scores, flags["plot"])
    for_people = flags["report_format"] == "table" or (flags["rules"] and not flags["report_format"])
    for item in [_as_text(summary, scores)] if for_people else [summary, *scores]:
        report(job, item)
