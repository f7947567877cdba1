"""The share of generated units whose labelled role is the planned one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sctg import __version__
from sctg.core.errors import RecordError, SctgError
from sctg.core.records import Record, generated_units_of, roles_of
from sctg.scoring.bootstrap import RESAMPLES, share_with_interval


@dataclass(frozen=True)
class Tally:
    """One document's counts, by planned role, and the models behind them."""

    planned: Counter[str]
    hits: Counter[str]
    labeler: str
    ranker: str

    @property
    def scores_its_own_choice(self) -> bool:
        return self.labeler == self.ranker != "none"


def tally(record: Record) -> Tally:
    units = generated_units_of(record)
    for index, unit in enumerate(units):
        if not unit.get("planned"):
            raise RecordError(f'no "planned" in generated.units[{index}]; run sctg-generate first')
    roles = roles_of(units, "generated.units")
    planned = [unit["planned"] for unit in units]
    hits = Counter(role for role, wanted in zip(roles, planned, strict=True) if role == wanted)
    generated = record["generated"]
    return Tally(
        Counter(planned), hits, str(generated.get("labeler") or "unknown"), str(generated.get("ranker") or "none")
    )


def accuracy(tallies: Sequence[Tally], seed: int = 0) -> Iterator[Record]:
    """Yield the score over all units, then one for each planned role."""
    scored = [document for document in tallies if document.planned]
    if not scored:
        raise SctgError("nothing to score: the input has no generated units")
    labelers, rankers = ("+".join(sorted({getattr(one, key) for one in scored})) for key in ("labeler", "ranker"))
    signature = f"labeler:{labelers}|ranker:{rankers}|bootstrap:{RESAMPLES}|seed:{seed}|version:{__version__}"
    rows = {"accuracy": [(one.hits.total(), one.planned.total()) for one in scored]}
    for role in sorted({role for one in scored for role in one.planned}):
        rows[f"accuracy/{role}"] = [(one.hits[role], one.planned[role]) for one in scored if one.planned[role]]
    for metric, counts in rows.items():
        value, low, high = share_with_interval(counts, seed)
        yield {
            "metric": metric,
            "value": value,
            "low": low,
            "high": high,
            "documents": len(counts),
            "signature": signature,
        }
