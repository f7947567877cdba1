"""sctg-score"""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import click

from sctg.cli import options
from sctg.cli.base import Job, say
from sctg.cli.score_metrics import MODEL_FREE, NAMES, RATED, MetricMaker, metric_flags
from sctg.cli.score_people import human_systems, people_flags, read_ratings
from sctg.cli.server_options import server_flags, take_server_flags
from sctg.core.errors import RecordError, SchemaError, SctgError
from sctg.core.lines import STDIN
from sctg.core.records import Record
from sctg.core.streams import RecordStream, attempt
from sctg.scoring.metric import Metric, allows, figures_at

_STRUCTURE = ("accuracy", "divergence")


def _model_free(maker: MetricMaker) -> Iterator[Metric]:
    for name in MODEL_FREE:
        try:
            yield maker.make(name, asked=False)
        except SchemaError:
            if maker.schema_name or maker.reference:
                raise


def _check_any(metrics: Sequence[Metric], record: Record) -> None:
    """If a record allows no metric, the first one's message says what it lacks."""
    if not any(allows(metric, record) for metric in metrics):
        metrics[0].check(record)


def _allowed(metrics: Sequence[Metric], records: Sequence[Record]) -> Iterator[Metric]:
    for metric in metrics:
        outcomes = [attempt(metric.check, record) for record in records]
        faults = [outcome for outcome in outcomes if isinstance(outcome, RecordError)]
        # A check gives something empty for a record with nothing to measure.
        if sum(map(bool, outcomes)) == len(faults):
            continue
        if faults:
            say(f"warning: {metric.name} is left out, since {len(faults)} of {len(records)} records have {faults[0]}")
        else:
            yield metric


def _first_record(stream: RecordStream, path: str) -> Record:
    first = stream.first_good()
    if first is None:
        raise SctgError(f"nothing to score: {'the input' if path == STDIN else path} is empty")
    return first


def _read(stream: RecordStream, path: str, checks: Sequence[Callable[[Record], object]]) -> list[Record]:
    def checked(record: Record) -> Record:
        for check in checks:
            check(record)
        return record

    records = list(stream.map(checked))
    if not records:
        raise SctgError(f"nothing to score: {'the input' if path == STDIN else path} has no good record")
    return records


