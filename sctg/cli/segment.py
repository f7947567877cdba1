from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--unit": "What to split the text into.",
        "--lines/--no-lines": 'End a unit at every line break too. This is on for a record with "ingredients".',
        "--overwrite": 'Replace the "units" that a record has, even if they have roles or notes.',
    },
    **shared.FILTER,
}


@declare(sctg.segment, FLAGS, """echo '{"text": "Dr. Vey resigned. She gave no reason."}' | sctg-segment""")
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Split each record's text into sentences or paragraphs.

    It adds "units", each with its text, the number of its paragraph, and its start and end in characters.
    A blank line ends a paragraph. No character but white space is lost.
    """
    sctg.segment(sctg.read(*files), output=output, **flags)
