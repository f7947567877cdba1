"""How formulaic drafts are, beside their sources: python benchmarks/wording.py FILE..."""

import json
import sys
from statistics import fmean

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from sctg.core.records import JsonObject, Unit
from sctg.core.schema import NO_ROLE
from sctg.core.streams import RecordStream
from sctg.core.words import words_of


def on_subject(titles: list[str], documents: list[list[Unit]]) -> float:
    """The share of sentences that have a content word of their title."""
    subjects = [{word for word in words_of(title) if len(word) > 2} - ENGLISH_STOP_WORDS for title in titles]
    pairs = zip(subjects, documents, strict=True)
    return round(fmean(not subject.isdisjoint(words_of(unit["text"])) for subject, units in pairs for unit in units), 2)


def measure(titles: list[str], documents: list[list[Unit]]) -> JsonObject:
    units = [unit for document in documents for unit in document]
    sentences = [words_of(unit["text"]) for unit in units]
    return {
        "sentences": len(sentences),
        "words_a_sentence": round(sum(map(len, sentences)) / len(sentences), 1),
        "distinct_openings": round(len({tuple(sentence[:2]) for sentence in sentences}) / len(sentences), 2),
        "on_subject": on_subject(titles, documents),
        "on_another_subject": on_subject(titles[1:] + titles[:1], documents),
        "forced": sum("forced" in unit for unit in units),
    }


if __name__ == "__main__":
    for path in sys.argv[1:]:
        records = list(RecordStream([path]))
        titles = [record["title"] for record in records]
        own = [[unit for unit in record["units"] if unit["role"] != NO_ROLE] for record in records]
        drafts = [record["generated"]["units"] for record in records]
        print(json.dumps({"system": path, "generated": measure(titles, drafts), "source": measure(titles, own)}))
