"""The pictures of `eval run`."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dragoman.evaluation.scores import Estimate


def sheet(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, height), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def intervals(runs: Mapping[str, Mapping[str, Estimate]]) -> Figure:
    names = list(dict.fromkeys(name for figures in runs.values() for name in figures))
    figure, axes = sheet(9, 1 + len(names) * (0.2 + 0.12 * len(runs)))
    for number, (run, figures) in enumerate(runs.items()):
        rows = [names.index(name) + 0.7 * ((number + 0.5) / len(runs) - 0.5) for name in figures]
        values, lows, highs = zip(*figures.values(), strict=True)
        axes.hlines(rows, lows, highs, color=f"C{number}")
        axes.plot(values, rows, "o", color=f"C{number}", label=run)
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()
    axes.grid(axis="x", alpha=0.3)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    return figure


def latencies(runs: Mapping[str, Mapping[str, Sequence[float]]]) -> Figure:
    stages = list(dict.fromkeys(stage for spent in runs.values() for stage in spent))
    figure = Figure(figsize=(10.5, 2.6), layout="constrained")
    for place, stage in enumerate(stages, 1):
        axes = figure.add_subplot(1, len(stages), place, title=stage, xlabel="ms")
        for number, spent in enumerate(runs.values()):
            if stage in spent:
                axes.ecdf(spent[stage], color=f"C{number}")
        axes.set_ylabel("Share of turns" if place == 1 else "")
        axes.grid(alpha=0.3)
    return figure
