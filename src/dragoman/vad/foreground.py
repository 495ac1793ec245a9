"""Tells the person at the phone from voices in the background, which are speech to a detector.

A lone voice rises and falls, and has a pitch. So a stretch that sounds like speech but is level and
has little pitch is a crowd, and while there is one, only what stands out from it counts. The
figures were chosen on sentences in babble, and on Czech speech without any.
"""

from collections import deque

import numpy as np

from dragoman.audio.pitch import has_pitch
from dragoman.audio.samples import FRAME_MS, Samples, level_db
from dragoman.vad.detector import VoiceDetector

_MEMORY_FRAMES = 20_000 // FRAME_MS
_REVIEW_EVERY_FRAMES = 100 // FRAME_MS
_SMOOTHED_FRAMES = 60 // FRAME_MS
_SOUNDS_LIKE_SPEECH = 0.35
_STRETCH_FRAMES = 800 // FRAME_MS
_SPREAD_DB, _MOST_PITCHED_SHARE = 9, 0.25
# Above the crowd: a vowel that it never reaches, and the weaker sounds for a while after one.
_VOWEL_DB, _WEAK_SOUND_DB = 8, 2
_AFTER_VOWEL_FRAMES = 600 // FRAME_MS


class ForegroundDetector:
    def __init__(self, detector: VoiceDetector) -> None:
        # Not while the frames are muted or altered.
        self.hears_the_room = True
        self._detector = detector
        self._crowd_db = -np.inf
        self._recent: deque[Samples] = deque(maxlen=_SMOOTHED_FRAMES)
        self._stretch: deque[tuple[Samples, float, bool]] = deque(maxlen=_STRETCH_FRAMES)
        self._frames = self._open_until = self._crowd_heard = 0

    def stands_out(self, level_db: float) -> bool:
        return level_db >= self._crowd_db + _VOWEL_DB

    def speech_probability(self, frame: Samples) -> float:
        probability = self._detector.speech_probability(frame)
        self._recent.append(frame)
        level = level_db(np.concatenate(self._recent))
        self._frames += 1
        if self.hears_the_room:
            self._stretch.append((frame, level, probability > _SOUNDS_LIKE_SPEECH))
            if self._frames % _REVIEW_EVERY_FRAMES == 0:
                self._review()
        if self.stands_out(level):
            self._open_until = self._frames + _AFTER_VOWEL_FRAMES
        is_near = self._frames < self._open_until and level >= self._crowd_db + _WEAK_SOUND_DB
        return probability if is_near else 0.0

    def _review(self) -> None:
        frames, levels, voiced = zip(*self._stretch, strict=True)
        low, middle, high = (sorted(levels)[len(levels) * tenths // 10] for tenths in (1, 5, 9))
        if low < self._crowd_db - _SPREAD_DB or self._frames > self._crowd_heard + _MEMORY_FRAMES:
            self._crowd_db = -np.inf
        # The detector does better by itself in any noise that it knows for noise.
        if len(frames) < _STRETCH_FRAMES or high - low > _SPREAD_DB or np.mean(voiced) < 0.5:
            return
        pairs = (np.concatenate(frames[at : at + 2]) for at in range(0, len(frames) - 1, 3))
        if np.mean([*map(has_pitch, pairs)]) < _MOST_PITCHED_SHARE:
            # It may swell, but not as suddenly as somebody starts to speak.
            was_known = self._crowd_db > -np.inf
            self._crowd_db = min(middle, self._crowd_db + 0.5) if was_known else middle
            self._crowd_heard = self._frames
