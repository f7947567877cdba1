"""Which roles stand where in a set of documents: the paper's Figure 3."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sctg.core.errors import SctgError
from sctg.core.records import DEFAULT_FIELDS, Fields, JsonObject, Record
from sctg.core.sequences import grouped, position_bin
from sctg.rendering.view import Legend, generated_passage, printable, source_passage

BINS = 10
_LONGEST_NAME = 26
SOURCE, GENERATED = "Source", "Generated"


@dataclass
class HeatMap:
    documents: int = 0
    counts: Counter[tuple[str, int]] = field(default_factory=Counter)

    def shares(self, roles: list[str]) -> list[list[float]]:
        """Return a row for each role. Each column sums to 1, unless no unit falls in it."""
        totals = [sum(self.counts[role, place] for role in roles) or 1 for place in range(BINS)]
        return [[self.counts[role, place] / total for place, total in enumerate(totals)] for role in roles]


class HeatMaps:
    """One for the source text, and one for each system. Only labelled roles count, and never planned ones."""

    def __init__(self, legend: Legend) -> None:
        self.legend = legend
        self.maps: dict[str, HeatMap] = {}

    def add(self, record: Record, system: str = "", with_source: bool = True, fields: Fields = DEFAULT_FIELDS) -> None:
        source = source_passage(record, fields) if with_source and record.get("units") is not None else None
        for name, passage in ((SOURCE, source), (printable(system) or GENERATED, generated_passage(record))):
            units = passage.units if passage else []
            roles = [unit.found for unit in units if self.legend.number(unit.found) is not None]
            if roles:
                self.count(name, roles)

    def count(self, name: str, roles: Sequence[str]) -> None:
        heat_map = self.maps.setdefault(name, HeatMap())
        heat_map.documents += 1
        heat_map.counts.update((role, position_bin(at, len(roles), BINS)) for at, role in enumerate(roles))

    def save(self, path: str, shares: Sequence[JsonObject] = ()) -> None:
        """`shares` are score lines for the share of each role, which are drawn below the maps."""
        from matplotlib import rc_context
        from matplotlib.figure import Figure
        from matplotlib.ticker import PercentFormatter

        if not self.maps:
            raise SctgError("there are no roles to plot; run sctg-label first")
        roles, columns = self.legend.roles, min(3, len(self.maps))
        rows = -(-len(self.maps) // columns) + 2 * bool(shares)
        tables = {name: heat_map.shares(roles) for name, heat_map in self.maps.items()}
        highest = max(max(row) for table in tables.values() for row in table)
        with rc_context({"text.parse_math": False}):
            size = (2.4 + 3 * columns, rows * (1 + 0.28 * min(len(roles), 60)))
            figure = Figure(figsize=size, dpi=150, layout="constrained")
            for number, (name, table) in enumerate(tables.items()):
                axes = figure.add_subplot(rows, columns, number + 1)
                extent = (0, 100, len(roles) - 0.5, -0.5)
                image = axes.imshow(table, cmap="Blues", vmin=0, vmax=highest, aspect="auto", extent=extent)
                labels = [self.legend.label(role) if number % columns == 0 else "" for role in roles]
                axes.set_yticks(range(len(roles)), labels)
                axes.set(title=f"{_short(name)} ({self.maps[name].documents})", xlabel="Position in the document")
                axes.xaxis.set_major_formatter(PercentFormatter())
            figure.colorbar(image, ax=figure.axes, format=PercentFormatter(1, decimals=0), label="Share of units there")
            if shares:
                self._draw_shares(figure.add_subplot(rows, columns, ((rows - 2) * columns + 1, rows * columns)), shares)
            figure.savefig(path)

    def _draw_shares(self, axes: Any, lines: Sequence[JsonObject]) -> None:
        from matplotlib.ticker import PercentFormatter

        corpora, roles = grouped((line.get("system", ""), line) for line in lines), self.legend.roles
        marks = []
        for number, own in enumerate(corpora.values()):
            places = [row + 0.7 * ((number + 0.5) / len(corpora) - 0.5) for row in range(len(own))]
            axes.hlines(places, *([line[end] for line in own] for end in ("low", "high")), color=f"C{number}")
            marks += axes.plot([line["value"] for line in own], places, "osD^vP*"[number % 7], color=f"C{number}")
        axes.set_yticks(range(len(roles)), list(map(self.legend.label, roles)))
        axes.set(xlabel="Share of all units, with its 95% interval", xlim=(0, None), ylim=(len(roles) - 0.5, -0.5))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.hlines([row + 0.5 for row in range(len(roles))], 0, axes.get_xlim()[1], color="0.9", linewidth=0.8)
        if len(corpora) > 1:
            axes.legend(marks, list(map(_short, corpora)), fontsize="small")


def _short(name: str) -> str:
    """The end of a path says the most."""
    name = printable(name)
    return name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}"
