from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Literal

from sctg.api.arguments import FilePath, Names, Positive, listed, name_list, public, refuse
from sctg.api.job import FilterOptions, Job, open_stream, text_encoding
from sctg.core.lines import Line
from sctg.core.records import Record


@public(FilterOptions)
def import_(
    *files: FilePath | list[FilePath],
    from_: Literal["news-discourse", "all-the-news", "recipenlg", "recipe1m", "csv", "text"],
    encoding: str | None = None,
    facts: bool = False,
    keep: Names = (),
    drop: Names = (),
    header_line: Positive | None = None,
    trust_quotes: bool = False,
    first_line: Literal["title", "text"] | None = None,
    **shared: Any,
) -> Iterator[Record]:
    """Turn a corpus, a spreadsheet or text files into records."""
    from sctg.corpora import published
    from sctg.corpora.documents import read_documents
    from sctg.corpora.news_discourse import read_news_discourse
    from sctg.corpora.spreadsheet import Spreadsheet

    stream = open_stream([path for some in files for path in listed(some)], from_ in ("text", "news-discourse"))
    job, encoding = Job(stream, shared), text_encoding(encoding)
    kept = [name for names in listed(keep) for name in name_list("--keep", names)]
    dropped = [name for names in listed(drop) for name in name_list("--drop", names)]
    sheet = Spreadsheet(encoding, job.fields, facts, kept, dropped, header_line, trust_quotes)
    refuse(
        from_ != "csv" and sheet != Spreadsheet(encoding, keep=[], drop=[]),
        "--facts, --keep, --drop, --header-line, --trust-quotes, --title-field and --text-field need --from csv",
    )
    refuse(from_ != "text" and first_line, "--first-line needs --from text")
    readers: dict[str, Callable[..., Iterator[Line]]] = {
        "news-discourse": read_news_discourse,
        "all-the-news": published.read_all_the_news,
        "recipenlg": published.read_recipenlg,
        "recipe1m": published.read_recipe1m,
        "text": partial(read_documents, first_line=first_line),
    }
    job.records.reader = sheet.read if from_ == "csv" else partial(readers[from_], encoding=encoding)
    return job.deliver(job.records)
