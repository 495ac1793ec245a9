"""The pictures of `eval splits`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from dragoman.evaluation.plots import sheet
from dragoman.evaluation.splits import Trial
from dragoman.evaluation.spoken_turns import SpokenTurn
from dragoman.segmenter.methods import OFFLINE

# A method's delay and quality.
Points = Mapping[str, tuple[float, float]]

_CLOSE_POINTS = 1.5


def frontier(points: Points) -> list[str]:
    """The online methods that no other is both as quick and as good as, quickest first."""
    online = sorted((p[0], -p[1], name) for name, p in points.items() if not _is_oracle(name))
    names: list[str] = []
    for _, loss, name in online:
        if not names or -loss > points[names[-1]][1]:
            names.append(name)
    return names


def _is_oracle(name: str) -> bool:
    return name.removesuffix(" + LM") in OFFLINE


def quality_against_delay(points: Points, live: str) -> Figure:
    """All methods, and beside them a close view of the best that are nearly as quick."""
    figure = Figure(figsize=(11, 5.6), layout="constrained")
    whole, close = figure.subplots(1, 2)
    top = max(quality for _, quality in points.values())
    best = {name: point for name, point in points.items() if point[1] > top - _CLOSE_POINTS}
    quickest = min(delay for delay, _ in best.values())
    best = {name: point for name, point in best.items() if point[0] <= 2 * quickest}
    families = list(dict.fromkeys(map(_family, points)))
    for axes, shown in ((whole, points), (close, best)):
        steps = np.array([points[n] for n in frontier(points) if n in shown]).reshape(-1, 2)
        axes.step(*steps.T, where="post", color="0.85", linewidth=4)
        for name, point in shown.items():
            style = _style(families.index(_family(name)))
            style |= {"mfc": "white"} if _is_oracle(name) else {}
            axes.plot(*point, **(style | {"marker": "x"} if "+ LM" in name else style))
            if axes is close:
                axes.annotate(name, point, (5, 3), textcoords="offset points", size=7)
        if live in shown:
            axes.plot(*shown[live], "o", ms=14, mfc="none", color="black")
        axes.set(xlabel="Delay of a word, s", ylabel="chrF of speech")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.3)
    whole.set_xscale("log", base=2)
    whole.xaxis.set_major_formatter("{x:.2g}")
    close.margins(x=0.15)
    for number, family in enumerate(families):
        whole.plot([], [], label=family, **_style(number))
    whole.plot([], [], "o", color="0.3", mfc="white", label="offline oracle")
    whole.plot([], [], "x", color="0.3", label="with the boundary LM")
    whole.plot([], [], "o", ms=12, mfc="none", color="black", label="the line's")
    whole.plot([], [], color="0.85", linewidth=4, label="frontier of online methods")
    figure.legend(loc="outside lower center", ncols=6, frameon=False)
    return figure


def _family(name: str) -> str:
    return name.removesuffix(" + LM").partition(":")[0]


def _style(family: int) -> dict[str, Any]:
    return {"color": f"C{family % 10}", "marker": "os^"[family // 10 % 3], "linestyle": ""}


def agreement(shares: Mapping[str, Mapping[str, Mapping[str, float | None]]]) -> Figure:
    names = [name for name, row in shares.items() if row[name]["shared"] is not None]
    figure, axes = sheet(3 + 0.33 * len(names), 2.2 + 0.3 * len(names))
    table = np.array([[shares[one][other]["shared"] for other in names] for one in names], float)
    if names:
        axes.imshow(table, cmap="Blues", vmin=0, vmax=100, aspect="auto")
        for (row, column), share in np.ndenumerate(table):
            colour = "white" if share > 60 else "black"
            axes.text(column, row, f"{share:.0f}", ha="center", va="center", size=7, color=colour)
    axes.set_xticks(range(len(names)), names, rotation=60, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), names)
    axes.set_title("A row's cuts that the column has too, %", size=10)
    return figure


def timeline(turn: SpokenTurn, number: int, trials: Sequence[Trial]) -> Figure:
    """The words as they are spoken, each method's units, and their output when it is due."""
    zero = turn.starts[0]
    starts, ends = ((np.array(times) - zero) / 100 for times in (turn.starts, turn.ends))
    figure, axes = sheet(min(60, 4 + 0.27 * len(turn.words)), 1.6 + 0.75 * len(trials))
    plain = {"size": 8, "parse_math": False}
    for word, start, end in zip(turn.words, starts, ends, strict=True):
        axes.barh(0, end - start, 0.15, start, color="0.6", edgecolor="white")
        axes.text((start + end) / 2, -0.12, word.text, plain, rotation=50, rotation_mode="anchor")
    for row, trial in enumerate(trials, 1):
        for at, line in enumerate(trial.speech[number]):
            start, end, due = ((t - zero) / 100 for t in (line.start, line.end, line.shown or 0))
            colour, height = f"C{at % 2}", row - 0.1 + 0.2 * (at % 3)
            axes.barh(row - 0.3, end - start, 0.1, start, color=colour, edgecolor="white")
            axes.plot([end, due], [row - 0.3, height], color=colour, lw=0.7)
            axes.text(
                due,
                height,
                line.text[:45] + "…" * (len(line.text) > 45),
                plain,
                color=colour,
                va="center",
            )
    axes.set_yticks([0, *np.arange(len(trials)) + 0.7], ["source", *(t.name for t in trials)])
    axes.set(xlabel="Seconds", ylim=(len(trials) + 0.6, -1), xlim=(0, 1.15 * ends[-1]))
    return figure
