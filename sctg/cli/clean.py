from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--off": "Switch this rule off. The flag can be repeated.",
        "--min-words": "Drop a text with fewer words. The default is 100 for news, and 50 for a recipe.",
        "--max-words": "Drop a text with more words. The default is 800 for news, and 300 for a recipe.",
        "--schema": "Which rules to use. The default is the record's schema, or recipe if it has ingredients.",
        "--stats": "Say on stderr how many records each rule dropped or changed.",
    },
    **shared.FILTER,
}
EXAMPLE = """echo '{"text": "ORLEY (AP) -  The mill  shut on Monday."}' | sctg-clean --off length"""


@declare(sctg.clean, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Tidy a corpus for training, and drop the records that are unfit for it.

    A news article is dropped if it has the characters @, [ or +, is too short or too long, holds readers' comments,
    or joins more than two reports. One that stays loses its extra spaces, dateline, agency, bylines and emoji. A
    recipe is dropped for its length, for irrelevant matter such as advertisements and reviews, or as a duplicate.

    A dropped record is not an error. --rejects keeps each one, with the rule that dropped it.
    """
    sctg.clean(sctg.read(*files), output=output, **flags)
