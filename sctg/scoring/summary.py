"""The structure scores of records as they stream past, for a page that was given no scores."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from sctg.core.records import JsonObject, Record
from sctg.core.schema import Schema
from sctg.scoring.accuracy import Accuracy
from sctg.scoring.divergence import Divergence
from sctg.scoring.metric import Metric, allows
from sctg.scoring.scores import Scored
from sctg.scoring.systems import System


def _roles_only(part: Mapping[str, Any], *keys: str) -> Any:
    bare = {key: part[key] for key in keys if key in part}
    if isinstance(part.get("units"), list) and all(isinstance(unit, dict) for unit in part["units"]):
        bare["units"] = [{"text": "", "role": one.get("role"), "planned": one.get("planned")} for one in part["units"]]
    return bare


class Summary:
    """It keeps each record's roles, and none of its text."""

    def __init__(self, schema: Schema | None) -> None:
        self._metrics: list[Metric] = [Accuracy(), *([Divergence(schema)] if schema else [])]
        self._records: dict[str, list[Record]] = defaultdict(list)

    def add(self, record: Record, system: str = "") -> None:
        if isinstance(record.get("generated"), dict):
            generated = _roles_only(record["generated"], "labeler", "ranker", "guide")
            self._records[system].append(_roles_only(record, "id", "title", "headline") | {"generated": generated})

    def lines(self) -> list[JsonObject]:
        lines: list[JsonObject] = []
        for metric in self._metrics:
            scored = [
                Scored(metric, System(name, [records]))
                for name, records in self._records.items()
                if all(allows(metric, record) for record in records) and any(map(metric.figures, metric.count(records)))
            ]
            lines += [line for one in scored for line in one.lines(scored[0])]
        return lines
