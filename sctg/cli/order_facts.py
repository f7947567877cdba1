from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--model DIR": "Use this orderer, made by sctg-train orderer.",
        "--order A,B,C": "Use this fixed order of types. Facts of any other type come after these.",
        "--first TYPE": "Put the facts of this type first.",
        "--last TYPE": "Put the facts of this type last.",
        "--before A,B": "Put every fact of type A before every fact of type B. The flag can be repeated.",
        "--explain": 'Add "order_reasons", which says why each fact stands where it does.',
    },
    **shared.FILTER,
}
EXAMPLE = """echo '{"facts": {"material": "clay", "kind": "jug", "period": "Late Orley"}}' |
  sctg-order-facts --first kind --before period,material --explain"""


@declare(sctg.order_facts, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Put each record's facts in the order in which they are best told.

    With neither --model nor --order, the facts about one thing stay together, and a thing is introduced
    before it is described. --first, --last and --before always hold.
    """
    sctg.order_facts(sctg.read(*files), output=output, **flags)
