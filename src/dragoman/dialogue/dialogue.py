"""One call's turn-taking. Its clock is the count of frames, and it never waits."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from dragoman.audio.samples import FRAME_MS, Audio, Samples, joined
from dragoman.config import Settings
from dragoman.dialogue.consent import Consent
from dragoman.dialogue.pipeline import Unit
from dragoman.dialogue.prompts import Prompts
from dragoman.dialogue.question import PlaceQuestion
from dragoman.dialogue.turn import Outcome, Turn
from dragoman.vad.detector import VoiceDetector
from dragoman.vad.utterances import Finished, Paused, Resumed, Utterance, UtteranceDetector

_INTERRUPTION_MS = 300
# A reply waits while the caller talks, but a room that never falls quiet must not hold it for ever.
_LONGEST_TURN_S = 150
_QUESTION_STANDS_S = 15
_ENGINE_TIMEOUT_S = 30


class Job(Protocol):
    """The engines' work on one utterance. It is a speculation until it is confirmed."""

    def result(self) -> Unit | None:
        """None while the work goes on."""

    def confirm(self) -> None: ...

    def cancel(self) -> None: ...


class Loudspeaker(Protocol):
    def play(self, audio: Audio) -> None:
        """After whatever is still playing."""

    def stop(self) -> None: ...


@dataclass(frozen=True)
class Answered:
    turn: Turn
    delay_s: float
    may_be_kept: bool


_Work = tuple[Utterance, Job]


def _is_full(turn: list[_Work]) -> bool:
    return turn[-1][0].end_s - turn[0][0].start_s > _LONGEST_TURN_S


class Dialogue:
    def __init__(
        self,
        settings: Settings,
        detector: VoiceDetector,
        submit: Callable[[Audio], Job],
        prompts: Prompts,
        loudspeaker: Loudspeaker,
        on_answer: Callable[[Answered], None],
    ) -> None:
        """`on_answer` is called before the answer is played."""
        self._ear = UtteranceDetector(detector, settings.turns.end_silence_ms)
        self._consent = Consent(settings.recording.mode)
        self._submit = submit
        self._prompts = prompts
        self._loudspeaker = loudspeaker
        self._on_answer = on_answer
        self._frames = 0
        self._speaks_until_s = 0.0
        self._greets_until_s: float | None = None
        self._speculation: _Work | None = None
        self._question: PlaceQuestion | None = None
        self._open_turn: list[_Work] = []
        self._unanswered: deque[list[_Work]] = deque()

    @property
    def _now_s(self) -> float:
        return self._frames * FRAME_MS / 1000

    def greet(self) -> None:
        self._play(self._prompts["introduction"])
        self._give_notice()
        self._play(self._prompts["emergency"])
        self._greets_until_s = self._speaks_until_s

    def hear(self, frame: Samples) -> None:
        self._frames += 1
        match self._ear.feed(frame):
            case Paused(utterance):
                self._speculation = (utterance, self._submit(utterance.audio))
            case Resumed():
                self._drop_speculation()
            case Finished(utterance, ends_turn):
                self._finish(utterance, ends_turn)
        if self._ear.voiced_ms >= _INTERRUPTION_MS:
            self._stop_greeting()
        while self._unanswered and (turn := self._ready(self._unanswered[0])):
            self._unanswered.popleft()
            question = self._question if turn.is_understood else None
            self._answer((question and question.settled_by(turn.heard)) or turn, turn.end_s)
        is_idle = not (self._ear.voiced_ms or self._unanswered)
        if is_idle and self._now_s > self._speaks_until_s + _QUESTION_STANDS_S:
            self._question = None

    def press(self, key: str) -> None:
        if self._question:
            if settled := self._question.settled_by(key):
                self._answer(settled, self._now_s)
        elif self._consent.agrees_by(key):
            self._stop_greeting()
            self._give_notice()

    def hang_up(self) -> None:
        self._drop_speculation()
        for turn in [self._open_turn, *self._unanswered]:
            for _, job in turn:
                job.cancel()

    def _drop_speculation(self) -> None:
        if self._speculation:
            self._speculation[1].cancel()
            self._speculation = None

    def _finish(self, utterance: Utterance, ends_turn: bool) -> None:
        _, job = work = self._speculation or (utterance, self._submit(utterance.audio))
        self._speculation = None
        job.confirm()
        if self._unanswered and not _is_full(self._unanswered[-1]):
            # The caller went on before the answer came, so it was all one turn.
            self._open_turn = self._unanswered.pop() + self._open_turn
        self._open_turn.append(work)
        if ends_turn or _is_full(self._open_turn):
            self._unanswered.append(self._open_turn)
            self._open_turn = []

    def _ready(self, work: list[_Work]) -> Turn | None:
        utterances, jobs = zip(*work, strict=True)
        if self._ear.voiced_ms and not _is_full(work):
            return None
        units = [job.result() for job in jobs]
        if None in units:
            if self._now_s - utterances[-1].end_s < _ENGINE_TIMEOUT_S:
                return None
            for job in jobs:
                job.cancel()
        return Turn(utterances, tuple(unit or Unit(failed=True) for unit in units))

    def _answer(self, turn: Turn, asked_s: float) -> None:
        if (outcome := turn.outcome) is None:
            return
        self._stop_greeting()
        delay_s = max(self._now_s, self._speaks_until_s) - asked_s
        self._on_answer(Answered(turn, delay_s, self._consent.covers(turn)))
        if outcome is Outcome.WHICH_PLACE:
            self._question = PlaceQuestion(turn)
            self._play(self._question.spoken(self._prompts))
            return
        if turn.is_understood:
            self._question = None
        if outcome is not Outcome.TRANSLATED:
            self._play(self._prompts[outcome])
            return
        self._play(joined(unit.speech for unit in turn.units if unit.speech))
        if self._greets_until_s is not None and self._consent.notice_is_owed:
            self._give_notice()

    def _give_notice(self) -> None:
        self._play(self._prompts[self._consent.notice])
        self._consent.notice_queued(self._speaks_until_s)

    def _stop_greeting(self) -> None:
        if self._now_s < (self._greets_until_s or 0):
            self._loudspeaker.stop()
            self._consent.line_cut_short(self._now_s)
            self._greets_until_s = self._speaks_until_s = self._now_s

    def _play(self, audio: Audio) -> None:
        self._loudspeaker.play(audio)
        self._speaks_until_s = max(self._speaks_until_s, self._now_s) + audio.duration_s
