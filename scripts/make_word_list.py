"""List the words that are not names, for sctg-check: python scripts/make_word_list.py DATA"""

import gzip
import json
import re
import sys
from collections import Counter
from pathlib import Path

CORPORA = ("news/wikinews", "news/allsides", "news-discourse/train", "recipes/train", "abstracts/train")
TARGET = Path(__file__).parent.parent / "sctg" / "grounding" / "common_words.txt"
# Only in mid-sentence does the first letter tell.
MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+\b")


def main(data: Path) -> None:
    documents = Counter[str]()
    for corpus in CORPORA:
        with gzip.open(data / f"{corpus}.jsonl.gz") as lines:
            for record in map(json.loads, lines):
                text = record.get("text") or " ".join(unit["text"] for unit in record["units"])
                documents.update(set(MID_SENTENCE.findall(text)))
    lower = {word: count for word, count in documents.items() if word.islower() and count > 1}
    words = [word for word, count in lower.items() if 4 * count > documents[word.capitalize()]]
    TARGET.write_text("".join(f"{word}\n" for word in sorted(words)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
