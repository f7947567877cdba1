"""nltk's Punkt, with the parameters that scripts/train_punkt.py has learned."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

from sctg.english.abbreviations import ABBREVIATIONS, TITLES

SHIPPED_PARAMETERS = Path(__file__).parent / "punkt.json"


class Punkt:
    """Punkt's verdict on a full stop between two words."""

    def __init__(self) -> None:
        stored = json.loads(SHIPPED_PARAMETERS.read_text(encoding="utf-8"))
        self._abbreviations = set(stored["abbreviations"]) | ABBREVIATIONS | TITLES
        self._starters = set(stored["sentence_starters"])

    @cached_property
    def tokenizer(self) -> Any:
        """nltk takes a second to import, and most single sentences can be judged without it."""
        from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

        parameters = PunktParameters()
        parameters.abbrev_types, parameters.sent_starters = self._abbreviations, self._starters
        return PunktSentenceTokenizer(parameters)

    def is_abbreviation(self, word: str) -> bool:
        return word.lower() in self._abbreviations

    def is_starter(self, word: str) -> bool:
        return word[:1].isupper() and word.lower() in self._starters

    def breaks_between(self, before: str, after: str) -> bool:
        if self.is_abbreviation(before) and before.isalpha() and before[1:] and after.isalpha():
            return self.is_starter(after)  # With our parameters, that is all that Punkt goes by.
        return bool(self.tokenizer.text_contains_sentbreak(f"{before}. {after}"))
