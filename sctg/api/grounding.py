"""The grounding metric, joined with the check that it counts by."""

from sctg.checking.check import find_faults
from sctg.core.records import DEFAULT_FIELDS, Fields
from sctg.scoring import faithfulness


class Grounding(faithfulness.Grounding):
    def __init__(self, fields: Fields = DEFAULT_FIELDS, asked: bool = True) -> None:
        super().__init__(find_faults, fields, asked)
