"""Tells the person at the phone from voices in the background, which are speech to a detector."""

from collections import deque

import numpy as np

from dragoman.audio.samples import FRAME_MS, Samples, level_db
from dragoman.vad.detector import VoiceDetector

_MEMORY_FRAMES = 5000 // FRAME_MS
_LEAST_FRAMES = 1000 // FRAME_MS
_REVIEW_EVERY_FRAMES = 100 // FRAME_MS
_SMOOTHED_FRAMES = 60 // FRAME_MS
# A lone voice falls 20 dB and more between its sounds. A crowd hardly falls at all, so it stays
# near its own floor. Chosen on synthetic sentences in babble.
_FLOOR_PERCENTILE, _QUIETEST_PERCENTILE = 5, 30
_CROWD_SPREAD_DB = 6
# Above the floor: a vowel that no crowd reaches, and the weaker sounds for a while after one.
_VOWEL_DB, _WEAK_SOUND_DB = 13, 7
_AFTER_VOWEL_FRAMES = 600 // FRAME_MS
_SOUNDS_LIKE_SPEECH = 0.35


class ForegroundDetector:
    def __init__(self, detector: VoiceDetector) -> None:
        self._floor_db = -np.inf
        # Not while the frames are muted or altered.
        self.hears_the_room = True
        self._detector = detector
        self._recent: deque[Samples] = deque(maxlen=_SMOOTHED_FRAMES)
        self._history: deque[tuple[float, float]] = deque(maxlen=_MEMORY_FRAMES)
        self._frames = self._open_until = 0

    def stands_out(self, level_db: float) -> bool:
        return level_db >= self._floor_db + _VOWEL_DB

    def speech_probability(self, frame: Samples) -> float:
        probability = self._detector.speech_probability(frame)
        self._recent.append(frame)
        level = level_db(np.concatenate(self._recent))
        if self.hears_the_room:
            self._history.append((level, probability))
        self._frames += 1
        if self._frames % _REVIEW_EVERY_FRAMES == 0 and len(self._history) >= _LEAST_FRAMES:
            self._review()
        if self.stands_out(level):
            self._open_until = self._frames + _AFTER_VOWEL_FRAMES
        is_near = self._frames < self._open_until and level >= self._floor_db + _WEAK_SOUND_DB
        return probability if is_near else 0.0

    def _review(self) -> None:
        levels, probabilities = np.array(self._history).T
        order = levels.argsort()
        quietest = order[: len(order) * _QUIETEST_PERCENTILE // 100]
        # The detector does better by itself in any noise that it knows for noise.
        has_voices = (probabilities[quietest] > _SOUNDS_LIKE_SPEECH).mean() > 0.25
        floor = levels[order[len(order) * _FLOOR_PERCENTILE // 100]]
        is_crowd = has_voices and levels[quietest[-1]] < floor + _CROWD_SPREAD_DB
        self._floor_db = floor if is_crowd else -np.inf
