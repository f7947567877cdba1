from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--mode": shared.MODE_HELP,
        "--layout": "paper writes an instruction for each unit. inline puts each unit behind the tag of its role.",
        **shared.DEFINITIONS,
        "--unit": "What the prompts call a unit.",
        **shared.SCHEMA,
    },
    **shared.FILTER,
}
EXAMPLE = """echo '{"title": "Mill shuts", "units": [{"text": "Orley mill shut.", "role": "main_event"}]}' |
  sctg-make-instructions --mode full --definitions"""


@declare(sctg.make_instructions, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Turn labelled records into training pairs.

    Each line that it writes is {id, prompt, completion, schema, mode, layout}. There is one pair for each unit, or in
    the inline layout one for each document, unless the mode is local. Units labelled "none" are left out.
    """
    sctg.make_instructions(sctg.read(*files), output=output, **flags)
