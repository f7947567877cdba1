"""sctg-score"""

from collections.abc import Callable, Iterator
from typing import Any

import click

from sctg.cli import options
from sctg.cli.base import Job, say
from sctg.core.errors import SctgError
from sctg.core.lines import STDIN
from sctg.core.records import Record

# What to take from each record, and how to turn all of that into score lines.
Metric = tuple[Callable[[Record], Any], Callable[[list[Any], int], Iterator[Record]]]


@options.command(
    "score",
    example="""echo '{"title": "Orley mill shuts", "plan": ["main_event", "historical_event"]}' |
  sctg-generate | sctg-label --model news-judge | sctg-score --metric accuracy""",
)
@click.option(
    "--metric",
    "metrics",
    type=click.Choice(["accuracy", "order"]),
    multiple=True,
    default=["accuracy"],
    help="What to measure. Can be repeated.",
)
@options.seed("Seeds the bootstrap.")
@options.filters_records
def command(job: Job, metrics: tuple[str, ...], seed: int) -> None:
    """Measure how well documents follow their plans, or how well facts are ordered.

    accuracy is the share of generated units whose labelled role is the planned one, overall and by role.
    order compares "facts" with "orders": exact match, each position, Kendall's tau and edit distance.

    Each line has a 95% interval. It needs the whole input before it writes. Several files are scored
    apart, and named in "system".
    """
    from sctg.scoring.accuracy import accuracy, tally
    from sctg.scoring.order import measure_order, order_scores

    known: dict[str, Metric] = {"accuracy": (tally, accuracy), "order": (measure_order, order_scores)}
    chosen = {name: known[name] for name in metrics}
    lines = []
    for path in job.files or [STDIN]:
        rows = list(job.read([path]).map(lambda record: {name: read(record) for name, (read, _) in chosen.items()}))
        if not rows:
            raise SctgError(f"nothing to score: {'the input' if path == STDIN else path} is empty")
        tallies = [row["accuracy"] for row in rows if "accuracy" in row]
        if biased := next((one for one in tallies if one.scores_its_own_choice), None):
            say(f"warning: {biased.labeler} both picked the candidates and labelled them, which flatters the score")
        system = {"system": path} if len(job.files) > 1 else {}
        for name, (_, aggregate) in chosen.items():
            lines += [line | system for line in aggregate([row[name] for row in rows], seed)]
    job.write(lines)
