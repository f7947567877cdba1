"""Make a record of each claim, for the checker: python scripts/checker_corpus.py claims|facts FILE...

claims reads the model-written sources and their claims. facts holds true and corrupted sentences against their rows.
"""

import random
import sys
from collections.abc import Iterator
from typing import Any

import sctg
from sctg.core.records import DEFAULT_FIELDS, JsonObject
from sctg.english.statements import Statement
from sctg.writing.alignment import read_aligned
from sctg.writing.corruption import Corrupter

_ROWS = 450


def claims(records: list[Any]) -> Iterator[Any]:
    for record in records:
        for claim in record["claims"]:
            yield {"text": record["text"], "generated": {"text": claim["text"]}, "faithful": claim["faithful"]}


def as_fact(fact: Statement) -> JsonObject:
    return {"subject": fact.subject, "type": fact.type, "value": fact.answer if fact.is_yes_or_no else fact.value}


def facts(records: list[Any]) -> Iterator[Any]:
    chance = random.Random(0)
    rows = [(row, text) for row in chance.sample(records, _ROWS) for text in read_aligned(row, DEFAULT_FIELDS)]
    corrupter = Corrupter([sentence for _, text in rows for sentence in text.sentences], 0)
    for row, (sentences, is_sound, _) in rows:
        if not all(is_sound):
            continue
        chosen = chance.choice(sentences)
        others = [fact for sentence in sentences if sentence is not chosen for fact in sentence.facts]
        for (text, own), is_right in [(chosen, True), *corrupter.corrupt(chosen)]:
            listed = [as_fact(fact) for fact in sorted([*own, *others], key=lambda fact: fact.index)]
            yield {"title": row.get("title", ""), "facts": listed, "generated": {"text": text}, "faithful": is_right}


if __name__ == "__main__":
    sctg.write({"claims": claims, "facts": facts}[sys.argv[1]](list(sctg.read(*sys.argv[2:]))), "-")
