"""The flags of sctg-score that set a system beside people: their text, and their ratings."""

from collections.abc import Sequence
from functools import partial

import click

from sctg.cli import options
from sctg.cli.base import Job, say
from sctg.cli.score_metrics import MetricMaker
from sctg.core.errors import RecordError, SctgError
from sctg.core.records import Record
from sctg.corpora.table import MakeRecord, read_table
from sctg.labeling.loading import find_labeler, load_labeler
from sctg.labeling.records import label
from sctg.scoring.human_rows import as_draft
from sctg.scoring.systems import System

people_flags = options.stack(
    click.option(
        "--human",
        is_flag=True,
        help="Add accuracy, divergence and ingredients for the records' own text, and for the same shuffled.",
    ),
    click.option(
        "--model",
        metavar="NAME|DIR",
        show_default="by its name in the records",
        help="For --human: the labeller that labelled the generated text.",
    ),
    click.option("--correlate", metavar="KEY", help="Add each metric's correlation with the rating under this key."),
    click.option("--rating-sheet", metavar="FILE", help="Write the texts to a new CSV file, blind and shuffled."),
    click.option("--ratings", metavar="FILE", multiple=True, help="Read a filled-in sheet. Can be repeated."),
    options.encoding,
)


def human_systems(records: Sequence[Record], model: str | None, maker: MetricMaker, seed: int) -> list[System]:
    try:
        drafts = {"human": list(map(as_draft, records)), "shuffled": [as_draft(record, seed) for record in records]}
    except RecordError as error:
        raise SctgError(f"--human needs each record's own labelled units: {error}") from None
    parts = [record["generated"] for record in records if isinstance(record.get("generated"), dict)]
    judges = {str(part["labeler"]) for part in parts if part.get("labeler")}
    if model is None and len(judges) != 1:
        raise SctgError("the records do not name one labeller of their generated text; give --model")
    chosen = find_labeler(model or min(judges))
    judge = chosen if isinstance(chosen, str) else chosen.name
    if judges - {judge}:
        raise SctgError(f"the generated text was labelled by {min(judges - {judge})}, not by {judge}")
    if any(record.get("labeler") == judge for record in records):
        say(f"warning: {judge} also gave the human text its roles, so it will agree with them")
    labeler, fields = (
        load_labeler(chosen, maker.schema if isinstance(chosen, str) else None, maker.device),
        maker.job.fields,
    )
    return [System(name, [list(label(unlabelled, labeler, fields=fields))]) for name, unlabelled in drafts.items()]


def read_ratings(job: Job, paths: Sequence[str], encoding: str, records: Sequence[Record]) -> None:
    from sctg.scoring.rating_sheet import COLUMNS, add_ratings, read_row

    def prepare(columns: list[str]) -> MakeRecord:
        if COLUMNS[0] not in columns:
            raise SctgError(f'no column "{COLUMNS[0]}", so it is not a sheet from --rating-sheet')
        return read_row

    rows = job.read(paths, partial(read_table, encoding=encoding, expected=COLUMNS, prepare=prepare))
    if unknown := add_ratings(records, rows, job.fields):
        say(f"warning: {unknown} rated texts are not among these records")
