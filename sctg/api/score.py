import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, get_args

from sctg.api.arguments import FilePath, Records, Seed, listed, pick, public, refuse
from sctg.api.job import FilterOptions, Job, read, text_encoding
from sctg.api.metrics import MetricMaker, MetricName, MetricOptions, Rated
from sctg.api.server import ServerOptions, server_of
from sctg.core.errors import SctgError
from sctg.core.lines import STDIN
from sctg.core.messages import warn
from sctg.core.records import Record
from sctg.core.streams import RecordStream
from sctg.labeling.loading import find_labeler
from sctg.scoring.metric import Metric, allowed_metrics, check_any, figures_at
from sctg.scoring.systems import System, group_files

_STRUCTURE = ("accuracy", "divergence")


@public(MetricOptions, ServerOptions, FilterOptions)
def score(
    records: Records,
    *others: Records,
    metric: MetricName | Sequence[MetricName] = (),
    format: Literal["jsonl", "table", "markdown", "latex"] = "jsonl",
    system: str | Sequence[str] = (),
    per_record: bool = False,
    human: bool = False,
    model: FilePath | None = None,
    correlate: str | None = None,
    rating_sheet: FilePath | None = None,
    ratings: FilePath | Sequence[FilePath] = (),
    encoding: str | None = None,
    seed: Seed = 0,
    **shared: Any,
) -> list[Any]:
    """Return the score lines, or for another `format` one table. `others` are systems to test against the first."""
    job, options, server = Job(records, shared), pick(MetricOptions, shared), server_of(shared)
    streams, names, encoding = job.systems(others), listed(metric), text_encoding(encoding)
    refuse(system and len(listed(system)) != len(streams), "give --system once for each file")
    refuse(
        per_record and (format != "jsonl" or human or correlate),
        "--per-record writes records, and cannot go with --format, --human or --correlate",
    )
    refuse(
        bool(set(names) & set(get_args(Rated))) != bool(options.rater) or (server and not options.rater),
        "--metric fluency and coherence need --rater, and --rater and --endpoint need one of them",
    )
    refuse(options.reference and names and "divergence" not in names, "--reference is for --metric divergence")
    options.check(names, server)
    if options.reference is not None:
        options = replace(options, reference=job.read_other(options.reference))
    if human and model:
        find_labeler(str(model))
    filled_in = job.read(read(*listed(ratings))) if ratings else None
    if rating_sheet and os.path.exists(rating_sheet):
        raise SctgError(f"{rating_sheet} exists, and may hold ratings; remove it, or name another file")
    sheet = job.open(rating_sheet) if rating_sheet else None

    from sctg.api.people import human_systems, read_ratings
    from sctg.rendering.tables import format_scores
    from sctg.scoring.accuracy import own_judge
    from sctg.scoring.correlation import rating_of
    from sctg.scoring.rating_sheet import Ratings, item_code, write_sheet
    from sctg.scoring.scores import Run, with_scores

    with job:
        firsts = [_first_record(name, stream) for name, stream in streams]
        maker = MetricMaker(job, firsts[0], server, options)
        metrics = [maker.make(name) for name in dict.fromkeys(names)] or list(maker.model_free())
        checks: list[Callable[[Record], object]] = (
            [one.check for one in metrics] if names else [partial(check_any, metrics)]
        )
        checks += [partial(rating_of, key=correlate)] if correlate else []
        checks += [partial(item_code, fields=job.fields)] if rating_sheet or ratings else []
        checks += [partial(figures_at, key="scores")] if per_record else []
        files = [(name, _good_records(name, stream, checks)) for name, stream in streams]
        everything = [record for _, some in files for record in some]
        if not names and not (metrics := list(allowed_metrics(metrics, everything))):
            raise SctgError("nothing to score: no metric suits all the records")

        if sheet:
            sheet.write(write_sheet(everything, seed, job.fields))
        if filled_in:
            read_ratings(job, filled_in, encoding, everything)
        if correlate and all(rating_of(record, correlate) is None for record in everything):
            raise SctgError(f'no record has a rating "{correlate}"')
        if any(one.name in _STRUCTURE for one in metrics) and (judge := own_judge(everything)):
            warn(f"{judge} both picked the candidates and labelled them, which flatters the score")
        if per_record:
            runs = ([Run(one, some, job.fields) for one in metrics] for _, some in files)
            return list(job.deliver(record for some in runs for record in with_scores(some)))

        systems = group_files(files, listed(system), job.fields)
        people = human_systems(files[0][1], str(model) if model else None, maker, seed) if human else []
        if len(systems) == 1 and not (people or system):
            systems = [replace(systems[0], name="")]
        systems = [replace(one, name="generated") if one.name == STDIN else one for one in systems]
        lines = _compare([*metrics, *([Ratings()] if ratings else [])], systems, people, correlate, seed, job)
        return list(job.deliver(lines if format == "jsonl" else [format_scores(lines, format)]))


def _first_record(name: str, stream: RecordStream) -> Record:
    if (first := stream.first_good()) is None:
        raise SctgError(f"nothing to score: {'the input' if name == STDIN else name} is empty")
    return first


def _good_records(name: str, stream: RecordStream, checks: Sequence[Callable[[Record], object]]) -> list[Record]:
    def checked(record: Record) -> Record:
        for check in checks:
            check(record)
        return record

    if not (records := list(stream.map(checked))):
        raise SctgError(f"nothing to score: {'the input' if name == STDIN else name} has no good record")
    return records


def _compare(
    metrics: Sequence[Metric], systems: list[System], people: list[System], correlate: str | None, seed: int, job: Job
) -> list[Any]:
    from sctg.scoring.correlation import correlations
    from sctg.scoring.scores import Scored

    lines = []
    for metric in metrics:
        beside = people if metric.name in _STRUCTURE else people[:1] if metric.name == "ingredients" else []
        scored = [Scored(metric, one, seed, job.fields) for one in systems + beside]
        lines += [line for one in scored for line in one.lines(baseline=scored[0])]
        if correlate and metric.name != "ratings":
            lines += [line for one in scored[: len(systems)] for line in correlations(one, correlate, seed)]
    for one in scored:
        if not one.pairs_with(scored[0]):
            warn(f"{one.name} has other documents than {scored[0].name}, so there is no paired test")
    return lines
