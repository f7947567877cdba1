"""How often a buried lead is found: python benchmarks/reviewing.py DATA [LABELER]

The annotators' main-event sentences are moved to the second half of each validation article, as one block or scattered.
The roles are then removed, and the articles are labelled and reviewed.
"""

import json
import random
import sys
from pathlib import Path
from statistics import fmean

import sctg
from sctg.core.records import Record, Unit

ROLE = "main_event"


def buried(units: list[Unit], draw: random.Random, scattered: bool) -> list[Unit]:
    lead, rest = ([unit for unit in units if (unit["role"] == ROLE) == flag] for flag in (True, False))
    places = sorted(draw.randint(min(len(rest), (len(units) + 1) // 2), len(rest)) for _ in lead)
    for place, unit in reversed(
        list(zip(places if scattered else [draw.choice(places)] * len(lead), lead, strict=True))
    ):
        rest.insert(place, unit)
    return rest


def main(data: str, labeler: str = "news-labeler") -> None:
    articles = list(sctg.read(Path(data) / "news-discourse" / "validation.jsonl.gz"))
    for version in ("untouched", "block", "scattered"):
        draw, bare = random.Random(0), list[Record]()
        for article in articles:
            units = (
                article["units"] if version == "untouched" else buried(article["units"], draw, version == "scattered")
            )
            bare.append({"title": article["title"], "units": [{"text": unit["text"]} for unit in units]})
        found = [record["findings"] for record in sctg.review(sctg.label(bare, model=labeler))]
        shares = {
            kind: fmean(any(one["kind"] == kind for one in own) for own in found) for kind in ("late", "missing", "run")
        }
        lead = fmean(any((one["kind"], one["role"]) == ("late", ROLE) for one in own) for own in found)
        print(json.dumps({"articles": version, f"late/{ROLE}": lead, **shares}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
