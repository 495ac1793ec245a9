"""What the line has to say, in order, and how far it has got. Its clock is the count of frames."""

from collections import deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from dragoman.audio.samples import FRAME_MS, FRAME_SAMPLES, SPEECH_RATE_HZ, Audio, Samples
from dragoman.dialogue.work import Job, Say
from dragoman.languages import Language

_NOTHING = np.zeros(FRAME_SAMPLES, np.float32)
# Each sentence ends in a quarter second of silence.
_AS_GOOD_AS_SAID_S = 0.3
_VOICE_TIMEOUT_S = 30
_REMEMBERED = 16


class Loudspeaker(Protocol):
    def play(self, audio: Audio) -> None:
        """After whatever is still playing."""

    def stop(self) -> None: ...


@dataclass(eq=False)
class Speech:
    """Without audio, it is synthesised. What `must_be_heard` starts again after an interruption."""

    text: str
    language: Language
    audio: Audio | None = None
    prompt: str | None = None
    must_be_heard: bool = False
    slowly: bool = False


class Mouth:
    def __init__(
        self, loudspeaker: Loudspeaker, submit: Callable[[Say], Job], apology: Speech
    ) -> None:
        self.now_s = 0.0
        # When each prompt was first said to its end.
        self.said_at_s: dict[tuple[str | None, Language], float] = {}
        self._loudspeaker = loudspeaker
        self._submit = submit
        self._apology = apology
        self._frames = 0
        self._waiting: deque[Speech] = deque()
        self._jobs: dict[Speech, tuple[Job, float]] = {}
        self._playing: deque[tuple[Speech, Samples]] = deque()
        self._position = 0
        self._is_held = False
        self._history: deque[tuple[float, float, str]] = deque(maxlen=_REMEMBERED)

    @property
    def is_busy(self) -> bool:
        return bool(self._playing or self._waiting)

    @property
    def coming(self) -> list[Speech]:
        return [*(speech for speech, _ in self._playing), *self._waiting]

    @property
    def backlog_s(self) -> float:
        held = sum(speech.audio.duration_s for speech in self._waiting if speech.audio)
        playing = sum(len(samples) for _, samples in self._playing) - self._position
        return held + playing / SPEECH_RATE_HZ

    def has_said_or_will(self, prompt: str, language: Language) -> bool:
        return (prompt, language) in self.said_at_s or any(
            (speech.prompt, speech.language) == (prompt, language) for speech in self.coming
        )

    def said_around(self, start_s: float, end_s: float, echo_lasts_s: float) -> str:
        """What the line was saying, if a sound of that span could be nothing but its echo."""
        spans = [*self._history]
        if self._playing:
            spans.append((self._began_s, self.now_s, self._playing[0][0].text))
        spans = [
            span for span in spans if span[0] <= end_s and start_s <= span[1] + echo_lasts_s / 2
        ]
        is_covered = spans and spans[0][0] <= start_s and end_s <= spans[-1][1] + echo_lasts_s
        return " ".join(text for _, _, text in spans) if is_covered else ""

    def say(self, speeches: Iterable[Speech]) -> None:
        for speech in speeches:
            self._waiting.append(speech)
            if speech.audio is None:
                job = self._submit(Say(speech.text, speech.language, speech.slowly))
                job.confirm()
                self._jobs[speech] = job, self.now_s
        self.go_on()

    def hold(self, withdrawn: Collection[Speech] = ()) -> None:
        """Falls silent until `go_on`, and forgets what need not be heard."""
        if self._playing:
            self._loudspeaker.stop()
            left_s = (len(self._playing[0][1]) - self._position) / SPEECH_RATE_HZ
            self._leave(is_said=left_s <= _AS_GOOD_AS_SAID_S)
        self._waiting = deque(s for s in self.coming if s.must_be_heard and s not in withdrawn)
        for speech in withdrawn:
            self.said_at_s.pop((speech.prompt, speech.language), None)
        for speech in self._jobs.keys() - self._waiting:
            self._jobs.pop(speech)[0].cancel()
        self._playing.clear()
        self._is_held = True

    def drop_prompts(self) -> None:
        """An answer goes before the rest of a greeting, even to words too soft to interrupt it."""
        if self._playing and not self._playing[0][0].must_be_heard and self._position:
            self.hold()

    def go_on(self) -> None:
        self._is_held = False
        self._send()

    def close(self) -> None:
        for job, _ in self._jobs.values():
            job.cancel()

    def next_frame(self) -> Samples:
        """Moves the clock on, and gives what went out meanwhile."""
        self._frames += 1
        self.now_s = self._frames * FRAME_MS / 1000
        self._send()
        if not self._playing:
            return _NOTHING
        samples, start = self._playing[0][1], self._position
        self._position += FRAME_SAMPLES
        if self._position >= len(samples):
            self._leave(is_said=True)
        return samples[start : start + FRAME_SAMPLES]

    @property
    def _began_s(self) -> float:
        return self.now_s - self._position / SPEECH_RATE_HZ

    def _leave(self, is_said: bool) -> None:
        speech, _ = self._playing[0]
        self._history.append((self._began_s, self.now_s, speech.text))
        self._position = 0
        if is_said:
            self._playing.popleft()
            self.said_at_s.setdefault((speech.prompt, speech.language), self.now_s)

    def _send(self) -> None:
        while self._waiting and not self._is_held and (audio := self._audio_of_next()):
            speech = self._waiting.popleft()
            if audio.duration_s:
                # Whole frames keep this clock in step with the loudspeaker.
                samples = np.pad(audio.samples, (0, -len(audio.samples) % FRAME_SAMPLES))
                self._playing.append((speech, samples))
                self._loudspeaker.play(Audio(samples))
            else:
                self.said_at_s.setdefault((speech.prompt, speech.language), self.now_s)

    def _audio_of_next(self) -> Audio | None:
        speech = self._waiting[0]
        if speech.audio is None:
            job, asked_s = self._jobs[speech]
            if (result := job.result()) is None and self.now_s < asked_s + _VOICE_TIMEOUT_S:
                return None
            del self._jobs[speech]
            if result and result.speech:
                speech.audio = result.speech
            else:
                # The rest would make a translation with a hole in it.
                job.cancel()
                self.close()
                self._jobs.clear()
                self._waiting = deque([self._apology])
        return self._waiting[0].audio
