from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--by KEY": "Make a corpus of the records that have the same value under this key, and not of each file.",
        "--system NAME": "Name a file's corpus. Give it once for each file. Files with one name are one corpus.",
        "--generated": "Describe the labelled drafts, and not the records' own text.",
        "--format": "Write score lines, or tables for people.",
        "--plot FILE": "Draw the corpora side by side, as PNG, SVG or PDF.",
        "--bins": "How many parts a document is cut into for the divergence.",
        **shared.SCHEMA,
        "--seed": "The seed of the intervals and the tests.",
    },
    **shared.FILTER,
}
EXAMPLE = """echo '{"units": [{"text": "Orley mill shut on Monday.", "role": "main_event"}]}' |
  sctg-profile --format table"""


@declare(sctg.profile, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Describe the structure of labelled corpora, and compare them.

    Each FILE is a corpus. It gives the share of each role, its mean position, and which role follows it, with
    intervals. For each pair of corpora it gives their divergence, with a permutation test, beside that of two halves
    of one corpus, and then the roles that differ most. It reads the whole input before it writes.
    """
    sctg.profile(sctg.read(*files), output=output, **flags)
