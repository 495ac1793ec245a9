"""What `eval run` prints and saves."""

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from jinja2 import Environment
from matplotlib.figure import Figure

from dragoman.evaluation import plots
from dragoman.evaluation.run import Run, latencies, quality, worst
from dragoman.evaluation.scores import Estimate, percentile
from dragoman.evaluation.tables import Table, as_json, markdown

_WORST_TURNS = 15
_PERCENTILES = {"median": 50, "95%": 95}


@dataclass(frozen=True)
class _Figures:
    quality: Mapping[str, Estimate]
    # Against the first configuration, on the same resampled recordings.
    change: Mapping[str, Estimate]
    latency_ms: Mapping[str, Estimate]


class Report:
    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs
        measured = [quality(run.outcomes) for run in runs]
        self._figures = {
            run.name: _Figures(
                {name: score.estimate() for name, score in its.items()},
                {
                    name: score.gain_over(first)
                    for name, score in its.items()
                    if run is not runs[0]
                    and (first := measured[0].get(name))
                    and len(first.rows) == len(score.rows)
                },
                {
                    f"{stage}, {label}": percentile(values, share).estimate()
                    for stage, values in latencies(run.outcomes).items()
                    for label, share in _PERCENTILES.items()
                },
            )
            for run, its in zip(runs, measured, strict=True)
        }

    def text(self) -> str:
        return "\n\n".join(map(markdown, self._tables()))

    def json(self) -> str:
        return as_json(
            {
                run.name: {
                    "models": run.models,
                    **vars(self._figures[run.name]),
                    "recordings": [*map(asdict, run.outcomes)],
                }
                for run in self._runs
            }
        )

    def html(self) -> str:
        template = Path(__file__).with_name("report.html").read_text("utf-8")
        pictures = [
            plots.intervals({name: its.quality for name, its in self._figures.items()}),
            plots.latencies({run.name: latencies(run.outcomes) for run in self._runs}),
        ]
        return (
            Environment(autoescape=True)
            .from_string(template)
            .render(
                sections=zip(self._tables(), map(_data_url, pictures), strict=True),
                runs=[(run, worst(run.outcomes, _WORST_TURNS)) for run in self._runs],
                by_chrf=all(each.recording.translation for each in self._runs[0].outcomes),
            )
        )

    def _tables(self) -> list[Table]:
        columns = {}
        for name, its in self._figures.items():
            columns[name] = {figure: value.text() for figure, value in its.quality.items()}
            if its.change:
                columns[f"change with {name}"] = {
                    f: v.text(sign="+") for f, v in its.change.items()
                }
        timings = {
            name: {figure: value.text(0) for figure, value in its.latency_ms.items()}
            for name, its in self._figures.items()
        }
        recordings = len(self._runs[0].outcomes)
        return [_table(f"{recordings} recordings", columns), _table("Latency, ms", timings)]


def _table(title: str, columns: Mapping[str, Mapping[str, str]]) -> Table:
    figures = dict.fromkeys(figure for column in columns.values() for figure in column)
    rows = ([name, *(column.get(name, "") for column in columns.values())] for name in figures)
    return [[title, *columns], *rows]


def _data_url(figure: Figure) -> str:
    figure.savefig(picture := io.BytesIO(), format="png")
    return "data:image/png;base64," + base64.b64encode(picture.getvalue()).decode()
