"""What the line hears: utterances without its own echo, and whether one is meant to interrupt."""

from collections import deque

import numpy as np

from dragoman.audio.echo import EchoRemover
from dragoman.audio.pitch import has_pitch
from dragoman.audio.samples import FRAME_MS, Samples, level_db
from dragoman.languages import Language
from dragoman.vad.detector import VoiceDetector
from dragoman.vad.foreground import ForegroundDetector
from dragoman.vad.utterances import Utterance, UtteranceDetector

# A cough is loud but has no pitch, and the background has a pitch but is not loud.
_WINDOW_FRAMES, _PITCHED_FRAMES = 200 // FRAME_MS, 80 // FRAME_MS
_USUAL_LEVEL_DB = -24.0
_INTERRUPTS_WITHIN_DB, _FAINT_BELOW_DB = 10, 15


class Ear:
    def __init__(self, detector: VoiceDetector) -> None:
        self.echo = EchoRemover()
        # True for the one frame in which an utterance proves to be a person at the phone.
        self.is_interrupted = False
        self._foreground = ForegroundDetector(detector)
        self._utterances = UtteranceDetector(self._foreground)
        self._levels_db: dict[Language, float] = {}
        self._recent: deque[Samples] = deque(maxlen=2)
        self._pitched: deque[bool] = deque(maxlen=_WINDOW_FRAMES)
        self._has_interrupted = False

    @property
    def sound_since_s(self) -> float | None:
        return self._utterances.start_s

    @property
    def speaking_since_s(self) -> float | None:
        return self._utterances.start_s if self._utterances.is_speaking else None

    def hear(self, frame: Samples, played: Samples) -> Utterance | None:
        had_echo = self.echo.has_echo
        raw, frame = frame, self.echo.clean(frame, played)
        self._foreground.hears_the_room = frame is raw
        if self.echo.has_echo and not had_echo and not self._has_interrupted:
            self._utterances.discard()
        utterance = self._utterances.feed(frame)
        self._recent.append(frame)
        self._has_interrupted &= self._utterances.start_s is not None
        self.is_interrupted = not self._has_interrupted and self._is_a_person(frame)
        self._has_interrupted |= self.is_interrupted
        # A crowd passes for a speaker until it has gone on long enough to be known for one.
        return utterance if utterance and self._foreground.stands_out(utterance.peak_db) else None

    def learn_level(self, language: Language, utterance: Utterance) -> None:
        known = self._levels_db.get(language, utterance.level_db)
        self._levels_db[language] = (known + utterance.level_db) / 2

    def is_faint(self, utterance: Utterance) -> bool:
        """Beside those who have spoken so far."""
        speakers = min(self._levels_db.values(), default=-np.inf)
        return utterance.level_db < speakers - _FAINT_BELOW_DB

    def _is_a_person(self, frame: Samples) -> bool:
        speakers = min(self._levels_db.values(), default=_USUAL_LEVEL_DB)
        is_loud = level_db(frame) >= speakers - _INTERRUPTS_WITHIN_DB
        self._pitched.append(is_loud and has_pitch(np.concatenate(self._recent)))
        if not self._utterances.is_voiced or sum(self._pitched) < _PITCHED_FRAMES:
            return False
        self._pitched.clear()
        return not self.echo.may_be_unlearnt_echo()
