"""Sentence F1 and speed of the segmenter: python benchmarks/segmentation.py DATA

DATA is the folder of corpora that docs/results.md describes.
"""

import gzip
import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, pairwise
from pathlib import Path

from sctg.core.records import JsonObject
from sctg.english.punkt import Punkt
from sctg.english.splitting import split_sentences


def read(path: Path) -> list[JsonObject]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def spans(sentences: list[str]) -> set[tuple[int, int]]:
    """Offsets that ignore white space. A sentence counts only if both of its ends are right."""
    return set(pairwise(accumulate((len("".join(sentence.split())) for sentence in sentences), initial=0)))


def measure(split: Callable[[str], list[str]], data: Path) -> dict[str, float]:
    figures = {}
    for name in ("gum-news", "ewt", "golden-rules"):
        counts: Counter[str] = Counter()
        for record in read(data / "sentences" / f"{name}.jsonl.gz"):
            found, true = spans(split(record["text"])), spans(record["sentences"])
            counts.update(right=len(found & true), both=len(found) + len(true), exact=int(found == true))
        figures[name] = counts["exact"] if name == "golden-rules" else round(2 * counts["right"] / counts["both"], 3)
    texts = [record["text"] for record in read(data / "news" / "allsides.jsonl.gz")]
    started = time.process_time()
    for text in texts:
        split(text)
    figures["mb_per_second"] = round(
        sum(len(text.encode()) for text in texts) / 1e6 / (time.process_time() - started), 2
    )
    return figures


def main(data: Path) -> None:
    bare = measure(Punkt().tokenizer.tokenize, data)
    ours = measure(split_sentences, data)
    print(json.dumps({"system": "punkt alone", **bare}))
    print(
        json.dumps({"system": "sctg", **ours, "speed_ratio": round(ours["mb_per_second"] / bare["mb_per_second"], 2)})
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
