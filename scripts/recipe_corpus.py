"""The recipe generator's training text: labelled recipes in, the N that are best to learn from out.

python scripts/recipe_corpus.py N
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable

from sctg.core.jsonl import encode_record
from sctg.core.records import Record
from sctg.core.schema import load_schema
from sctg.core.streams import RecordStream
from sctg.english.ingredients import unlisted, unused
from sctg.labeling.rules import RuleLabeler

WHOLE_SENTENCE = re.compile(r"[A-Z].*[.!]\)?")
DEBRIS = re.compile(r"https?:|\.com\b|[@©®™*|\[\]<>]|Ã|â€")
MOST_WORDS = 220


def is_sound(recipe: Record) -> bool:
    """A model that is to use the listed ingredients, and no others, has to see only recipes that do."""
    steps, ingredients = [unit["text"] for unit in recipe["units"]], recipe["ingredients"]
    text = " ".join(steps)
    return (
        len(steps) >= 4
        and len(ingredients) >= 4
        and len(" ".join([text, *ingredients]).split()) <= MOST_WORDS
        and all(WHOLE_SENTENCE.fullmatch(step) for step in steps)
        and not DEBRIS.search(text)
        and not unused(ingredients, text)
        and not unlisted([recipe["title"], *ingredients], text)
    )


def select(records: Iterable[Record], count: int) -> list[Record]:
    recipes = list(filter(is_sound, records))
    totals = Counter(unit["role"] for recipe in recipes for unit in recipe["units"])

    rules = RuleLabeler(load_schema("recipe"))

    def worth(recipe: Record) -> float:
        """Rare roles count for more. A step that opens with another role's verb teaches little about its tag."""
        plain = (unit for unit in recipe["units"] if rules.roles_of_verbs(unit["text"])[:1] in ([unit["role"]], []))
        return float(sum(totals[unit["role"]] ** -0.5 for unit in plain) / len(recipe["units"]))

    return sorted(recipes, key=worth, reverse=True)[:count]


if __name__ == "__main__":
    for record in select(RecordStream(), int(sys.argv[1])):
        sys.stdout.buffer.write(encode_record(record) + b"\n")
