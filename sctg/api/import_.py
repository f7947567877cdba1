from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any, Literal

from sctg.api.arguments import FilePath, Names, Positive, listed, name_list, public, refuse
from sctg.api.job import FilterOptions, Job, open_stream, text_encoding
from sctg.core.lines import Line
from sctg.core.records import Record


@public(FilterOptions)
def import_(
    *files: FilePath | list[FilePath],
    from_: Literal["news-discourse", "all-the-news", "recipenlg", "recipe1m", "csv", "xlsx", "json", "parquet", "text"],
    encoding: str | None = None,
    facts: bool = False,
    fact: Names = (),
    keep: Names = (),
    drop: Names = (),
    carry: Names = (),
    id_field: str | None = None,
    sheet: str | int | None = None,
    header_line: Positive | None = None,
    trust_quotes: bool = False,
    first_line: Literal["title", "text"] | None = None,
    **shared: Any,
) -> Iterator[Record]:
    """Turn a corpus, a spreadsheet, JSON or text files into records."""
    from sctg.corpora import published
    from sctg.corpora.documents import read_documents
    from sctg.corpora.news_discourse import read_news_discourse
    from sctg.corpora.spreadsheet import Spreadsheet

    stream = open_stream([path for some in files for path in listed(some)], from_ in ("text", "news-discourse"))
    job, encoding = Job(stream, shared), text_encoding(encoding)
    kept, dropped, carried = _names("--keep", keep), _names("--drop", drop), _names("--carry", carry)
    picked = [_name_and_source(one) for one in listed(fact)]
    table = Spreadsheet(
        encoding, job.fields, facts, kept, dropped, header_line, trust_quotes, id_field, carried, picked
    )
    refuse(
        from_ not in ("csv", "xlsx", "json", "parquet")
        and (facts or picked or kept or dropped or carried or table.named),
        "--facts, --fact, --keep, --drop, --carry, --id-field, --title-field and --text-field "
        "need --from csv, xlsx, json or parquet",
    )
    refuse(from_ not in ("csv", "xlsx") and header_line, "--header-line needs --from csv or xlsx")
    refuse(from_ != "csv" and trust_quotes, "--trust-quotes needs --from csv")
    refuse(from_ != "xlsx" and sheet is not None, "--sheet needs --from xlsx")
    refuse(id_field is not None and not id_field.strip(), "--id-field holds no name")
    refuse({*map(str.lower, carried)} & {*map(str.lower, dropped)}, "--carry and --drop name the same column")
    refuse(from_ == "parquet" and not find_spec("pyarrow"), "--from parquet needs: pip install 'sctg[parquet]'")
    refuse(from_ != "text" and first_line, "--first-line needs --from text")
    readers: dict[str, Callable[..., Iterator[Line]]] = {
        "news-discourse": read_news_discourse,
        "all-the-news": published.read_all_the_news,
        "recipenlg": published.read_recipenlg,
        "recipe1m": published.read_recipe1m,
        "text": partial(read_documents, first_line=first_line),
    }
    if from_ == "xlsx":
        from sctg.corpora.workbook import read_workbook

        job.records.reader = partial(read_workbook, table=table, sheet=sheet)
    elif from_ in ("json", "parquet"):
        from sctg.corpora.json_files import read_json
        from sctg.corpora.objects import Objects
        from sctg.corpora.parquet import read_parquet

        job.records.reader = partial(read_json if from_ == "json" else read_parquet, objects=Objects(table))
    else:
        job.records.reader = table.read if from_ == "csv" else partial(readers[from_], encoding=encoding)
    return job.deliver(job.records)


def _names(flag: str, given: Names) -> list[str]:
    return [name for names in listed(given) for name in name_list(flag, names)]


def _name_and_source(fact: str) -> tuple[str, str]:
    name, _, source = map(str.strip, fact.partition("="))
    refuse(not (name and source), f"--fact {fact} is not NAME=PATH, such as 'maker=makers[0].name'")
    return name, source
