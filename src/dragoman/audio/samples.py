"""Mono audio that knows its rate."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import soxr

Samples = npt.NDArray[np.float32]

SPEECH_RATE_HZ = 16_000
FRAME_MS = 20
FRAME_SAMPLES = SPEECH_RATE_HZ * FRAME_MS // 1000


@dataclass(frozen=True, eq=False)
class Audio:
    samples: Samples
    rate_hz: int = SPEECH_RATE_HZ

    @property
    def duration_s(self) -> float:
        return len(self.samples) / self.rate_hz

    def resampled(self, rate_hz: int = SPEECH_RATE_HZ) -> "Audio":
        if rate_hz == self.rate_hz:
            return self
        return Audio(soxr.resample(self.samples, self.rate_hz, rate_hz), rate_hz)

    def trimmed(self, below_peak_db: float = 40) -> "Audio":
        """Without the quiet at either end."""
        level = np.abs(self.samples)
        loud = np.flatnonzero(level > level.max(initial=0) * 10 ** (-below_peak_db / 20))
        return Audio(self.samples[loud[0] : loud[-1] + 1] if len(loud) else level[:0], self.rate_hz)


def level_db(samples: Samples) -> float:
    """Mean power, against a full-scale square wave."""
    return 10 * math.log10(float(np.square(samples).sum()) / len(samples) + 1e-12)


def silence(duration_s: float) -> Audio:
    return Audio(np.zeros(round(duration_s * SPEECH_RATE_HZ), np.float32))


def joined(parts: Iterable[Audio]) -> Audio:
    return Audio(np.concatenate([silence(0).samples, *(p.resampled().samples for p in parts)]))


def from_pcm16(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, np.int16).astype(np.float32) / np.float32(32768)


def to_pcm16(samples: Samples) -> bytes:
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16).tobytes()


class Chunker:
    """Regroups a stream of samples into chunks of one size."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._rest: Samples = np.zeros(0, np.float32)

    def feed(self, samples: Samples) -> list[Samples]:
        waiting = np.concatenate([self._rest, samples])
        whole = len(waiting) - len(waiting) % self._size
        self._rest = waiting[whole:]
        return list(waiting[:whole].reshape(-1, self._size))
