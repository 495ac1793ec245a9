"""Cuts a stream of frames into utterances: the stretches of speech between pauses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dragoman.audio.samples import (
    FRAME_MS,
    FRAME_SAMPLES,
    Audio,
    Chunker,
    Samples,
    joined,
    level_db,
    silence,
)
from dragoman.vad.detector import VoiceDetector

# Whisper hears 30 s at most. Two utterances of the longest kind still fit.
LONGEST_S = 14

_START_PROBABILITY = 0.4
_GO_ON_PROBABILITY = 0.25
_GOES_ON_FRAMES = 500 // FRAME_MS
# The detector is late for soft first sounds (f, h, th), so some audio before it is kept.
_PRE_ROLL_FRAMES = 400 // FRAME_MS
_PAUSE_FRAMES = 160 // FRAME_MS
# What passes for a short pause may hold a soft word.
_KEPT_PAUSE_FRAMES = 700 // FRAME_MS
_LEAST_VOICED_FRAMES = 100 // FRAME_MS
_QUIET_SEARCH_FRAMES = 4000 // FRAME_MS


@dataclass(frozen=True, eq=False)
class Utterance:
    """`start_s` and `end_s` bound the speech in the stream; the audio has a margin around it."""

    audio: Audio
    start_s: float
    end_s: float

    @property
    def level_db(self) -> float:
        """Of its vowels."""
        return self._levels_db[len(self._levels_db) * 9 // 10]

    @property
    def peak_db(self) -> float:
        return self._levels_db[-1]

    @cached_property
    def _levels_db(self) -> list[float]:
        return sorted(map(level_db, Chunker(3 * FRAME_SAMPLES).feed(self.audio.samples)))


def as_one(utterances: Sequence[Utterance]) -> Utterance:
    """Of a long pause between them, only the margins are left."""
    audio = joined(utterance.audio for utterance in utterances)
    return Utterance(audio, utterances[0].start_s, utterances[-1].end_s)


class UtteranceDetector:
    def __init__(self, detector: VoiceDetector) -> None:
        self.is_voiced = False
        self._detector = detector
        self._frames: list[Samples] = []
        self._now = self._keeps_all_until = 0
        self._start: int | None = None
        self._silent = _GOES_ON_FRAMES
        self._voiced = 0

    @property
    def start_s(self) -> float | None:
        """Of the sound that is going on, which may yet prove too short for speech."""
        return None if self._start is None else self._start * FRAME_MS / 1000

    @property
    def is_speaking(self) -> bool:
        return self._voiced >= _LEAST_VOICED_FRAMES

    def feed(self, frame: Samples) -> Utterance | None:
        self._frames.append(frame)
        self._now += 1
        threshold = _GO_ON_PROBABILITY if self._silent < _GOES_ON_FRAMES else _START_PROBABILITY
        self.is_voiced = self._detector.speech_probability(frame) >= threshold
        self._silent = 0 if self.is_voiced else self._silent + 1
        self._voiced += self.is_voiced
        if self._start is None and self.is_voiced:
            self._start = self._now - 1
        if self._start is None:
            if self._now > self._keeps_all_until:
                del self._frames[:-_PRE_ROLL_FRAMES]
        elif self._silent >= _PAUSE_FRAMES:
            return self._close(self._start)
        elif len(self._frames) >= LONGEST_S * 1000 // FRAME_MS:
            return self._cut_where_quietest(self._start)
        return None

    def discard(self) -> None:
        """The sound that is going on is nobody's speech."""
        self._frames, self._start, self._voiced = [], None, 0

    def _close(self, start: int) -> Utterance | None:
        frames, was_speech = self._frames, self.is_speaking
        self.discard()
        if not was_speech:
            self._frames = frames
            return None
        self._keeps_all_until = self._now + _KEPT_PAUSE_FRAMES
        return _utterance(frames, start, self._now - self._silent)

    def _cut_where_quietest(self, start: int) -> Utterance:
        energy = np.square(self._frames[-_QUIET_SEARCH_FRAMES:]).sum(1)
        # Over 100 ms, which the closure of a stop inside a word seldom lasts.
        kept = _QUIET_SEARCH_FRAMES - 2 - int(np.convolve(energy, np.ones(5), "valid").argmin())
        self._start = self._now - kept
        utterance = _utterance(self._frames[:-kept], start, self._start)
        del self._frames[:-kept]
        return utterance


def _utterance(frames: list[Samples], start: int, end: int) -> Utterance:
    return Utterance(Audio(np.concatenate(frames)), start * FRAME_MS / 1000, end * FRAME_MS / 1000)


def frames_of(stream: Iterable[Samples], then_silence_s: float) -> Iterator[Samples]:
    """A recording as frames, and enough silence after it to end its last turn."""
    chunker = Chunker(FRAME_SAMPLES)
    for samples in stream:
        yield from chunker.feed(samples)
    yield from chunker.feed(silence(then_silence_s).samples)


def find_utterances(
    stream: Iterable[Samples], detector: VoiceDetector, longest_pause_s: float
) -> Iterator[Utterance]:
    """Joined across shorter pauses, as long as they fit a recogniser."""
    group: list[Utterance] = []
    for utterance in filter(None, map(UtteranceDetector(detector).feed, frames_of(stream, 1))):
        is_full = sum(earlier.audio.duration_s for earlier in group) > LONGEST_S
        if group and (is_full or utterance.start_s - group[-1].end_s > longest_pause_s):
            yield as_one(group)
            group = []
        group.append(utterance)
    if group:
        yield as_one(group)
