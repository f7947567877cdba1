from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Sending units out": {
        "--to": "csv has a row for each unit. doccano and label-studio have a task for each document. "
        "label-studio-setup is the labelling setup for the project.",
        "--least-sure-first": "Start with the rows, or the tasks, that the labeller was least sure of.",
    },
    "Taking them back": {
        "--corrections FILE": "Put the roles in this file into the records. It is a sheet as .csv or .xlsx, or an "
        "export of doccano or Label Studio as .jsonl or .json. Repeat it for several files.",
        **shared.ENCODING,
    },
    "Options": shared.SCHEMA,
    **shared.FILTER,
}
EXAMPLE = """echo '{"title": "Mill shuts", "text": "Orley mill shut on Monday. It opened in 1911."}' |
  sctg-segment | sctg-annotate --to csv"""


@declare(sctg.annotate, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Have people label units, in a spreadsheet, doccano or Label Studio.

    With --to, it writes the units of the records, with any roles that they have. With --corrections, it reads the
    same records again, and writes them with the roles that came back. A role may be typed as its id or its label, in
    any letter case.
    """
    sctg.annotate(sctg.read(*files), output=output, **flags)
