"""A call with scripted voices and engines. Any sound is speech, and takes no time to make."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from dragoman.asr.recogniser import Hypothesis, Transcript
from dragoman.audio.samples import FRAME_MS, FRAME_SAMPLES, SPEECH_RATE_HZ, Audio
from dragoman.config import load_settings
from dragoman.dialogue.call import Call
from dragoman.dialogue.dialogue import Dialogue
from dragoman.dialogue.prompts import Prompt, prompt_texts
from dragoman.dialogue.work import Result, Say, Unit
from dragoman.mt.translation import Translation
from dragoman.segmenter.punctuation import Ending
from dragoman.segmenter.stream import words_in

GREETING = ["introduction", "recorded", "emergency", "press_for_help"]
INTRODUCTION = ["cs:introduction", "cs:recorded"]

_LABELS = []
_VOWEL = np.sin(np.arange(FRAME_SAMPLES) * 2 * np.pi * 150 / SPEECH_RATE_HZ).astype(np.float32)
_HISS = np.random.default_rng(0).normal(0, 0.7, FRAME_SAMPLES).astype(np.float32)


def voiced(label, seconds=1):
    """Inaudible audio whose samples say what it stands for."""
    _LABELS.append(label)
    return Audio(np.full(seconds * SPEECH_RATE_HZ, len(_LABELS) * 1e-9, np.float32))


def result(text="Hello.", *, heard=True, translated=True, language="en", certainty=1.0, **changes):
    """Its translation is the text in capitals; a bar parts the units."""
    hypotheses = (Hypothesis(text.replace("|", " "), 0),) if text else ()
    units = tuple(
        Unit(
            tuple(words_in(unit)),
            Translation(unit.upper(), translated, 0.9),
            None if at else voiced(unit.upper(), 2),
        )
        for at, unit in enumerate(text.split("|") if text and heard else ())
    )
    transcript = Transcript(language, certainty, hypotheses, (), 0.9, heard)
    return replace(Result(transcript, units, ending=Ending.COMPLETE), **changes)


@dataclass
class FakeJob:
    call: "ScriptedCall"
    request: object
    ready_s: float
    done: Result
    state: str = "speculative"

    def result(self):
        return self.done if self.call.now_s >= self.ready_s else None

    def confirm(self):
        self.state = "confirmed"

    def cancel(self):
        self.state = "cancelled"


class ScriptedCall:
    """`played` holds what went to the loudspeaker, and `heard_whole` what was not cut off."""

    def __init__(self, *results, engine_s=0.05, greet=False, **options):
        self.now_s, self.jobs, self.played, self.answers, self.erasures = 0.0, [], [], [], 0
        self.can_speak, self._queue, self._ends_s = True, [], 0.0
        self._results, self._engine_s = deque(results), engine_s
        settings = load_settings(options={k.replace("__", "."): v for k, v in options.items()})
        prompts = {
            (name, language): Prompt(text, voiced(name if language == "en" else f"cs:{name}"))
            for language, texts in prompt_texts(settings.calls).items()
            for name, text in texts.items()
            if text
        }
        self.dialogue = Dialogue(settings, self, self._submit, prompts, self, self._note)
        self.call = Call(settings.calls, self.dialogue, self._erase)
        if greet:
            self.call.greet()

    def speech_probability(self, frame):
        return float(frame.any())

    def _submit(self, request):
        if isinstance(request, Say):
            speech = voiced(request.text + " slowly" * request.slowly, 2)
            done = Result(speech=speech) if self.can_speak else Result(failed=True)
            return FakeJob(self, request, self.now_s + 0.05, done)
        done = self._results.popleft() if self._results else result()
        self.jobs.append(FakeJob(self, request, self.now_s + self._engine_s, done))
        return self.jobs[-1]

    def _note(self, answered):
        self.answers[answered.number - 1 :] = [answered]

    def _erase(self):
        self.erasures += 1

    def play(self, audio):
        self.played.append(_LABELS[round(float(audio.samples[0]) * 1e9) - 1])
        self._ends_s = max(self._ends_s, self.now_s) + audio.duration_s
        self._queue.append((self.played[-1], self._ends_s))

    def stop(self):
        self.played.append("stop")
        self._queue = [(label, end_s) for label, end_s in self._queue if end_s <= self.now_s + 0.3]
        self._ends_s = self.now_s

    @property
    def heard_whole(self):
        return [label for label, end_s in self._queue if end_s <= self.now_s + 0.3]

    def talk(self, seconds, level=0.1, sound=_VOWEL):
        for number in range(round(seconds * 1000 / FRAME_MS)):
            self.now_s += FRAME_MS / 1000
            is_between_syllables = number % 25 in range(10, 15)
            self.call.hear(sound * np.float32(level / (30 if is_between_syllables else 1)))
        return self

    def cough(self):
        return self.talk(0.3, 0.3, _HISS)

    def wait(self, seconds):
        return self.talk(seconds, 0)

    def press(self, key):
        self.call.press(key)
        return self

    @property
    def kept(self):
        return [answer.may_be_kept for answer in self.answers]

    @property
    def translations(self):
        return [answer.turn.translation for answer in self.answers]
