from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Literal

from sctg.annotation import export
from sctg.annotation.corrections import Corrections
from sctg.annotation.tasks import task_of
from sctg.api.arguments import FilePath, Records, listed, public, refuse
from sctg.api.defaults import given_schema, implied_schema_for_run
from sctg.api.job import FilterOptions, Job, read, text_encoding
from sctg.core.errors import SctgError
from sctg.core.lines import STDIN, Line
from sctg.core.messages import warn
from sctg.core.records import units_of
from sctg.core.schema import Schema
from sctg.corpora.entries import unpacked
from sctg.corpora.spreadsheet import Spreadsheet
from sctg.corpora.table import MakeRecord, read_table

_WRITERS = {"csv": export.as_sheet, "doccano": export.as_doccano, "label-studio": export.as_label_studio}


@public(FilterOptions)
def annotate(
    records: Records,
    *,
    to: Literal["csv", "doccano", "label-studio", "label-studio-setup"] | None = None,
    least_sure_first: bool = False,
    corrections: FilePath | Sequence[FilePath] = (),
    encoding: str | None = None,
    schema: FilePath | None = None,
    **shared: Any,
) -> Iterator[Any]:
    """Yield the units in the form `to`, for people to label. With `corrections`, yield the records with their roles."""
    refuse(bool(to) == bool(corrections), "give either --to, to send units out, or --corrections, to take them back")
    refuse(least_sure_first and not to, "--least-sure-first needs --to")
    job, given, encoding = Job(records, shared), given_schema(schema), text_encoding(encoding)
    files = [job.read(read(path), partial(_read_export, encoding=encoding)) for path in listed(corrections)]
    refuse(any(file.paths == [STDIN] for file in files), "--corrections needs the name of a file")

    def run_schema() -> Schema:
        return implied_schema_for_run(given, job.records.first_good(units_of))

    def exported(form: str) -> Iterator[Any]:
        if form == "label-studio-setup":
            yield export.label_studio_setup(given or run_schema())
        else:
            tasks = job.records.map(partial(task_of, schema=run_schema(), fields=job.fields))
            yield from _WRITERS[form](tasks, least_sure_first)

    def corrected() -> Iterator[Any]:
        if job.records.first_good(units_of) is None:
            return
        found = Corrections(run_schema(), job.fields)
        for file in files:
            list(file.map(found.add_task if _is_json(file.paths[0]) else found.add_row))
        if not found.count():
            raise SctgError("the corrections hold no role; in Label Studio, submit each task before you export")
        yield from job.records.map(found.apply)
        if unused := found.count(unused=True):
            message = f"{unused} of {found.count()} roles are for a title and units that none of these records has"
            if unused == found.count():
                raise SctgError(message)
            warn(message)

    return job.deliver(exported(to) if to else corrected())


def _is_json(path: str) -> bool:
    return unpacked(path).suffix.lower() in (".json", ".jsonl")


class _Sheet(Spreadsheet):
    @property
    def expected(self) -> set[str]:
        return set(export.COLUMNS)

    def prepare(self, columns: list[str]) -> MakeRecord:
        names = {name.lower(): name for name in columns}
        if not names.keys() >= {"item", "role"}:
            raise SctgError('it needs the columns "item" and "role", as sctg-annotate --to csv writes them')
        return lambda row: {key: row[names[key]] for key in ("item", "role")}


def _read_export(path: str, encoding: str) -> Iterator[Line]:
    suffix, sheet = unpacked(path).suffix.lower(), _Sheet()
    if suffix == ".zip":
        raise SctgError(f"{path} is an archive; unzip it, and give the file inside")
    if _is_json(path):
        from sctg.corpora.json_files import read_items

        return read_items(path, encoding)
    if suffix == ".xlsx":
        from sctg.corpora.workbook import read_workbook

        return read_workbook(path, sheet)
    return read_table(path, encoding, sheet.expected, sheet.prepare)
