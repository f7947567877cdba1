from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--sample": "Write N records, chosen at random.",
        "--into DIR": "Write train.jsonl, validation.jsonl and test.jsonl to this folder.",
        "--shares A,B,C": "The relative sizes of those three files.",
        "--seed": "Another seed gives another choice of records.",
    },
    **shared.FILTER,
}


@declare(sctg.split, FLAGS, """seq 1000 | sed 's/.*/{"title": "Report &"}/' | sctg-split --sample 3 --seed 1""")
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Draw a seeded sample, or split records for training and testing.

    Records keep their order. With --into, a record's file follows from its text and the seed alone. So duplicates
    always share a file, near duplicates mostly do, and the sizes of the files are only close to the shares.
    """
    sctg.split(sctg.read(*files), output=output, **flags)
