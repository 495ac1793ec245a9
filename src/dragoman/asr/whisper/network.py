"""Runs the converted encoder and decoder.

Whisper was trained on 30 s windows, and leans on the silence after the speech: with the window
simply cut, it repeats itself and fails to stop. But that silence looks much the same whatever was
said. So its keys and values are worked out once, and a sample of them, weighted to stand for
the rest, is put after the keys and values of each short window.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from dragoman.asr.whisper.features import FULL_WINDOW_POSITIONS, SAMPLES_PER_POSITION, log_mel
from dragoman.audio.channel import through_g711
from dragoman.audio.samples import SPEECH_RATE_HZ, Audio, Samples
from dragoman.models.onnx_session import open_session

Arrays = dict[str, npt.NDArray[Any]]

_PADDING_STRIDE = 11
_PADDING_FILE = "padding.npz"
_PEAK = 0.5


@dataclass(frozen=True)
class Step:
    """The decoder's view after some tokens. Arrays run over rows, then over the new tokens."""

    scores: Samples
    best_scores: Samples
    best_tokens: npt.NDArray[np.int64]
    alignment: Samples
    cache: Arrays

    def rewound(self, tokens: int) -> "Step":
        """To go on from after the first so many tokens."""
        return replace(self, cache={name: past[:, :, :tokens] for name, past in self.cache.items()})

    def earlier(self, tokens: int) -> "Step":
        """As it was so many tokens before its last."""
        end = self.scores.shape[1] - tokens
        return Step(
            self.scores[:, :end],
            self.best_scores[:, :end],
            self.best_tokens[:, :end],
            self.alignment[:, :end],
            self.rewound(self.cache["past.key0"].shape[2] - tokens).cache,
        )

    def best_next(self, row: int) -> list[tuple[int, float]]:
        tokens, scores = self.best_tokens[row, -1], self.best_scores[row, -1]
        return list(zip(tokens.tolist(), scores.tolist(), strict=True))


class WhisperNetwork:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self._bands = json.loads((folder / "config.json").read_bytes())["num_mel_bins"]
        self._encoder = open_session(folder / "encoder.onnx", threads)
        self._decoder = open_session(folder / "decoder.onnx", threads)
        self._encoded_names = [output.name for output in self._encoder.get_outputs()]
        self._heard_names = [name for name in self._encoded_names if name.startswith("audio_")]
        self._decoded_names = [output.name for output in self._decoder.get_outputs()]
        self._no_past = _empty_inputs(self._decoder, "past.")
        if not (folder / _PADDING_FILE).exists():
            np.savez(folder / _PADDING_FILE, allow_pickle=False, **self._encoded_silence())
        self._padding: Arrays = dict(np.load(folder / _PADDING_FILE))

    def encode(self, samples: Samples, positions: int) -> Arrays:
        """What the decoder needs of the audio, from a window of so many 20 ms positions."""
        kept = (FULL_WINDOW_POSITIONS - positions) // _PADDING_STRIDE
        bias = np.zeros(positions + kept, np.float32)
        bias[positions:] = np.log(_PADDING_STRIDE)
        inputs = {name: keys[:, :kept] for name, keys in self._padding.items()}
        inputs |= {"mel": self._mel(samples, positions), "score_bias": bias}
        heard = self._encoder.run(self._heard_names, inputs)
        return dict(zip(self._heard_names, heard, strict=True), score_bias=bias)

    def decode(
        self,
        heard: Arrays,
        tokens: list[list[int]],
        after: Step | None = None,
        parents: Sequence[int] = (0,),
        scored: int | None = None,
    ) -> Step:
        """Row `i` follows row `parents[i]` of `after`. `scored` keeps only the last scores."""
        cache = after.cache if after else self._no_past
        past, new = cache["past.key0"].shape[2], len(tokens[0])
        inputs = {
            "tokens": np.array(tokens),
            "first_scored": np.array([new - (scored or new)]),
            "parents": np.array(parents),
            "positions": np.arange(past, past + new),
            "causal_bias": np.triu(np.full((new, past + new), -np.inf, np.float32), past + 1),
        }
        outputs = dict(
            zip(self._decoded_names, self._decoder.run(None, heard | cache | inputs), strict=True)
        )
        return Step(
            outputs.pop("scores"),
            outputs.pop("best_scores"),
            outputs.pop("best_tokens"),
            outputs.pop("alignment").reshape(len(tokens), new, -1),
            {f"past.{name}": value for name, value in outputs.items()},
        )

    def _mel(self, samples: Samples, positions: int) -> Samples:
        # One level for all, so that the silence after any utterance is like the stored one.
        levelled = samples * np.float32(_PEAK / np.abs(samples).max(initial=1e-6))
        return log_mel(levelled, positions, self._bands)[None]

    def _encoded_silence(self) -> Arrays:
        """From the end of the window backwards. The burst of noise sets the spectrogram's floor."""
        noise = np.random.default_rng(0).normal(0, 0.1, SPEECH_RATE_HZ // 2).astype(np.float32)
        inputs = _empty_inputs(self._encoder, "padding.") | {
            "mel": self._mel(through_g711(Audio(noise)).samples, FULL_WINDOW_POSITIONS),
            "score_bias": np.zeros(FULL_WINDOW_POSITIONS, np.float32),
        }
        encoded = zip(self._encoded_names, self._encoder.run(None, inputs), strict=True)
        return {f"padding.{name}": keys[:, ::-_PADDING_STRIDE] for name, keys in encoded}


def positions_in(samples: Samples) -> int:
    return -(-len(samples) // SAMPLES_PER_POSITION)


def _empty_inputs(session: Any, prefix: str) -> Arrays:
    sizes = {"past_rows": 1, "past": 0, "padding": 0}
    return {
        given.name: np.zeros([sizes.get(size, size) for size in given.shape], np.float32)
        for given in session.get_inputs()
        if given.name.startswith(prefix)
    }
