from typing import Any

import sctg
from sctg.checking.entailment import DEFAULT_CHECKER, DEFAULT_THRESHOLD
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--strict": "Hold back a draft that has any fault: send it to --rejects, not to the output, and exit with 4.",
        "--allow-cuts": "With --strict, pass a retelling by --ground text that leaves out some of the article.",
        "--entail": "Also ask a model whether the record supports each sentence.",
        "--threshold": f"Flag a sentence if the model's doubt is above this. Lower it to miss less, or raise it for "
        f"fewer false alarms. The default is {DEFAULT_THRESHOLD}.",
        "--model NAME|DIR": f"The model for --entail. The default is {DEFAULT_CHECKER}.",
        **shared.DEVICE,
        "--batch-size": "How many sentences the model reads at once on a GPU.",
        "--seed": "This has no effect, because checking draws no random numbers.",
    },
    **shared.SERVER,
    **shared.FILTER,
}
EXAMPLE = """echo '{"facts": {"height": "15 cm"}, "generated": {"text": "The jug is 150 cm high."}}' |
  sctg-check"""


@declare(sctg.check, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Find the numbers, dates, names and quotations of a draft that are not in its record.

    It compares "generated" with the record's facts, ingredients, title and text, and adds "generated.unsupported"
    and "generated.omitted". A draft that passes can still be wrong, so a person has to read it.
    """
    sctg.check(sctg.read(*files), output=output, **flags)
