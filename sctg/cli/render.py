from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--format": "What to write. csv has a row for each record, with its draft and what sctg-check found. facts "
        "lists one fact on each line, to reorder in an editor for sctg-train orderer.",
        "--notice/--no-notice": "Say that a draft is machine-written. Leave that out only for copy that a person has "
        "approved.",
        "--roles/--no-roles": "Put each unit beside its role, or set the text as prose.",
        "--source": "Show the record's own text, even if it has a generated one.",
        "--color": "Whether to colour each unit by its role. auto does so on a terminal, unless NO_COLOR is set.",
        "--width": "Wrap lines at this column, or not at all with 0. The default is the terminal's width, or 0.",
        "--plot FILE": "Draw heat maps of where each role stands in a document, as PNG, SVG or PDF.",
        **shared.SCHEMA,
    },
    **shared.FILTER,
}
EXAMPLE = """echo '{"title": "Mill shuts", "units": [{"text": "Orley mill shut.", "role": "main_event"}]}' |
  sctg-render"""


@declare(sctg.render, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Show records in a form that people can read.

    It shows the generated text, marked as machine-written, or else the record's own text. html shows both side by
    side, with heat maps and scores, in one page that loads nothing else. Lines from sctg-score, given after the
    records, become a table.
    """
    sctg.render(sctg.read(*files), output=output, **flags)
