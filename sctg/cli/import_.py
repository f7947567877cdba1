"""sctg-import"""

from collections.abc import Callable, Iterator
from functools import partial

import click

from sctg.cli import options
from sctg.cli.base import Job
from sctg.cli.fact_options import type_list
from sctg.core.lines import Line


def _columns(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [name for value in values for name in type_list(value)]


@options.command(
    "import", example="""printf 'Title;Maker;Made\\nHeron jug;Ansa Kerrow;1841\\n' | sctg-import --from csv --facts"""
)
@click.option(
    "--from",
    "layout",
    type=click.Choice(["news-discourse", "all-the-news", "recipenlg", "recipe1m", "csv", "text"]),
    required=True,
    help="The layout of the input.",
)
@options.encoding
@click.option("--facts", is_flag=True, help="For csv: a row's other columns become its facts.")
@click.option(
    "--keep", metavar="A,B", multiple=True, callback=_columns, help="For csv: of the other columns, only these."
)
@click.option("--drop", metavar="A,B", multiple=True, callback=_columns, help="For csv: leave out these columns.")
@click.option("--header-line", metavar="N", type=click.IntRange(1), help="For csv: the header is on this line.")
@click.option("--trust-quotes", is_flag=True, help="For csv: a quoted cell may hold lines that look like rows.")
@click.option(
    "--first-line", type=click.Choice(["title", "text"]), show_default="by its form", help="For text: what it is."
)
@options.filters_records
def command(
    job: Job,
    layout: str,
    encoding: str,
    facts: bool,
    keep: list[str],
    drop: list[str],
    header_line: int | None,
    trust_quotes: bool,
    first_line: str | None,
) -> None:
    """Turn a corpus, a spreadsheet or text files into records.

    csv takes commas, semicolons or tabs, and finds the header below any title. Its columns id, title and text
    become those keys; --title-field and --text-field name other columns for them.

    text makes a record of each .txt or .md file. The title comes from front matter or an opening headline, and
    Markdown becomes plain text. For text and news-discourse, a FILE may be a folder, and for news-discourse
    its .zip.
    """
    from sctg.corpora import published
    from sctg.corpora.documents import read_documents
    from sctg.corpora.news_discourse import read_news_discourse
    from sctg.corpora.spreadsheet import Spreadsheet

    sheet = Spreadsheet(encoding, job.fields, facts, keep, drop, header_line, trust_quotes)
    if layout != "csv" and sheet != Spreadsheet(encoding, keep=[], drop=[]):
        raise click.UsageError(
            "--facts, --keep, --drop, --header-line, --trust-quotes, --title-field and --text-field need --from csv"
        )
    if layout != "text" and first_line:
        raise click.UsageError("--first-line needs --from text")
    readers: dict[str, Callable[..., Iterator[Line]]] = {
        "news-discourse": read_news_discourse,
        "all-the-news": published.read_all_the_news,
        "recipenlg": published.read_recipenlg,
        "recipe1m": published.read_recipe1m,
        "text": partial(read_documents, first_line=first_line),
    }
    job.write(job.read(job.files, sheet.read if layout == "csv" else partial(readers[layout], encoding=encoding)))
