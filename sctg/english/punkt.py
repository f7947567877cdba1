"""Train, store and load the parameters of nltk's Punkt."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer, PunktTrainer

from sctg.english.abbreviations import ABBREVIATIONS, TITLES

SHIPPED_PARAMETERS = Path(__file__).parent / "punkt.json"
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


def load_parameters(path: Path = SHIPPED_PARAMETERS) -> PunktParameters:
    stored = json.loads(path.read_text(encoding="utf-8"))
    parameters = PunktParameters()
    parameters.abbrev_types = set(stored["abbreviations"]) | ABBREVIATIONS | TITLES
    parameters.sent_starters = set(stored["sentence_starters"])
    return parameters


class Punkt:
    """Punkt's verdict on a full stop between two words."""

    def __init__(self, path: Path = SHIPPED_PARAMETERS) -> None:
        self._parameters = load_parameters(path)
        self._tokenizer = PunktSentenceTokenizer(self._parameters)

    def is_abbreviation(self, word: str) -> bool:
        return word.lower() in self._parameters.abbrev_types

    def is_starter(self, word: str) -> bool:
        return word[:1].isupper() and word.lower() in self._parameters.sent_starters

    def breaks_between(self, before: str, after: str) -> bool:
        return bool(self._tokenizer.text_contains_sentbreak(f"{before}. {after}"))
