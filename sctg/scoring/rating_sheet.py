"""A sheet on which people rate texts without knowing which system wrote them."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from sctg.core.errors import RecordError, SctgError
from sctg.core.records import DEFAULT_FIELDS, Fields, JsonObject, Record
from sctg.core.sheets import row_code, sheet_header, sheet_row
from sctg.instructions.questions import QUESTIONS
from sctg.scoring.correlation import rating_of
from sctg.scoring.metric import Counts, Metric, figures_at, means, scored_text

COLUMNS = ("item", "title", "text")


def item_code(record: Record, fields: Fields = DEFAULT_FIELDS) -> str:
    return row_code(fields.title(record), scored_text(record))


def write_sheet(records: Iterable[Record], seed: int = 0, fields: Fields = DEFAULT_FIELDS) -> str:
    by_code = {item_code(record, fields): record for record in records}
    rows = [sheet_header([*COLUMNS, *QUESTIONS])]
    for code in random.Random(seed).sample(sorted(by_code), len(by_code)):
        texts = (fields.title(by_code[code]), scored_text(by_code[code]))
        rows.append(sheet_row([code, *texts, *[""] * len(QUESTIONS)]))
    return "".join(rows)


def read_row(row: dict[str, str]) -> JsonObject:
    """Return a row's item and ratings. Other columns, such as a rater's notes, are passed over."""
    ratings = {}
    for name in QUESTIONS:
        if cell := row.get(name, ""):
            found = re.fullmatch(r"([1-4](?:[.,]\d+)?|5(?:[.,]0+)?)(?: ?/ ?5)?", cell)
            if not found:
                raise RecordError(f"{name} is {cell[:20]!r}, and not a number from 1 to 5")
            ratings[name] = float(found[1].replace(",", "."))
    return {"item": row["item"].lower(), "ratings": ratings}


def add_ratings(records: Sequence[Record], rows: Iterable[Mapping[str, Any]], fields: Fields = DEFAULT_FIELDS) -> int:
    """Give each record the mean of its rows' ratings, in place. Return how many rated items match no record."""
    given: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        for name, rating in row["ratings"].items():
            given[row["item"]][name].append(rating)
    codes = [item_code(record, fields) for record in records]
    if given.keys().isdisjoint(codes):
        raise SctgError("the sheet has no rating of any of these texts")
    for record, code in zip(records, codes, strict=True):
        if code in given:
            earlier = figures_at(record, "ratings")
            record["ratings"] = earlier | {name: fmean(values) for name, values in given[code].items()}
    return len(given.keys() - codes)


class Ratings(Metric):
    """The mean of the ratings that came back on the sheets."""

    scores_own_text = True
    name = "ratings"

    def count_one(self, record: Record) -> Counts:
        ratings = {name: rating_of(record, f"ratings.{name}") for name in QUESTIONS}
        return means({f"ratings/{name}": rating for name, rating in ratings.items() if rating is not None})

    def signature(self, records: Sequence[Record]) -> str:
        return "scale:1-5"
