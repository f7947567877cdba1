from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--download": "Fetch every hub model that the defaults need, so that later runs need no network.",
        "--export NAME DIR": "Write this generator to a new folder with its adapter merged in, for a server to load.",
        **shared.OUTPUT,
    }
}


@declare(sctg.models, FLAGS, "sctg-models")
def command(output: str = "-", **flags: Any) -> None:
    """List, download or export the models that ship with sctg.

    It writes one line for each model: its name, kind and schema, the hub id of its base model, whether it is a
    default, and the path of its folder. The README.md in that folder is the model's card.
    """
    sctg.models(output=output, **flags)
