"""sctg-clean"""

import click

from sctg.cli import options
from sctg.cli.base import Job, say

FILTERS = ("characters", "length", "comments", "reports", "irrelevant", "duplicates")
CLEAN_UPS = ("spaces", "source", "bylines", "emoji")


@options.command(
    "clean",
    example="""echo '{"text": "ORLEY (AP) -  The mill  shut on Monday."}' | sctg-clean --off length""",
)
@click.option(
    "--off", type=click.Choice([*FILTERS, *CLEAN_UPS]), multiple=True, help="Switch a rule off. Can be repeated."
)
@click.option(
    "--min-words", type=click.IntRange(min=0), metavar="N", show_default="100, recipes 50", help="The fewest."
)
@click.option("--max-words", type=options.POSITIVE, metavar="N", show_default="800, recipes 300", help="The most.")
@click.option(
    "--schema",
    "kind",
    type=click.Choice(["news", "recipe"]),
    show_default="the record's, else recipe if it has ingredients",
    help="Whose rules to use.",
)
@click.option("--stats", is_flag=True, help="Say on stderr how many records each rule dropped or changed.")
@options.filters_records
def command(
    job: Job, off: tuple[str, ...], min_words: int | None, max_words: int | None, kind: str | None, stats: bool
) -> None:
    """Drop and tidy records by the paper's rules.

    News is dropped for the characters @, [ and +, its length, readers' comments, or more than two reports in one.
    What stays loses extra spaces, its dateline and agency, its bylines, and emoji. A recipe is dropped for its
    length, for irrelevant matter such as advertisements and reviews, or as a duplicate.

    A dropped record is no error. --rejects keeps each, with its rule.
    """
    from sctg.corpora.cleaning import Cleaner

    if min_words is not None and max_words is not None and min_words > max_words:
        raise click.UsageError("--min-words is above --max-words")
    cleaner = Cleaner(off, kind, min_words, max_words, job.fields)
    job.write(job.records.map(cleaner.clean))
    if stats:
        for verb, rules in (("dropped", FILTERS), ("changed", CLEAN_UPS)):
            for rule in rules:
                say(f"{rule}: {'off' if rule in off else f'{verb} {cleaner.counts[rule]}'}")
        say(f"kept {cleaner.counts['kept']}")
