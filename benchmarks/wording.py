"""How formulaic drafts are, beside their sources: python benchmarks/wording.py FILE..."""

import json
import sys

from sctg.core.records import Record, Unit
from sctg.core.schema import NO_ROLE
from sctg.core.streams import RecordStream
from sctg.scoring.overlap import words_of


def measure(units: list[Unit]) -> Record:
    sentences = [words_of(unit["text"]) for unit in units]
    return {
        "sentences": len(sentences),
        "words_a_sentence": round(sum(map(len, sentences)) / len(sentences), 1),
        "distinct_openings": round(len({tuple(sentence[:2]) for sentence in sentences}) / len(sentences), 2),
        "forced": sum("forced" in unit for unit in units),
    }


if __name__ == "__main__":
    for path in sys.argv[1:]:
        records = list(RecordStream([path]))
        own = [unit for record in records for unit in record["units"] if unit["role"] != NO_ROLE]
        drafts = [unit for record in records for unit in record["generated"]["units"]]
        print(json.dumps({"system": path, "generated": measure(drafts), "source": measure(own)}))
