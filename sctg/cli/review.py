from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--reference FILE": "Learn the norm from these labelled records, such as your own archive.",
        "--planner --model NAME|DIR": "Take the norm from this planner. The default is the schema's own.",
        "--reorder": 'Also propose a better order, as "generated". It loses and changes no word.',
        "--overwrite": 'Replace "generated" even if a person has written, edited or rated it.',
        **shared.SCHEMA,
    },
    **shared.FILTER,
}
EXAMPLE = """echo '{"units": [{"text": "Orley mill shut on Monday.", "role": "main_event"}]}' |
  sctg-review | sctg-render"""


@declare(sctg.review, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Find what is unusual in the structure of a labelled document.

    It adds "findings": a role that nearly all such documents have and this one lacks, a role that comes far later
    than usual, and a long run of one role. It says nothing where the labeller is unsure.
    """
    sctg.review(sctg.read(*files), output=output, **flags)
