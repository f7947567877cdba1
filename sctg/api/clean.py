from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, get_args

from sctg.api.arguments import Positive, Range, Records, listed, public, refuse
from sctg.api.job import FilterOptions, Job
from sctg.core.messages import log
from sctg.core.records import Record

Filter = Literal["characters", "length", "comments", "reports", "irrelevant", "duplicates"]
CleanUp = Literal["spaces", "source", "bylines", "emoji"]


@public(FilterOptions)
def clean(
    records: Records,
    *,
    off: Filter | CleanUp | Sequence[Filter | CleanUp] = (),
    min_words: Annotated[int, Range(0)] | None = None,
    max_words: Positive | None = None,
    schema: Literal["news", "recipe"] | None = None,
    stats: bool = False,
    **shared: Any,
) -> Iterator[Record]:
    """Drop and tidy records by the paper's rules. `stats` logs what each rule did."""
    from sctg.corpora.cleaning import Cleaner

    refuse(min_words and max_words and min_words > max_words, "--min-words is above --max-words")
    job = Job(records, shared)
    cleaner = Cleaner(listed(off), schema, min_words, max_words, job.fields)

    def cleaned() -> Iterator[Record]:
        yield from job.records.map(cleaner.clean)
        if stats:
            for verb, rules in (("dropped", Filter), ("changed", CleanUp)):
                for rule in get_args(rules):
                    log.info("%s: %s", rule, "off" if rule in listed(off) else f"{verb} {cleaner.counts[rule]}")
            log.info("kept %d", cleaner.counts["kept"])

    return job.deliver(cleaned())
