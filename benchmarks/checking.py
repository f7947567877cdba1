"""What sctg-check finds of faults that are planted in true texts: python benchmarks/checking.py DATA

The true texts are the sentences of the validation articles, each against its own article, and the model-written
rewordings in reworded.jsonl. That file's false sentences hold a negation or a swap, for --entail.
"""

import gzip
import json
import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from sctg.checking.check import find_faults
from sctg.checking.entailment import DEFAULT_CHECKER, Entailer, EntailmentModel
from sctg.core.records import Record
from sctg.english.realization.plain import describe
from sctg.english.sources import source_of

NUMBER = re.compile(r"(?<![\d.,])\d+")
# The planting has its own idea of a name: a word that is capitalised in mid-sentence, and never in lower case.
# One that takes its place is never in lower case in any article.
MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{3,}\b")


def names_in(text: str) -> list[str]:
    return sorted({word for word in MID_SENTENCE.findall(text) if word.lower() not in text})


def planted(sentence: str, whole: str, strangers: list[str], chance: random.Random) -> Iterator[tuple[str, str]]:
    if numbers := list(NUMBER.finditer(sentence)):
        found = chance.choice(numbers)
        changed = chance.choice([int(found[0]) + chance.randint(1, 9), int(found[0]) * 10 or 10])
        yield "changed number", f"{sentence[: found.start()]}{changed}{sentence[found.end() :]}"
    if names := [name for name in names_in(whole) if re.search(rf"\b{name}\b", sentence)]:
        stranger = chance.choice([name for name in strangers if name not in whole])
        yield "changed name", re.sub(rf"\b{chance.choice(names)}\b", stranger, sentence, count=1)


def flagged(record: Record, sentences: list[str], entailer: Entailer | None = None) -> list[bool]:
    draft: Record = {**record, "generated": {"units": [{"text": text} for text in sentences]}}
    faulty = {fault["unit"] for fault in find_faults(draft, entailer=entailer).unsupported}
    return [index in faulty for index in range(len(sentences))]


def main(data: Path) -> None:
    with gzip.open(data / "news-discourse" / "validation.jsonl.gz") as lines:
        articles: list[Any] = [
            {**one, "true": [unit["text"] for unit in one["units"]]} for one in map(json.loads, lines)
        ]
    reworded = [json.loads(line) for line in (Path(__file__).parent / "reworded.jsonl").read_text().splitlines()]
    strangers, chance = names_in(" ".join(text for one in articles for text in one["true"])), random.Random(0)
    results: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for corpus, records in (("articles", articles), ("reworded", reworded)):
        for record in records:
            results[corpus, "true"] += flagged(record, record["true"])
            whole = " ".join(source_of(record).texts() + record["true"])
            faults = [fault for text in record["true"] for fault in planted(text, whole, strangers, chance)]
            for (kind, _), found in zip(faults, flagged(record, [text for _, text in faults]), strict=True):
                results[corpus, kind].append(found)
    entailer = EntailmentModel(DEFAULT_CHECKER, describe)
    for record in reworded:
        results["reworded", "negated or swapped"] += flagged(record, record["false"])
        results["reworded, --entail", "true"] += flagged(record, record["true"], entailer)
        results["reworded, --entail", "negated or swapped"] += flagged(record, record["false"], entailer)
    for (corpus, kind), flags in results.items():
        print(json.dumps({"corpus": corpus, "kind": kind, "sentences": len(flags), "flagged": round(fmean(flags), 3)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
