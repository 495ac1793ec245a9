"""The acoustic model: from speech to a score for each letter in each frame."""

import json
from pathlib import Path

import numpy as np

from dragoman.asr.kaldi.letters import LETTERS, Scores
from dragoman.audio.samples import Audio
from dragoman.errors import DragomanError
from dragoman.models.cache import ModelCache
from dragoman.models.onnx_session import open_session

_FILES = ("config.json", "vocab.json", "model.safetensors")
# Raise it when the converted graph changes, and users' caches are rebuilt.
_CONVERSION = 1
# What the convolutions take in for one frame.
_LEAST_SAMPLES = 400


class AcousticModel:
    def __init__(self, model: str, cache: ModelCache, threads: int | None = None) -> None:
        source = cache.fetch(model, _FILES)
        self.name = f"{model}@{cache.version(model, source)}"
        self._columns = _letter_columns(source / "vocab.json")
        folder = cache.derive("wav2vec2", [source, _CONVERSION], lambda to: _convert(source, to))
        self._session = open_session(folder / "model.onnx", threads)

    def hear(self, audio: Audio) -> Scores:
        samples = audio.resampled().samples
        if len(samples) < _LEAST_SAMPLES or not samples.any():
            return np.zeros((0, len(LETTERS)), np.float32)
        samples = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
        scores: Scores = self._session.run(None, {"samples": samples[None, None]})[0]
        return scores[:, self._columns]


def _letter_columns(vocabulary: Path) -> list[int]:
    tokens = json.loads(vocabulary.read_text(encoding="utf-8"))
    columns = {token.lower(): column for token, column in tokens.items()}
    wanted = ["<pad>", *LETTERS[1:]]
    if missing := [token for token in wanted if token not in columns]:
        raise DragomanError(f"{vocabulary} is not of a model of English: it lacks {missing[0]}")
    return [columns[token] for token in wanted]


def _convert(source: Path, folder: Path) -> None:
    from dragoman.asr.kaldi.convert import convert

    convert(source, folder)
