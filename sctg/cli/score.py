"""sctg-score"""

import click

from sctg.cli import options
from sctg.cli.base import Job, say
from sctg.core.errors import SctgError
from sctg.core.lines import STDIN


@options.command(
    "score",
    example="""echo '{"title": "Orley mill shuts", "plan": ["main_event", "historical_event"]}' |
  sctg-generate | sctg-label --model news-judge | sctg-score --metric accuracy""",
)
@click.option(
    "--metric", "metrics", type=click.Choice(["accuracy"]), multiple=True, default=["accuracy"], help="What to measure."
)
@options.seed("Seeds the bootstrap.")
@options.filters_records
def command(job: Job, metrics: tuple[str, ...], seed: int) -> None:
    """Measure how well generated documents follow their plans.

    Accuracy is the share of generated units whose labelled role is the planned one. Writes one line for
    it and one for each role, with a 95% interval. It needs the whole input before it writes. Several
    files are scored apart, and named in "system".
    """
    from sctg.scoring.accuracy import accuracy, tally

    lines = []
    for path in job.files or [STDIN]:
        tallies = list(job.read([path]).map(tally))
        if not tallies:
            raise SctgError(f"nothing to score: {'the input' if path == STDIN else path} is empty")
        if biased := next((one for one in tallies if one.scores_its_own_choice), None):
            say(f"warning: {biased.labeler} both picked the candidates and labelled them, which flatters the score")
        system = {"system": path} if len(job.files) > 1 else {}
        lines += [line | system for line in accuracy(tallies, seed)]
    job.write(lines)
