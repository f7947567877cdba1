"""Compare the labelled roles with the planned ones, and with the gold ones."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from sctg.core.errors import RecordError
from sctg.core.records import Record, generated_units_of, roles_of, string_at, units_of
from sctg.scoring.metric import Counts, Figures, Metric, names_of, share

_PICKERS = ("ranker", "guide")


class Accuracy(Metric):
    """The share of generated units whose labelled role is the planned one, overall and by role."""

    name = "accuracy"

    def check(self, record: Record) -> list[tuple[str, str]]:
        units = generated_units_of(record)
        for index, unit in enumerate(units):
            if not unit.get("planned") and unit.get("facts") is None:
                raise RecordError(f'no "planned" in generated.units[{index}]; run sctg-generate first')
        planned = [unit.get("planned") for unit in units]
        found = roles_of(units, "generated.units") if any(planned) else planned
        return [(wanted, str(role)) for wanted, role in zip(planned, found, strict=True) if wanted]

    def count_one(self, record: Record) -> Counts:
        counts = Counter[tuple[str, str]]()
        for planned, found in self.check(record):
            counts.update(share(self.name, planned == found, 1) | share(f"{self.name}/{planned}", planned == found, 1))
        return counts

    def figures(self, totals: Counts) -> Figures:
        return dict(sorted(super().figures(totals).items()))

    def signature(self, records: Sequence[Record]) -> str:
        drafts = [record["generated"] for record in records if record["generated"]["units"]]
        return f"labeler:{names_of(drafts, 'labeler')}|ranker:{names_of(drafts, 'ranker', 'none')}"


def own_judge(records: Sequence[Record]) -> str | None:
    """Return the labeller, if there is one, that both picked a record's candidates and labelled them."""
    drafts = (record["generated"] for record in records if isinstance(record.get("generated"), dict))
    named = ((name, one) for one in drafts for name in str(one.get("labeler")).split("+"))
    return next((name for name, one in named if name in map(one.get, _PICKERS)), None)


class Labels(Metric):
    """`role` against `gold`. `none` is a class like the others, as in NewsDiscourse's official score."""

    name = "labels"

    def check(self, record: Record) -> list[tuple[str, str]]:
        units = units_of(record)
        labelled = zip(units, roles_of(units), strict=True)
        pairs = [(string_at(unit, "gold", "units[]."), role) for unit, role in labelled if unit.get("gold")]
        if units and not pairs:
            raise RecordError('no unit has "gold"; run sctg-label --relabel on labelled records')
        return pairs

    def count_one(self, record: Record) -> Counts:
        return Counter(self.check(record))

    def figures(self, totals: Counts) -> Figures:
        true, found = Counter[str](), Counter[str]()
        for (gold, role), count in totals.items():
            true[gold] += int(count)
            found[role] += int(count)
        if not true.total():
            return {}
        f1 = {role: 2 * totals.get((role, role), 0) / both for role, both in sorted((true + found).items())}
        confusion = {pair: count / true[pair[0]] for pair, count in sorted(totals.items()) if true[pair[0]]}
        return {
            "labels": sum(totals.get((role, role), 0) for role in true) / true.total(),
            "labels/macro_f1": fmean(f1.values()),
            **{f"labels/f1/{role}": value for role, value in f1.items()},
            **{f"labels/confusion/{gold}/{role}": value for (gold, role), value in confusion.items()},
        }

    def signature(self, records: Sequence[Record]) -> str:
        return f"labeler:{names_of(records, 'labeler')}"
