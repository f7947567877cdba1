from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--model NAME|DIR": "A shipped or trained labeller; rules, to go by the schema's verbs; or an "
        "instruction-tuned model, which goes by the definitions of the roles. The default is the schema's own.",
        **shared.SCHEMA,
        "--relabel": 'Label the units that have a role too, and keep the role that is replaced in "gold".',
    },
    "Hardware": {
        **shared.DEVICE,
        "--precision": "The number format. auto is int8 for models like BERT on a CPU, and bf16 on CUDA.",
        "--batch-size": "How many units the model reads at once.",
        "--seed": "This has no effect, because labelling draws no random numbers.",
    },
    **shared.SERVER,
    **shared.BATCH_JOB,
}
EXAMPLE = """echo '{"title": "Mill shuts", "text": "Orley mill shut on Monday. It opened in 1911."}' |
  sctg-segment | sctg-label"""


@declare(sctg.label, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Give each sentence its discourse role, such as main event or consequence.

    It adds "role" and "confidence" to each of "units" and "generated.units" that has no role. A unit is read
    with the title and its neighbours. The label "none" marks bylines and other text that is no part of the story.
    """
    sctg.label(sctg.read(*files), output=output, **flags)
