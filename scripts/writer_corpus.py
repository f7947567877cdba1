"""Choose what the fact writer learns from: python scripts/writer_corpus.py train|held-out|notes FILE...

train and held-out part the model-written rows by their kind of table. notes clips the sentences of articles to notes.
"""

import random
import re
import sys
from collections.abc import Iterator

import sctg
from sctg.core.records import Record

HELD_OUT = {
    *("property listings", "support tickets", "specimens", "planning decisions", "fixtures"),
    *("campsites", "kitchen appliances", "expense claims", "batteries", "street trees"),
}
_NOTES = 350
_SMALL_WORD = re.compile(r'("[^"]*"|“[^”]*”)|\b(?:^The|^An?|the|an?|is|are|was|were) ')


def notes(records: list[Record]) -> Iterator[Record]:
    """A third of the notes stay whole, so that the writer learns to leave a good sentence alone."""
    chance = random.Random(0)
    sentences = [unit["text"] for record in records for unit in record["units"] if len(unit["text"].split()) < 22]
    for sentence in chance.sample(sentences, _NOTES):
        clipped = _SMALL_WORD.sub(lambda found: found[1] or "", sentence).removesuffix(".")
        note = sentence if chance.random() < 1 / 3 else clipped
        yield {"facts": [{"type": "note", "value": "", "text": note}], "references": [sentence]}


if __name__ == "__main__":
    part, records = sys.argv[1], list(sctg.read(*sys.argv[2:]))
    rows = (record for record in records if (record.get("table") in HELD_OUT) == (part == "held-out"))
    sctg.write(notes(records) if part == "notes" else rows, "-")
