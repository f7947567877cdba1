"""The generator's training text, in filters around sctg-segment and sctg-label.

python scripts/news_corpus.py tidy         articles in; those that open with a lead out, without page debris
python scripts/news_corpus.py select N     labelled articles in; the N with the most of the rare roles out
"""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from sctg.core.jsonl import encode_record
from sctg.core.records import Record
from sctg.core.schema import NO_ROLE
from sctg.core.streams import RecordStream
from sctg.core.text import one_line
from sctg.english.quotes import balance_quotes

DEBRIS = re.compile(
    r"https?:|www\.|\.com\b|[@©|\[\]<>*_•=#]|click here|sign up|subscribe|newsletter|contributed to this"
    r"|follow (?:us|h)|toggle caption|enlarge this|image (?:caption|copyright)|media (?:caption|playback)|getty"
    r"|advertisement|read more|\b(?:photo|image|watch|related|video|file photo):|story continued|wikinews"
    r"|rights reserved|/AP\b|Ã¢|â€",
    re.IGNORECASE,
)
DATELINE = re.compile(
    r"^(?:[A-Z][A-Z./'-]+,? ?){0,4}(?:[A-Z][a-z.]+ ){0,2}(?:\([A-Za-z ]+\) ?[-–—]* ?|(?<=[A-Z.] )[-–—]+ ?)"
)
WHOLE_SENTENCE = re.compile(r"[\"“'‘]?[A-Z0-9].*[.?!][\"”’')]*")
MOST_WORDS = 560  # With its tags, an article then fits the context whole.


def content_words(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{4,}", text.lower())}


def tidy(records: Iterable[Record]) -> Iterator[Record]:
    seen = set()
    for record in records:
        title = one_line(record["title"])
        lines = (one_line(line) for line in record["text"].splitlines())
        kept = [line for line in lines if line != title and WHOLE_SENTENCE.fullmatch(line) and not DEBRIS.search(line)]
        # A first paragraph that shares little with the headline means that the article's start is missing.
        if not kept or title in seen or DEBRIS.search(title) or len(content_words(title) & content_words(kept[0])) < 2:
            continue
        seen.add(title)
        paragraphs, words = [], 0
        for paragraph in kept:
            if words < MOST_WORDS:
                paragraphs.append(paragraph)
                words += len(paragraph.split())
        if words >= 100:
            yield {"title": title, "text": DATELINE.sub("", "\n\n".join(paragraphs))}


def whole_sentences(record: Record) -> Record:
    units, words = [], 0
    for unit in record["units"]:
        text = balance_quotes(DATELINE.sub("", one_line(unit["text"])))
        length = len(text.split())
        usable = unit["role"] != NO_ROLE and 5 <= length <= 55 and WHOLE_SENTENCE.fullmatch(text)
        if usable and not DEBRIS.search(text) and words < MOST_WORDS:
            units.append({"text": text, "role": unit["role"]})
            words += length
    return {"title": record["title"], "units": units}


def select(records: Iterable[Record], count: int) -> list[Record]:
    articles = [article for article in map(whole_sentences, records) if len(article["units"]) >= 4]
    totals = Counter(unit["role"] for article in articles for unit in article["units"])

    def rarity(article: Record) -> float:
        return float(sum(totals[unit["role"]] ** -0.5 for unit in article["units"]) / len(article["units"]))

    return sorted(articles, key=rarity, reverse=True)[:count]


def main(name: str, *counts: str) -> None:
    filters: dict[str, Callable[..., Iterable[Record]]] = {"tidy": tidy, "select": select}
    for record in filters[name](RecordStream(), *map(int, counts)):
        sys.stdout.buffer.write(encode_record(record) + b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
