"""Which roles stand where in a set of documents: the paper's Figure 3."""

from collections import Counter
from dataclasses import dataclass, field

from sctg.core.errors import SctgError
from sctg.core.records import DEFAULT_FIELDS, Fields, Record
from sctg.core.sequences import position_bin
from sctg.rendering.view import Legend, generated_passage, printable, source_passage

BINS = 10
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
                heat_map = self.maps.setdefault(name, HeatMap())
                heat_map.documents += 1
                heat_map.counts.update((role, position_bin(at, len(roles), BINS)) for at, role in enumerate(roles))

    def save(self, path: str) -> None:
        from matplotlib import rc_context
        from matplotlib.figure import Figure
        from matplotlib.ticker import PercentFormatter

        if not self.maps:
            raise SctgError("there are no roles to plot; run sctg-label first")
        roles, columns = self.legend.roles, min(3, len(self.maps))
        rows = -(-len(self.maps) // columns)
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
                axes.set(title=f"{name} ({self.maps[name].documents})", xlabel="Position in the document")
                axes.xaxis.set_major_formatter(PercentFormatter())
            figure.colorbar(image, ax=figure.axes, format=PercentFormatter(1, decimals=0), label="Share of units there")
            figure.savefig(path)
