"""What `eval splits` prints and saves."""

from collections.abc import Sequence
from pathlib import Path

from dragoman.evaluation import split_plots
from dragoman.evaluation.splits import Comparison, Trial, agreement
from dragoman.evaluation.tables import as_json, markdown
from dragoman.evaluation.timed_text import write_timed
from dragoman.segmenter.simple import read_annotation
from dragoman.segmenter.stream import text_of


class SplitReport:
    """Changes in chrF count from the first trial."""

    def __init__(self, comparison: Comparison, trials: Sequence[Trial]) -> None:
        self._comparison, self._trials = comparison, trials
        self._quality = {trial.name: comparison.quality(trial) for trial in trials}
        self._timing = {trial.name: comparison.timing(trial) for trial in trials}
        first = self._quality[trials[0].name]["chrF"]
        self._changes = {name: its["chrF"].gain_over(first) for name, its in self._quality.items()}
        self._points = {
            name: (self._timing[name]["speech delay, s"], its["chrF"].value)
            for name, its in self._quality.items()
        }

    def text(self) -> str:
        first, best = self._trials[0].name, split_plots.frontier(self._points)
        header = ["Method", *self._quality[first], f"chrF against {first}", *self._timing[first]]
        rows = (
            [
                trial.name + " (oracle)" * (not trial.is_online) + " *" * (trial.name in best),
                *(f"{score.value:.1f}" for score in self._quality[trial.name].values()),
                self._changes[trial.name].text(sign="+"),
                *(f"{value:.2f}" for value in self._timing[trial.name].values()),
            ]
            for trial in self._trials
        )
        return markdown([header, *rows]) + "\n\n* On the frontier of chrF against speech delay."

    def save(self, folder: Path, pictured_turn: int, live: str) -> None:
        turns = self._comparison.turns
        distinct = [trial for trial in self._trials if not trial.name.endswith(" + LM")]
        shares = {
            one.name: {other.name: agreement(turns, one, other) for other in distinct}
            for one in distinct
        }
        results = {
            name: {metric: score.value for metric, score in its.items()}
            | {"change in chrF": self._changes[name], **self._timing[name]}
            for name, its in self._quality.items()
        }
        (folder / "splits.json").write_text(
            as_json({"methods": results, "agreement": shares}), "utf-8"
        )
        split_plots.quality_against_delay(self._points, live).savefig(folder / "quality-delay.png")
        split_plots.agreement(shares).savefig(folder / "agreement.png")
        timeline = split_plots.timeline(turns[pictured_turn], pictured_turn, distinct)
        timeline.savefig(folder / "timeline.png")
        self._save_for_sltev(folder / "sltev")

    def _save_for_sltev(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        write_timed(folder / "source.OStt", self._comparison.transcript)
        versions = zip(*(each.references for each in self._comparison.sentences), strict=True)
        for number, texts in enumerate(versions, 1):
            lines = (text_of(read_annotation(text)[0]) + "\n" for text in texts)
            (folder / f"reference{number}.txt").write_text("".join(lines), "utf-8")
        for trial in self._trials:
            name = Path(trial.name).name.replace(":", "-").replace(" + ", "-")
            write_timed(folder / f"{name}.speech.slt", trial.spoken)
            write_timed(folder / f"{name}.captions.slt", trial.captions)
