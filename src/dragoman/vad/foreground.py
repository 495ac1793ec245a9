"""Tells the person at the phone from voices in the background, which are speech to a detector."""

from collections import deque

import numpy as np

from dragoman.audio.samples import FRAME_MS, Samples, level_db
from dragoman.vad.detector import VoiceDetector

_MEMORY_FRAMES = 5000 // FRAME_MS
_LEAST_FRAMES = 400 // FRAME_MS
_REVIEW_EVERY_FRAMES = 100 // FRAME_MS
_SMOOTHED_FRAMES = 60 // FRAME_MS
_MUTED_DB = -90
# A lone voice falls 20 dB and more between its sounds. A crowd hardly falls at all, so it stays
# near its own floor. Chosen on synthetic sentences in babble.
_FLOOR_PERCENTILE, _ABOVE_FLOOR_DB = 10, 9
_QUIETEST_PERCENTILE = 40
_SOUNDS_LIKE_SPEECH = 0.35


class ForegroundDetector:
    def __init__(self, detector: VoiceDetector) -> None:
        self.least_db = -np.inf
        self._detector = detector
        self._recent: deque[Samples] = deque(maxlen=_SMOOTHED_FRAMES)
        self._history: deque[tuple[float, float]] = deque(maxlen=_MEMORY_FRAMES)
        self._frames = 0

    def speech_probability(self, frame: Samples) -> float:
        probability = self._detector.speech_probability(frame)
        self._recent.append(frame)
        level = level_db(np.concatenate(self._recent))
        if level > _MUTED_DB:
            self._history.append((level, probability))
        self._frames += 1
        if self._frames % _REVIEW_EVERY_FRAMES == 0 and len(self._history) >= _LEAST_FRAMES:
            self._review()
        return probability if level >= self.least_db else 0.0

    def _review(self) -> None:
        levels, probabilities = np.array(self._history).T
        order = levels.argsort()
        quietest = order[: len(order) * _QUIETEST_PERCENTILE // 100]
        # The detector does better by itself in any noise that it knows for noise.
        has_voices = (probabilities[quietest] > _SOUNDS_LIKE_SPEECH).mean() > 0.25
        floor = levels[order[len(order) * _FLOOR_PERCENTILE // 100]]
        self.least_db = floor + _ABOVE_FLOOR_DB if has_voices else -np.inf
