"""Development speech for a sweep. The acoustic model hears each recording once."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import jiwer
import numpy as np

from dragoman.asr.kaldi.acoustic import AcousticModel
from dragoman.asr.kaldi.letters import Scores
from dragoman.audio.channel import through_g711
from dragoman.audio.files import read_audio
from dragoman.config import Settings
from dragoman.errors import DragomanError
from dragoman.evaluation.recordings import Recording as Recording
from dragoman.evaluation.recordings import read_manifest as read_manifest
from dragoman.models.cache import ModelCache
from dragoman.text.normalize import normalize

_LONGEST_S = 30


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
