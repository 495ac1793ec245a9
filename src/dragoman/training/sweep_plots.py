"""A sweep's pictures, after figures 2.4, 3.2 and 3.3 of Cífka 2016."""

from collections.abc import Sequence
from itertools import cycle, groupby
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dragoman.training.sweep import Limit, Measure, Outcome, Trial

_TITLES: dict[Measure, str] = {"wer": "Word error rate, %", "bleu": "End-to-end BLEU"}


def plot(outcome: Outcome, limit: Limit, tuned_on: Measure, folder: Path) -> None:
    for measure in _TITLES:
        (folder / f"{measure}.png").unlink(missing_ok=True)
        if getattr(outcome.best, measure) is not None:
            figure, axes = _sheet("N-grams after pruning (labels give the threshold)", measure)
            _by_size(axes, outcome.models, limit, measure)
            figure.savefig(folder / f"{measure}.png")
    figure, axes = _sheet("Acoustic scale", tuned_on)
    scales = [trial.acoustic_scale for trial in outcome.scales]
    axes.plot(scales, [getattr(trial, tuned_on) for trial in outcome.scales], marker="o")
    axes.set_xticks(scales)
    figure.savefig(folder / "acoustic-scale.png")


def _sheet(across: str, measure: Measure) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel=across, ylabel=_TITLES[measure])
    axes.grid(alpha=0.3)
    axes.margins(0.1, 0.15)
    return figure, axes


def _by_size(axes: Axes, trials: Sequence[Trial], limit: Limit, measure: Measure) -> None:
    lines = groupby(trials, lambda trial: trial.selection)
    for (selection, group), marker in zip(lines, cycle("os^Dv")):
        own = sorted(group, key=lambda trial: trial.ngrams)
        points = [(trial.ngrams, getattr(trial, measure)) for trial in own]
        label = "as in the recipe" if selection is None else f"{selection:g}"
        [line] = axes.plot(*zip(*points, strict=True), marker=marker, label=label)
        for trial, point in zip(own, points, strict=True):
            axes.annotate(
                f"{trial.prune:g}",
                point,
                (4, 5),
                textcoords="offset points",
                fontsize=7,
                color=line.get_color(),
            )
    axes.set_xscale("log")
    axes.legend(title=limit.replace("_", " ").capitalize(), fontsize=8, title_fontsize=8)