@options.command(
    "score",
    example="""echo '{"text": "The mill shut on Monday.", "generated": {"text": "The mill shut on Friday."}}' |
  sctg-score --format table""",
)
@click.option(
    "--metric",
    "names",
    type=click.Choice(NAMES),
    multiple=True,
    show_default="all that need no model and that the records allow",
    help="What to measure. Can be repeated.",
)
@click.option(
    "--format",
    "style",
    type=click.Choice(["jsonl", "table", "markdown", "latex"]),
    default="jsonl",
    help="Lines for programs, or tables for people.",
)
@click.option(
    "--system",
    "system_names",
    metavar="NAME",
    multiple=True,
    help="Name each FILE's system, in order. Files with one name are seeds of one system.",
)
@click.option("--per-record", is_flag=True, help='Write the records instead, each with its own "scores".')
@people_flags
@metric_flags
@options.seed("Seeds the bootstrap and the shuffles.")
@server_flags("Rate")
@options.filters_records
def command(
    job: Job,
    names: tuple[str, ...],
    style: str,
    system_names: tuple[str, ...],
    per_record: bool,
    human: bool,
    model: str | None,
    correlate: str | None,
    rating_sheet: str | None,
    ratings: tuple[str, ...],
    encoding: str,
    seed: int,
    **flags: Any,
) -> None:
    """Measure generated text, labels or orders of facts.

    accuracy is the share of generated units whose labelled role is the planned one, and divergence how far the
    roles at each position are from the reference's. bleu and rouge compare with the record's own text. labels
    compares "role" with "gold", and order compares "facts" with "orders". ingredients is the share of a recipe's
    that its steps use, and grounding the share of drafts in which sctg-check finds nothing.

    Each score has a 95% interval and a signature. Several files are several systems, each tested against the
    first. It needs the whole input before it writes.
    """
    server, paths = take_server_flags(flags), job.files or [STDIN]
    if system_names and len(system_names) != len(paths):
        raise click.UsageError("give --system once for each file")
    if per_record and (style != "jsonl" or human or correlate):
        raise click.UsageError("--per-record writes records, and cannot go with --format, --human or --correlate")
    if bool(set(names) & set(RATED)) != bool(flags["rater"]) or (server and not flags["rater"]):
        raise click.UsageError(
            "--metric fluency and coherence need --rater, and --rater and --endpoint need one of them"
        )
    if flags["reference"] and names and "divergence" not in names:
        raise click.UsageError("--reference is for --metric divergence")

    from sctg.rendering.tables import format_scores
    from sctg.scoring.accuracy import own_judge
    from sctg.scoring.correlation import correlations, rating_of
    from sctg.scoring.rating_sheet import Ratings, item_code, write_sheet
    from sctg.scoring.scores import Run, Scored, with_scores
    from sctg.scoring.systems import group_files

    streams = [job.read([path]) for path in paths]
    firsts = [_first_record(stream, path) for stream, path in zip(streams, paths, strict=True)]
    maker = MetricMaker(job, firsts[0], server, **flags)
    metrics = [maker.make(name) for name in dict.fromkeys(names)] or list(_model_free(maker))
    checks: list[Callable[[Record], object]] = (
        [one.check for one in metrics] if names else [partial(_check_any, metrics)]
    )
    checks += [lambda record: rating_of(record, correlate)] if correlate else []
    checks += [lambda record: item_code(record, job.fields)] if rating_sheet or ratings else []
    checks += [partial(figures_at, key="scores")] if per_record else []
    files = [(path, _read(stream, path, checks)) for stream, path in zip(streams, paths, strict=True)]
    everything = [record for _, records in files for record in records]
    if not names and not (metrics := list(_allowed(metrics, everything))):
        raise SctgError("nothing to score: no metric suits all the records")

    if rating_sheet:
        if os.path.exists(rating_sheet):
            raise SctgError(f"{rating_sheet} exists, and may hold ratings; remove it, or name another file")
        job.side_output(rating_sheet).write(write_sheet(everything, seed, job.fields))
    if ratings:
        read_ratings(job, ratings, encoding, everything)
    if correlate and all(rating_of(record, correlate) is None for record in everything):
        raise SctgError(f'no record has a rating "{correlate}"')
    if any(metric.name in _STRUCTURE for metric in metrics) and (judge := own_judge(everything)):
        say(f"warning: {judge} both picked the candidates and labelled them, which flatters the score")
    if per_record:
        job.write(
            record for _, records in files for record in with_scores([Run(one, records, job.fields) for one in metrics])
        )
        return

    systems = group_files(files, system_names, job.fields)
    rows = human_systems(files[0][1], model, maker, seed) if human else []
    if len(systems) == 1 and not (rows or system_names):
        systems = [replace(systems[0], name="")]
    systems = [replace(one, name="generated") if one.name == STDIN else one for one in systems]
    lines: list[Record] = []
    for metric in [*metrics, *([Ratings()] if ratings else [])]:
        beside = rows if metric.name in _STRUCTURE else rows[:1] if metric.name == "ingredients" else []
        scored = [Scored(metric, one, seed, job.fields) for one in systems + beside]
        lines += [line for one in scored for line in one.lines(baseline=scored[0])]
        if correlate and metric.name != "ratings":
            lines += [line for one in scored[: len(systems)] for line in correlations(one, correlate, seed)]
    for one in scored:
        if not one.pairs_with(scored[0]):
            say(f"warning: {one.name} has other documents than {scored[0].name}, so there is no paired test")
    job.write(lines if style == "jsonl" else [format_scores(lines, style)])
