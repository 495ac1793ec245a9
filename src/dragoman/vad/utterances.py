"""Cuts a stream of frames into utterances short enough to recognise."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from dragoman.audio.samples import FRAME_MS, FRAME_SAMPLES, Audio, Chunker, Samples, silence
from dragoman.vad.detector import VoiceDetector

_START_PROBABILITY = 0.5
_GO_ON_PROBABILITY = 0.35
# The detector is late for soft first sounds (f, h, th), so some audio before it is kept.
_PRE_ROLL_FRAMES = 400 // FRAME_MS
_PAUSE_FRAMES = 160 // FRAME_MS
_LEAST_VOICED_FRAMES = 100 // FRAME_MS
# Whisper hears 30 s at most: past the first length we cut at a pause, at the second anywhere.
_CUT_AT_PAUSE_FRAMES = 15_000 // FRAME_MS
_CUT_ANYWHERE_FRAMES = 28_000 // FRAME_MS
_QUIET_SEARCH_FRAMES = 4000 // FRAME_MS


@dataclass(frozen=True, eq=False)
class Utterance:
    """`start_s` and `end_s` bound the speech in the stream; the audio has a margin around it."""

    audio: Audio
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Paused:
    """Unless the speaker goes on, this very utterance will be finished."""

    utterance: Utterance


@dataclass(frozen=True)
class Resumed:
    pass


@dataclass(frozen=True)
class Finished:
    utterance: Utterance
    ends_turn: bool


class UtteranceDetector:
    def __init__(self, detector: VoiceDetector, end_silence_ms: int) -> None:
        self._detector = detector
        self._end_frames = max(end_silence_ms // FRAME_MS, _PAUSE_FRAMES + 1)
        self._frames: list[Samples] = []
        self._now = 0
        self._start: int | None = None
        self._silent = 0
        self._voiced = 0
        self._paused: Utterance | None = None

    @property
    def voiced_ms(self) -> int:
        """Speech in the turn so far; none between turns."""
        return self._voiced * FRAME_MS

    def feed(self, frame: Samples) -> Paused | Resumed | Finished | None:
        self._frames.append(frame)
        self._now += 1
        threshold = _START_PROBABILITY if self._start is None else _GO_ON_PROBABILITY
        if self._detector.speech_probability(frame) >= threshold:
            return self._on_speech()
        if self._start is None:
            del self._frames[:-_PRE_ROLL_FRAMES]
            return None
        return self._on_silence(self._start)

    def _on_speech(self) -> Resumed | Finished | None:
        if self._start is None:
            self._start = self._now - 1
        paused, self._paused = self._paused, None
        silent, self._silent = self._silent, 0
        self._voiced += 1
        if paused and len(self._frames) >= _CUT_AT_PAUSE_FRAMES:
            del self._frames[: -silent - 1]
            self._start = self._now - 1
            return Finished(paused, ends_turn=False)
        if len(self._frames) >= _CUT_ANYWHERE_FRAMES:
            return Finished(self._cut_where_quietest(self._start), ends_turn=False)
        return Resumed() if paused else None

    def _on_silence(self, start: int) -> Paused | Finished | None:
        self._silent += 1
        if self._silent == _PAUSE_FRAMES and self._voiced >= _LEAST_VOICED_FRAMES:
            self._paused = _utterance(self._frames, start, self._now - self._silent)
            return Paused(self._paused)
        if self._silent < self._end_frames:
            return None
        paused = self._paused
        del self._frames[: -self._silent]
        self._start, self._paused, self._silent, self._voiced = None, None, 0, 0
        return Finished(paused, ends_turn=True) if paused else None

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


def frames_of(stream: Iterable[Samples], then_silence_ms: int) -> Iterator[Samples]:
    """A recording as frames, and enough silence after it to end its last turn."""
    chunker = Chunker(FRAME_SAMPLES)
    for samples in stream:
        yield from chunker.feed(samples)
    yield from chunker.feed(silence(then_silence_ms / 1000 + 1).samples)


def find_utterances(
    stream: Iterable[Samples], detector: VoiceDetector, end_silence_ms: int
) -> Iterator[Utterance]:
    events = map(
        UtteranceDetector(detector, end_silence_ms).feed, frames_of(stream, end_silence_ms)
    )
    return (event.utterance for event in events if isinstance(event, Finished))
