"""The score lines of a cross-validation, as a table and as the paper's Figure 2."""

from collections.abc import Sequence

from sctg.core.records import JsonObject

_SIGNIFICANT = 0.005
_MARKS = {"majority": "*", "fixed": "+"}
_NAMES = {"order": "whole order", "order/tau": "Kendall's tau"}
_STAGE = "order/stage_"


def _cell(line: JsonObject) -> str:
    tests = line["against"].items()
    marks = "".join(_MARKS[name] for name, test in tests if test["p"] is not None and test["p"] < _SIGNIFICANT)
    return f"{line['value']:.3f}{marks:<2}"


def folds_table(lines: Sequence[JsonObject]) -> str:
    systems = list(dict.fromkeys(line["system"] for line in lines))
    rows: dict[str, list[str]] = {"": ["sets", *(f"{system}  " for system in systems)]}
    for line in lines:
        name = _NAMES.get(line["metric"], line["metric"].removeprefix("order/").replace("_", " "))
        rows.setdefault(name, [str(line["documents"])]).append(_cell(line))
    table = [f"{name:<14}{''.join(f'{cell:>11}' for cell in cells)}".rstrip() for name, cells in rows.items()]
    notes = [
        "position N: the right type stands there. stage N: it does once the earlier facts are placed rightly.",
        *(
            f"{mark} differs from {name} (paired t-test over the folds, p < {_SIGNIFICANT})"
            for name, mark in _MARKS.items()
            if name in systems and len(systems) > 1
        ),
    ]
    return "\n".join([*table, "", *notes]) + "\n"


def orderer_report(summary: JsonObject, scores: Sequence[JsonObject]) -> str:
    figures = ", ".join(f"{key.replace('_', ' ')}: {value}" for key, value in summary.items() if key != "rules")
    parts = [f"{figures}\n", "".join(f"{rule}\n" for rule in summary.get("rules", ())), scores and folds_table(scores)]
    return "\n".join(str(part) for part in parts if part)


def save_folds_figure(lines: Sequence[JsonObject], path: str) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    figure = Figure(figsize=(6.4, 4), dpi=150, layout="constrained")
    axes = figure.subplots()
    for system, marker in zip(dict.fromkeys(line["system"] for line in lines), "os^Dv", strict=False):
        stages = [line for line in lines if line["system"] == system and line["metric"].startswith(_STAGE)]
        places = range(1, len(stages) + 1)
        (drawn,) = axes.plot(places, [line["value"] for line in stages], marker=marker, label=system)
        low, high = ([line[key] for line in stages] for key in ("low", "high"))
        axes.fill_between(places, low, high, color=drawn.get_color(), alpha=0.12, linewidth=0)
    axes.set(title="Accuracy at each classification stage", xlabel="Position of the fact", ylabel="Accuracy")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path)
