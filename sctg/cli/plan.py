from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--model --planner NAME|DIR": "A shipped or trained planner. The default is the schema's own.",
        "--template NAME": "Use a fixed plan from the schema's file, such as brief for news.",
        "--length": "How many roles each plan has. The default is for the planner or the template to decide.",
        "--overwrite": 'Replace the "plan" that a record has. --template always does so.',
        **shared.SCHEMA,
        "--seed": "Another seed gives other plans. Each record's id and title are part of the seed too.",
    },
    **shared.FILTER,
}


@declare(sctg.plan, FLAGS, """echo '{"title": "Orley mill shuts after a century"}' | sctg-plan --length 6""")
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Plan a document that is yet to be written.

    It sets "plan", a list of roles for sctg-generate to follow. A planner draws plans like those of the documents
    that it learned from. It does not read the title.
    """
    sctg.plan(sctg.read(*files), output=output, **flags)
