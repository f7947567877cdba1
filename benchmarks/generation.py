"""Plan accuracy and text quality of judged drafts: python benchmarks/generation.py FILE...

benchmarks/news.sh writes the files. Repeats are counted by another rule than the one that generation rejects by.
"""

import json
import re
import sys
from difflib import SequenceMatcher

from sctg.core.records import Record
from sctg.core.streams import RecordStream
from sctg.scoring.accuracy import accuracy, tally

NEAR = 0.7


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def near_repeats(sentences: list[list[str]]) -> int:
    """Count the sentences that share most of their words, in order, with an earlier one."""
    return sum(
        any(SequenceMatcher(None, earlier, sentence, autojunk=False).ratio() >= NEAR for earlier in sentences[:index])
        for index, sentence in enumerate(sentences)
    )


def measure(records: list[Record]) -> Record:
    units = [record["generated"]["units"] for record in records]
    documents = [[words(unit["text"]) for unit in document] for document in units]
    sentences = [sentence for document in documents for sentence in document]
    overall, *by_role = accuracy([tally(record) for record in records])
    return {
        "documents": len(records),
        "sentences": len(sentences),
        "accuracy": [round(overall[key], 3) for key in ("value", "low", "high")],
        "near_repeats": round(sum(map(near_repeats, documents)) / len(sentences), 4),
        "words_a_sentence": round(sum(map(len, sentences)) / len(sentences), 1),
        "distinct_openings": round(len({tuple(sentence[:2]) for sentence in sentences}) / len(sentences), 2),
        "forced": sum("forced" in unit for document in units for unit in document),
        "by_role": {line["metric"].partition("/")[2]: round(line["value"], 2) for line in by_role},
    }


if __name__ == "__main__":
    for path in sys.argv[1:]:
        print(json.dumps({"system": path, **measure(list(RecordStream([path])))}))
