"""Set a system beside people: their own text, and their ratings."""

from collections.abc import Sequence
from functools import partial

from sctg.api.job import Job
from sctg.api.metrics import MetricMaker
from sctg.core.errors import RecordError, SctgError
from sctg.core.messages import warn
from sctg.core.records import Record
from sctg.core.streams import RecordStream
from sctg.corpora.table import MakeRecord, read_table
from sctg.labeling.loading import find_labeler, load_labeler
from sctg.labeling.records import label
from sctg.scoring.human_rows import as_draft
from sctg.scoring.rating_sheet import COLUMNS, add_ratings, read_row
from sctg.scoring.systems import System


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
        warn(f"{judge} also gave the human text its roles, so it will agree with them")
    labeler = load_labeler(chosen, maker.schema if isinstance(chosen, str) else None, maker.options.device)
    return [System(name, [list(label(some, labeler, fields=maker.job.fields))]) for name, some in drafts.items()]


def read_ratings(job: Job, sheets: RecordStream, encoding: str, records: Sequence[Record]) -> None:
    def prepare(columns: list[str]) -> MakeRecord:
        if COLUMNS[0] not in columns:
            raise SctgError(f'no column "{COLUMNS[0]}", so it is not a sheet from --rating-sheet')
        return read_row

    rows = job.read(sheets, partial(read_table, encoding=encoding, expected=COLUMNS, prepare=prepare))
    if unknown := add_ratings(records, rows, job.fields):
        warn(f"{unknown} rated texts are not among these records")
