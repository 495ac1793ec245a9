"""Development speech for a sweep. The acoustic model hears each recording once."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import jiwer
import numpy as np

from dragoman.asr.kaldi.acoustic import AcousticModel
from dragoman.asr.kaldi.letters import Scores
from dragoman.audio.channel import through_g711
from dragoman.audio.files import check_audio, read_audio
from dragoman.config import Settings
from dragoman.errors import DragomanError
from dragoman.models.cache import ModelCache
from dragoman.text.normalize import normalize
from dragoman.text.tables import read_rows

_LONGEST_S = 30


@dataclass(frozen=True)
class Recording:
    path: Path
    text: str
    translation: str


def read_manifest(path: Path) -> list[Recording]:
    """A table with the columns `file`, `text` and perhaps `translation`."""
    rows = iter(read_rows(path))
    lowered = ([cell.lower() for cell in cells] for _, cells in rows)
    if not (header := next((names for names in lowered if {"file", "text"} <= set(names)), None)):
        raise DragomanError(f"{path} needs a header with the columns file and text")
    recordings = []
    for line, cells in rows:
        row = dict(zip(header, cells, strict=False))
        if len(cells) > len(header) and any(cells[len(header) :]):
            raise DragomanError(f"{path}, line {line}: more cells than the header has columns")
        if not row.get("file") or not normalize(row.get("text", ""), "en"):
            raise DragomanError(f"{path}, line {line}: a row needs a file and its text")
        recordings.append(
            Recording(path.parent / row["file"], row["text"], row.get("translation", ""))
        )
    if not recordings:
        raise DragomanError(f"{path} lists no recordings")
    check_audio([recording.path for recording in recordings])
    return recordings


def hear(recordings: Sequence[Recording], settings: Settings, kept: ModelCache) -> list[Scores]:
    """Through G.711, as on a call."""
    model = AcousticModel(
        settings.asr.kaldi.model, ModelCache(settings.cache), settings.asr.threads
    )
    paths = [recording.path for recording in recordings]

    def scores(path: Path) -> Scores:
        if (audio := read_audio(path)).duration_s > _LONGEST_S:
            raise DragomanError(f"{path} is over {_LONGEST_S} s long; give one turn a file")
        return model.hear(through_g711(audio))

    folder = kept.derive(
        "scores", [model.name, *paths], lambda to: np.savez(to / "all.npz", *map(scores, paths))
    )
    with np.load(folder / "all.npz") as arrays:
        return [arrays[f"arr_{number}"] for number in range(len(paths))]


def word_error_rate(recordings: Sequence[Recording], heard: Sequence[str]) -> float:
    references = [normalize(recording.text, "en") for recording in recordings]
    return 100 * jiwer.wer(references, [normalize(text, "en") for text in heard])


@contextmanager
def passing_cache() -> Iterator[ModelCache]:
    """For graphs, which are large and needed once."""
    with tempfile.TemporaryDirectory() as folder:
        yield ModelCache(Path(folder))
