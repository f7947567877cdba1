"""Train the segmenter's shipped parameters: python scripts/train_punkt.py FILE.jsonl.gz..."""

import gzip
import json
import re
import sys
from collections import Counter
from collections.abc import Iterable

from nltk.tokenize.punkt import PunktTrainer

from sctg.english.punkt import SHIPPED_PARAMETERS

_MIN_COUNT = 8
_MIN_STARTER_SHARE = 0.9


def train_parameters(texts: Iterable[str]) -> dict[str, list[str]]:
    """Learn abbreviations and the words that open a sentence, without labels."""
    corpus = "\n\n".join(texts)
    trainer = PunktTrainer()
    trainer.train(corpus)
    learned = trainer.get_params()

    with_stop = Counter(word.lower() for word in re.findall(r"\b([A-Za-z][A-Za-z.]*)\.(?!\w)", corpus))
    before_more = Counter(word.lower() for word in re.findall(r"\b([A-Za-z][A-Za-z.]*)\.(?:,| [a-z0-9])", corpus))
    # A short name that happens to end a few sentences looks like an abbreviation to Punkt.
    abbreviations = [word for word in learned.abbrev_types if before_more[word] >= max(2, with_stop[word] / 5)]

    # Punkt's own starters include names, which follow "U.S." in mid-sentence too. A starter here is a word
    # whose capital nearly always marks the start of a sentence.
    opening = Counter(re.findall(r"(?:[a-z]{4}[.?!][”\"]? |\n)[“\"]?([A-Z][a-z]*)(?=[ ,'’])", corpus))
    inside = Counter(re.findall(r"(?<=[a-z] )([A-Z][a-z]*)(?=[ ,'’])", corpus))
    lower_case = Counter(re.findall(r"\b[a-z]+\b", corpus))
    starters = [
        word.lower()
        for word, count in opening.items()
        if count >= _MIN_COUNT
        and (count / (count + inside[word]) >= _MIN_STARTER_SHARE or count > 2 * inside[word] >= 100)
        and lower_case[word.lower()] >= _MIN_COUNT
    ]
    return {"abbreviations": sorted(abbreviations), "sentence_starters": sorted(starters)}


def main(paths: list[str]) -> None:
    texts = []
    for path in paths:
        with gzip.open(path) as lines:
            texts += [json.loads(line)["text"] for line in lines]
    SHIPPED_PARAMETERS.write_text(json.dumps(train_parameters(texts), indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
