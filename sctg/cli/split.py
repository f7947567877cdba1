"""sctg-split"""

from pathlib import Path

import click

from sctg.cli import options
from sctg.cli.base import Job, say
from sctg.core.lines import STDIN

PARTS = ("train", "validation", "test")


def _shares(ctx: click.Context, param: click.Parameter, value: str) -> list[float]:
    shares = [options.Number(min=0).convert(part.strip().removesuffix("%"), param, ctx) for part in value.split(",")]
    if len(shares) != len(PARTS) or not any(shares):
        raise click.BadParameter(f"{value} is not three shares, such as 80,10,10.")
    return shares


@options.command("split", example="""seq 1000 | sed 's/.*/{"title": "Report &"}/' | sctg-split --sample 3 --seed 1""")
@click.option("--sample", "size", type=options.POSITIVE, metavar="N", help="Write N records, chosen at random.")
@click.option("--into", metavar="DIR", help="Write train.jsonl, validation.jsonl and test.jsonl there.")
@click.option("--shares", metavar="A,B,C", default="80,10,10", callback=_shares, help="The three files' sizes.")
@options.seed("Another seed gives another choice.")
@options.filters_records
def command(job: Job, size: int | None, into: str | None, shares: list[float], seed: int) -> None:
    """Draw a seeded sample, or split records for training and testing.

    Records keep their order. With --into, a record's file follows from its text and the seed alone. So duplicates
    always share a file, near duplicates mostly do, and the files' sizes are only close to the shares.
    """
    from sctg.corpora.splitting import part_of, sample

    if size is not None and into is None:
        chosen = sample(job.records, size, seed)
        job.write(chosen)
        if len(chosen) < size:
            say(f"warning: the input has only {len(chosen)} records, so the sample is all of them")
    elif size is None and into is not None and job.output_path == STDIN:
        Path(into).mkdir(parents=True, exist_ok=True)
        outputs = [job.side_output(str(Path(into) / f"{part}.jsonl")) for part in PARTS]
        for part, record in job.records.map(lambda record: (part_of(record, shares, seed, job.fields), record)):
            outputs[part].write(record)
    else:
        raise click.UsageError("give either --sample N, or --into DIR with no -o")
