"""Train the segmenter's shipped parameters: python scripts/train_punkt.py FILE.jsonl.gz..."""

import gzip
import json
import sys

from sctg.english.punkt import SHIPPED_PARAMETERS, train_parameters


def main(paths: list[str]) -> None:
    texts = []
    for path in paths:
        with gzip.open(path) as lines:
            texts += [json.loads(line)["text"] for line in lines]
    SHIPPED_PARAMETERS.write_text(json.dumps(train_parameters(texts), indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
