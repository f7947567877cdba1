"""The generator's training text from real articles: python scripts/news_corpus.py N [ROLE]

It reads articles with their true roles in "gold" and a labeller's in "role", and writes the openings of the N that have
the most of the rare roles, or of ROLE. A sentence whose role the labeller missed is no clear example of it, and gets
confidence 0.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from statistics import fmean

import sctg
from sctg.core.records import Record, Unit
from sctg.core.schema import NO_ROLE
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
MOST_WORDS = 300


def whole_sentences(record: Record) -> Record:
    units, words = list[Unit](), 0
    for unit in record["units"]:
        text = balance_quotes(DATELINE.sub("", one_line(unit["text"])))
        length = len(text.split())
        usable = unit.get("gold", NO_ROLE) != NO_ROLE and 5 <= length <= 55 and WHOLE_SENTENCE.fullmatch(text)
        if usable and not DEBRIS.search(text) and words < MOST_WORDS:
            units.append({"text": text, "role": unit["gold"], "confidence": int(unit["role"] == unit["gold"])})
            words += length
    return {"title": record["title"], "units": units}


def select(records: Iterable[Record], count: int, role: str = "") -> list[Record]:
    articles = [article for article in map(whole_sentences, records) if len(article["units"]) >= 8]
    totals = Counter(unit["role"] for article in articles for unit in article["units"])

    def rarity(article: Record) -> float:
        if role:
            return sum(unit["role"] == role for unit in article["units"])
        return fmean(unit["confidence"] * totals[unit["role"]] ** -0.5 for unit in article["units"])

    return sorted(articles, key=rarity, reverse=True)[:count]


if __name__ == "__main__":
    sctg.write(select(sctg.read(), int(sys.argv[1]), *sys.argv[2:3]))
