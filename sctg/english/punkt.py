"""nltk's Punkt, with the parameters that scripts/train_punkt.py has learned."""

import json
from pathlib import Path

from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

from sctg.english.abbreviations import ABBREVIATIONS, TITLES

SHIPPED_PARAMETERS = Path(__file__).parent / "punkt.json"


def load_parameters() -> PunktParameters:
    stored = json.loads(SHIPPED_PARAMETERS.read_text(encoding="utf-8"))
    parameters = PunktParameters()
    parameters.abbrev_types = set(stored["abbreviations"]) | ABBREVIATIONS | TITLES
    parameters.sent_starters = set(stored["sentence_starters"])
    return parameters


class Punkt:
    """Punkt's verdict on a full stop between two words."""

    def __init__(self) -> None:
        self._parameters = load_parameters()
        self._tokenizer = PunktSentenceTokenizer(self._parameters)

    def is_abbreviation(self, word: str) -> bool:
        return word.lower() in self._parameters.abbrev_types

    def is_starter(self, word: str) -> bool:
        return word[:1].isupper() and word.lower() in self._parameters.sent_starters

    def breaks_between(self, before: str, after: str) -> bool:
        return bool(self._tokenizer.text_contains_sentbreak(f"{before}. {after}"))
