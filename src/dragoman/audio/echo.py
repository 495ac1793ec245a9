"""Takes the line's own voice out of what it hears.

WebRTC's canceller mutes a caller for seconds while it learns, even where there is no echo, and it
leaks whenever a jitter buffer shifts the delay. So it runs only once the line has found its own
waveform in what comes back, and what that echo alone could explain is silenced.
"""

import math
import statistics
from collections import deque

import numpy as np
from pywebrtc_audio import EchoCanceller

from dragoman.audio.samples import FRAME_MS, FRAME_SAMPLES, SPEECH_RATE_HZ, Samples, level_db

_WINDOW_FRAMES = 240 // FRAME_MS
_LONGEST_DELAY_FRAMES = 760 // FRAME_MS
_SEARCH_EVERY_FRAMES = 160 // FRAME_MS
# The search runs at 8 kHz, over the telephone's band, in bins of about 1 Hz.
_FFT_SIZE, _BAND, _SMOOTHING = 8192, slice(300, 3400), np.ones(64)
_TAPER = np.hanning(_WINDOW_FRAMES * FRAME_SAMPLES // 2).astype(np.float32) ** 0.25
# Other speech, even in the same voice, reached this in about one window of a hundred.
_LEAST_CORRELATION = 0.3
_JITTER_FRAMES, _REVERBERATION_FRAMES = 3, 8
_QUIET_DB, _LOUD_DB, _NO_ECHO_DB, _MARGIN_DB = -60, -30, -45, 6
_HANGOVER_FRAMES = 300 // FRAME_MS


class EchoRemover:
    def __init__(self) -> None:
        kept = _WINDOW_FRAMES + _LONGEST_DELAY_FRAMES
        nothing = np.zeros(FRAME_SAMPLES, np.float32)
        self._heard = deque([nothing] * _WINDOW_FRAMES, _WINDOW_FRAMES)
        self._played = deque([nothing] * kept, kept)
        self._played_db = deque([-math.inf] * kept, kept)
        self._canceller: EchoCanceller | None = None
        self._frames = self._open_until = self._delay_frames = 0
        self._last_found: int | None = None
        self._gains_db: deque[float] = deque(maxlen=9)

    @property
    def has_echo(self) -> bool:
        return self._canceller is not None

    def clean(self, heard: Samples, played: Samples) -> Samples:
        """Takes the frame that came in, and the one that went out at the same time."""
        self._frames += 1
        self._heard.append(heard)
        self._played.append(played)
        self._played_db.append(level_db(played))
        if max(self._played_db) < _QUIET_DB:
            return heard
        if self._frames % _SEARCH_EVERY_FRAMES == 0:
            self._learn()
        if not self._canceller:
            return heard
        cancelled = self._canceller.process(heard, played)
        recent_db = [*reversed(self._played_db)]
        first = max(self._delay_frames - _JITTER_FRAMES, 0)
        source_db = max(recent_db[first : self._delay_frames + _REVERBERATION_FRAMES])
        if source_db < _QUIET_DB:
            return heard
        if level_db(heard) > source_db + statistics.median(self._gains_db) + _MARGIN_DB:
            self._open_until = self._frames + _HANGOVER_FRAMES
        return cancelled if self._frames < self._open_until else np.zeros_like(heard)

    def may_be_unlearnt_echo(self) -> bool:
        """Whether the last frames are the line's own voice, at a time when none is removed yet."""
        return not self.has_echo and self._find_delay() is not None

    def _learn(self) -> None:
        found, before = self._find_delay(), self._last_found
        self._last_found = before if found is None else found
        if found is not None and before is not None and abs(found - before) <= _JITTER_FRAMES:
            self._delay_frames = found
            self._canceller = self._canceller or EchoCanceller(SPEECH_RATE_HZ)
        if not self._canceller:
            return
        end = len(self._played) - self._delay_frames
        source_db = level_db(np.concatenate([*self._played][end - _WINDOW_FRAMES : end]))
        if source_db > _LOUD_DB or not self._gains_db:
            self._gains_db.append(min(level_db(np.concatenate(self._heard)) - source_db, 0))
        if statistics.median(self._gains_db) < _NO_ECHO_DB:
            self._canceller = self._last_found = None
            self._gains_db.clear()

    def _find_delay(self) -> int | None:
        """In frames, by normalised cross-correlation, with the heard spectrum made flat."""
        heard = np.concatenate(self._heard)[::2] * _TAPER
        if level_db(heard) < _QUIET_DB or max(self._played_db) < _QUIET_DB:
            return None
        played = np.concatenate(self._played)[::2]
        spectrum = np.fft.rfft(heard, _FFT_SIZE)
        flatten = np.zeros(len(spectrum))
        flatten[_BAND] = (np.convolve(abs(spectrum) ** 2, _SMOOTHING, "same")[_BAND] + 1e-9) ** -0.5
        ours, theirs = np.fft.rfft(played, _FFT_SIZE) * flatten, spectrum * flatten
        products = np.fft.irfft(ours * theirs.conj())[: len(played) - len(heard)]
        energy = np.cumsum(np.fft.irfft(ours)[: len(played)] ** 2)
        energy = energy[len(heard) :] - energy[: -len(heard)]
        scale = (energy + energy.max() / 100 + 1e-9) * np.square(np.fft.irfft(theirs)).sum()
        correlations = abs(products) / np.sqrt(scale)
        if correlations.max() < _LEAST_CORRELATION:
            return None
        return _LONGEST_DELAY_FRAMES - round(int(correlations.argmax()) * 2 / FRAME_SAMPLES)
