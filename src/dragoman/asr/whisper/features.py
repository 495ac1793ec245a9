"""Whisper's log-mel spectrogram."""

from functools import cache

import numpy as np

from dragoman.audio.samples import SPEECH_RATE_HZ, Samples

SAMPLES_PER_POSITION = 320
FULL_WINDOW_POSITIONS = 1500

_FFT_SIZE = 400
_HOP = 160
_TAPER = np.hanning(_FFT_SIZE + 1)[:-1].astype(np.float32)


def log_mel(samples: Samples, positions: int, bands: int) -> Samples:
    """`bands` by twice `positions`; the audio is followed by silence up to that length."""
    padded = np.pad(samples, (0, positions * SAMPLES_PER_POSITION - len(samples)))
    centred = np.pad(padded, _FFT_SIZE // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(centred, _FFT_SIZE)[::_HOP][:-1]
    power = np.square(np.abs(np.fft.rfft(frames * _TAPER)))
    # einsum stays off the BLAS threads, which would go on spinning while the encoder runs.
    mel = np.log10(np.einsum("bf,tf->bt", _filters(bands), power).clip(1e-10))
    return np.asarray((mel.clip(mel.max() - 8) + 4) / 4, np.float32)


@cache
def _filters(bands: int) -> Samples:
    """Triangles of equal area on Slaney's scale: linear to 1 kHz (15 mel), then logarithmic."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SPEECH_RATE_HZ / 2000) / log_step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * log_step))
    bins = np.fft.rfftfreq(_FFT_SIZE, 1 / SPEECH_RATE_HZ)
    corners = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(bins, c, (0, 2 / (c[2] - c[0]), 0)) for c in corners], np.float32)
