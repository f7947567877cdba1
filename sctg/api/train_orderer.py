from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Literal

from sctg.api.arguments import FilePath, Names, Range, Records, Seed, listed, name_list, public, refuse
from sctg.api.job import InputOptions, check_figure_path
from sctg.api.training import TrainingJob
from sctg.core.errors import RecordError
from sctg.core.fact_sheet import read_sheet_or_records
from sctg.core.facts import as_text
from sctg.core.records import Record
from sctg.ordering.examples import OrderingExample, read_ordering_example
from sctg.rendering.folds import orderer_report, save_folds_figure

Method = Literal["ranker", "tree", "knn", "majority", "fixed"]


@public(InputOptions)
def train_orderer(
    records: Records,
    *,
    output: FilePath | None = None,
    validation: FilePath | Records | None = None,
    method: Method | Sequence[Method] = (),
    order: Names | None = None,
    folds: Annotated[int, Range(2)] | None = None,
    group_by: str | None = None,
    plot: FilePath | None = None,
    rules: bool = False,
    format: Literal["jsonl", "table"] | None = None,
    overwrite: bool = False,
    seed: Seed = 0,
    **shared: Any,
) -> list[Any]:
    """Learn in what order facts are best told, write the orderer to the folder `output`, and return its reports."""
    methods, fixed = listed(method) or ["ranker"], [] if order is None else name_list("--order", order)
    refuse(
        not (output or folds or validation or rules),
        "give -o DIR to keep the orderer, or --folds, --validation or --rules to look at it",
    )
    refuse("fixed" in methods and not fixed, "--method fixed needs --order A,B,C")
    refuse(fixed and not (folds or "fixed" in methods), "--order is for --method fixed, or a baseline for --folds")
    refuse(len(set(methods)) > 1 and not folds, "several methods can only be compared, with --folds")
    refuse((group_by or plot) and not folds, "--group-by and --plot need --folds")
    check_figure_path(plot)

    def with_group(record: Record) -> tuple[OrderingExample, str]:
        if group_by and record.get(group_by) is None:
            raise RecordError(f'no "{group_by}" to group by')
        return read_ordering_example(record), as_text(record.get(group_by)) if group_by else ""

    with TrainingJob("orderer", records, validation, shared) as job:
        workspace = job.workspace(output, overwrite) if output else None
        examples, groups = zip(*job.items(job.records, with_group, read_sheet_or_records), strict=True)
        held_out = job.items(job.validation, read_ordering_example, read_sheet_or_records)

        from sctg.api.cross_validation import cross_validate, deal_folds, validate
        from sctg.ordering.methods import count_examples, save_orderer
        from sctg.ordering.methods import train_orderer as train

        summary, scores = {"method": methods[0], **count_examples(examples)}, []
        if folds:
            dealt = deal_folds(examples, folds, groups if group_by else (), seed)
            baselines = ("majority", "fixed") if fixed else ("majority",)
            trainers = {name: partial(train, method=name, order=fixed) for name in (*methods, *baselines)}
            scores = list(cross_validate(examples, dealt, trainers, baselines, seed))
        if workspace or held_out or rules:
            orderer = train(examples, methods[0], fixed)
            summary |= validate(orderer, held_out) if held_out else {}
            if workspace:
                save_orderer(orderer, methods[0], workspace, summary)
            summary |= {"rules": orderer.rules()} if rules else {}
        if plot:
            save_folds_figure(scores, str(plot))
        for_people = format == "table" or (rules and not format)
        for item in [orderer_report(summary, scores)] if for_people else [summary, *scores]:
            job.report(item)
    return job.reports
