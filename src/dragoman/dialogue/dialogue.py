"""One call's turn-taking. Its clock is the count of frames, and it never waits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz import fuzz, utils

from dragoman.audio.samples import Samples, silence
from dragoman.config import Settings
from dragoman.dialogue.consent import Consent
from dragoman.dialogue.ear import Ear
from dragoman.dialogue.mouth import Loudspeaker, Mouth, Speech
from dragoman.dialogue.open_turn import OpenTurn
from dragoman.dialogue.prompts import Prompts
from dragoman.dialogue.question import ANSWER_KEYS, settled_by_key, settled_by_words
from dragoman.dialogue.script import Script
from dragoman.dialogue.turn import Outcome, Part, Turn, turns_of
from dragoman.dialogue.work import Carried, Interpret, Job, Request, Translate
from dragoman.languages import Language
from dragoman.vad.detector import VoiceDetector
from dragoman.vad.utterances import Utterance

# Somebody who goes on this soon had not finished, so the answer is taken back.
_SAME_TURN_WITHIN_S = 1.1
_QUESTION_STANDS_S = 15
_ECHO_LASTS_S, _ECHO_LIKENESS, _CHANCE_WORDS = 0.9, 70, 2
_FAINT_BUT_CLEAR = 0.65
# Log odds that the last speaker speaks next. People often say several things in a row.
_AFTER_TRANSLATION, _AFTER_FAILURE, _WITHIN_TURN, _AFTER_QUESTION = -0.5, 0.5, 1.0, 3.0


@dataclass(frozen=True)
class Answered:
    """A later one with the same `number` replaces it: the speaker had only paused."""

    number: int
    turn: Turn
    said: Sequence[Speech]
    delay_s: float
    may_be_kept: bool
    settles_question: bool

    @property
    def own_words(self) -> str:
        """All that the line says, but the translation."""
        return " ".join(s.text for s in self.said if s.prompt or not s.must_be_heard)


@dataclass(frozen=True)
class Course:
    """How the conversation stands. Taking an answer back is going back to an earlier one."""

    turns: int = 0
    failures_in_a_row: int = 0
    czech_expected: float = 0.0
    question: Turn | None = None
    last_heard: Turn | None = None
    last_translated: Turn | None = None


@dataclass
class Wishes:
    english_only: bool
    feminine: bool = False
    is_paused: bool = False


class Dialogue:
    def __init__(
        self,
        settings: Settings,
        detector: VoiceDetector,
        submit: Callable[[Request], Job],
        prompts: Prompts,
        loudspeaker: Loudspeaker,
        on_answer: Callable[[Answered], None],
    ) -> None:
        """`on_answer` is called before the answer is played."""
        apology = prompts["failed", "en"]
        self.mouth = Mouth(loudspeaker, submit, Speech(apology.text, "en", apology.audio))
        self.consent = Consent(settings.recording.mode)
        self.script = Script(prompts, self.consent, self.mouth.has_said_or_will)
        self.wishes = Wishes(english_only=settings.turns.languages == "english")
        self.course = Course()
        self.last_spoken_to_s = 0.0
        self._ear = Ear(detector)
        self._end_silence_s = settings.turns.end_silence_ms / 1000
        self._submit = submit
        self._on_answer = on_answer
        self._open: OpenTurn | None = None
        self._just_answered: tuple[OpenTurn, Course, list[Speech]] | None = None
        self._idle_since_s = 0.0

    @property
    def is_idle(self) -> bool:
        return not (self._open or self.mouth.is_busy or self._ear.speaking_since_s is not None)

    @property
    def is_final(self) -> bool:
        """Whether no answer so far can be taken back."""
        since_s = self._ear.sound_since_s or self.mouth.now_s
        may_go_on = (
            self._just_answered and since_s - self._just_answered[0].end_s <= _SAME_TURN_WITHIN_S
        )
        return not (may_go_on or self._open)

    def hear(self, frame: Samples) -> None:
        played, ear = self.mouth.next_frame(), self._ear
        utterance = ear.hear(np.zeros_like(frame) if self.wishes.is_paused else frame, played)
        if ear.is_interrupted:
            self._give_way()
        if utterance:
            self._open_turn().add(utterance)
        if turn := self._open:
            turn.advance(ear.speaking_since_s)
            self._answer_parts(turn.take_overflow())
            if ear.sound_since_s is None and (parts := turn.parts_if_ended(self.mouth.now_s)):
                before, self._open = self.course, None
                self._just_answered = turn, before, self._answer_parts(parts)
        if not self._open and ear.sound_since_s is None:
            self.mouth.go_on()
        if not self.is_idle:
            self._idle_since_s = self.mouth.now_s
        elif self.course.question and self.mouth.now_s > self._idle_since_s + _QUESTION_STANDS_S:
            self.course = replace(self.course, question=None)

    def read(self, text: str, language: Language) -> bool:
        """Takes a typed sentence as a turn, unless one is under way."""
        if self._open:
            return False
        self.mouth.hold()
        now_s, job = self.mouth.now_s, self._submit(Translate(text, language, self.wishes.feminine))
        self._open_turn().add(Utterance(silence(0), now_s, now_s), job)
        return True

    def answer_by_key(self, key: str) -> bool:
        if not (self.course.question and key in ANSWER_KEYS):
            return False
        self._just_answered = None
        self.mouth.hold()
        self._answer(settled_by_key(self.course.question, key), self.mouth.now_s, True)
        return True

    def hang_up(self) -> None:
        self.mouth.close()
        if self._open:
            self._open.cancel()

    def _open_turn(self) -> OpenTurn:
        self._open = self._open or OpenTurn(self._interpret, self._end_silence_s)
        return self._open

    def _interpret(self, utterance: Utterance, carried: Carried | None) -> Job:
        odds = _for(carried.language, _WITHIN_TURN) if carried else self.course.czech_expected
        wishes = self.wishes
        return self._submit(
            Interpret(utterance.audio, odds, wishes.english_only, wishes.feminine, carried)
        )

    def _give_way(self) -> None:
        withdrawn: list[Speech] = []
        if self._just_answered and not self._open and not self.is_final:
            self._open, self.course, withdrawn = self._just_answered
        self._just_answered = None
        self.mouth.hold(withdrawn)

    def _answer_parts(self, parts: Sequence[Part]) -> list[Speech]:
        said: list[Speech] = []
        for turn in turns_of(parts):
            if turn.outcome is None or self._is_stray(turn):
                continue
            self.last_spoken_to_s = self.mouth.now_s
            if turn.is_understood and turn.audio.duration_s:
                self._ear.learn_level(turn.language, turn.utterance)
            question = self.course.question if turn.is_understood else None
            settled = question and settled_by_words(question, turn.heard)
            said += self._answer(settled or turn, turn.end_s, bool(settled))
        return said

    def _is_stray(self, turn: Turn) -> bool:
        """The line's own voice, or a voice that was not meant for it."""
        if not turn.audio.duration_s or turn.outcome is Outcome.FAILED:
            return False
        own_words = self.mouth.said_around(turn.start_s, turn.end_s, _ECHO_LASTS_S)
        is_clear = all(heard.confidence >= _FAINT_BUT_CLEAR for heard in turn.transcripts)
        if self._ear.is_faint(turn.utterance) and not (is_clear and turn.is_understood):
            return True
        if not turn.is_understood:
            return bool(own_words) and self._ear.echo.has_echo
        # A word or two may match by chance, and a question names its own answers.
        is_short = len(turn.heard.split()) <= _CHANCE_WORDS
        is_answer = is_short and (self.course.question or not self._ear.echo.has_echo)
        likeness = fuzz.partial_ratio(turn.heard, own_words, processor=utils.default_process)
        return not is_answer and likeness >= _ECHO_LIKENESS

    def _answer(self, turn: Turn, asked_s: float, settles_question: bool) -> list[Speech]:
        self.course = _after(self.course, turn)
        self.mouth.drop_prompts()
        said = self.script.answer(turn, self.course.failures_in_a_row)
        delay_s = self.mouth.now_s + self.mouth.backlog_s - asked_s
        may_be_kept = self.consent.covers(turn, self.mouth.said_at_s)
        self._on_answer(
            Answered(self.course.turns, turn, said, delay_s, may_be_kept, settles_question)
        )
        self.mouth.say(said)
        return said


def _after(course: Course, turn: Turn) -> Course:
    course = replace(course, turns=course.turns + 1, last_heard=turn)
    if turn.outcome is Outcome.TRANSLATED:
        expected = _for(turn.language, _AFTER_TRANSLATION)
        return Course(course.turns, 0, expected, None, turn, turn)
    if turn.outcome and turn.outcome.is_question:
        return replace(course, czech_expected=_for(turn.language, _AFTER_QUESTION), question=turn)
    # An answer that was not made out leaves the question standing.
    question = None if turn.is_understood else course.question
    return replace(
        course,
        failures_in_a_row=course.failures_in_a_row + 1,
        czech_expected=course.czech_expected if question else _for(turn.language, _AFTER_FAILURE),
        question=question,
    )


def _for(language: Language, log_odds: float) -> float:
    return log_odds if language == "cs" else -log_odds
