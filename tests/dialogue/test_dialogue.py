"""Turn-taking, with scripted voices and engines. Loud frames are speech."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pytest

from dragoman.asr.recogniser import Hypothesis, Transcript
from dragoman.audio.samples import FRAME_MS, FRAME_SAMPLES, Audio, silence
from dragoman.config import load_settings
from dragoman.dialogue.dialogue import Dialogue
from dragoman.dialogue.pipeline import Reading, Unit
from dragoman.dialogue.prompts import prompt_texts
from dragoman.mt.translator import Translation

PROMPTS = {name: silence(2) for name in prompt_texts()["en"]}
GREETING = ["introduction", "recorded", "emergency"]


def unit(text="Hello.", *, heard=True, translated=True, language="en", certainty=1.0):
    transcript = Transcript(
        language, certainty, (Hypothesis(text, 0),) if text else (), (), 0.9, heard
    )
    if not (text and heard and language == "en"):
        return Unit(transcript)
    return Unit(
        transcript, Translation(text.upper(), translated, 0.9), silence(1) if translated else None
    )


@dataclass
class FakeJob:
    call: "Call"
    ready_s: float
    unit: Unit
    state: str = "speculative"

    def result(self):
        return self.unit if self.call.now_s >= self.ready_s else None

    def confirm(self):
        self.state = "confirmed"

    def cancel(self):
        self.state = "cancelled"


class Call:
    def __init__(self, *units, engine_s=0.2, mode="on", greet=False):
        self.now_s, self.jobs, self.played, self.answers = 0.0, [], [], []
        self._units, self._engine_s = defaultdict(unit, enumerate(units)), engine_s
        settings = load_settings(options={"recording.mode": mode})
        self.dialogue = Dialogue(settings, self, self._submit, PROMPTS, self, self.answers.append)
        if greet:
            self.dialogue.greet()

    def speech_probability(self, frame):
        return float(frame.any())

    def _submit(self, audio):
        self.jobs.append(FakeJob(self, self.now_s + self._engine_s, self._units[len(self.jobs)]))
        return self.jobs[-1]

    def play(self, audio: Audio):
        self.played.append(next((name for name in PROMPTS if PROMPTS[name] is audio), "czech"))

    def stop(self):
        self.played.append("stop")

    def talk(self, seconds, level=0.1):
        for _ in range(round(seconds * 1000 / FRAME_MS)):
            self.now_s += FRAME_MS / 1000
            self.dialogue.hear(np.full(FRAME_SAMPLES, level, np.float32))
        return self

    def wait(self, seconds):
        return self.talk(seconds, 0)

    @property
    def kept(self):
        return [answer.may_be_kept for answer in self.answers]


def test_work_done_in_the_pause_adds_nothing_to_the_delay():
    [answer] = Call(engine_s=0.3).talk(1).wait(1).answers
    assert answer.delay_s == pytest.approx(0.5)


def test_a_pause_inside_a_sentence_keeps_one_turn_and_drops_the_speculation():
    call = Call(unit("I need"), unit("I need help")).talk(1).wait(0.3).talk(1).wait(1)
    assert [job.state for job in call.jobs] == ["cancelled", "confirmed"]
    assert [answer.turn.translation for answer in call.answers] == ["I NEED HELP"]


def test_going_on_before_the_answer_makes_one_turn_that_is_spoken_whole_or_not_at_all():
    call = Call(unit("Take two"), unit("but not for children", translated=False), engine_s=1)
    call.talk(1).wait(0.7).talk(9).wait(2)
    assert call.played == ["not_translated"]
    assert call.answers[0].turn.heard == "Take two but not for children"
    assert call.answers[0].turn.translation is None


@pytest.mark.parametrize(
    ("result", "played"),
    [
        (unit(), ["czech"]),
        (unit(""), []),
        (unit(heard=False), ["not_heard"]),
        (unit(language="cs"), ["not_english"]),
        (Unit(failed=True), ["failed"]),
    ],
)
def test_each_outcome_gets_its_answer(result, played):
    assert Call(result).talk(1).wait(1).played == played


def test_engines_that_never_answer_end_in_an_apology():
    call = Call(engine_s=1e9).talk(1).wait(31)
    assert (call.played, call.jobs[0].state) == (["failed"], "cancelled")


def test_a_room_that_never_falls_quiet_still_gets_answers():
    assert len(Call().talk(400).answers) == 2


def test_hanging_up_cancels_the_work():
    call = Call(engine_s=5).talk(1).wait(1).talk(1).wait(0.3)
    call.dialogue.hang_up()
    assert [job.state for job in call.jobs] == ["cancelled", "cancelled"]


def test_a_caller_who_waits_for_the_greeting_is_recorded():
    call = Call(greet=True).wait(7).talk(1).wait(1)
    assert (call.played, call.kept) == ([*GREETING, "czech"], [True])


def test_a_caller_who_talks_over_the_notice_hears_it_after_the_first_translation():
    call = Call(greet=True).wait(3).talk(1).wait(5).talk(1).wait(1)
    assert call.played == [*GREETING, "stop", "czech", "recorded", "czech"]
    assert call.kept == [False, True]


def test_a_turn_that_starts_during_the_late_notice_is_not_kept():
    assert Call(greet=True).talk(1).wait(2).talk(3).wait(1).kept == [False, False]


def test_talking_over_the_greeting_after_the_notice_is_recorded():
    call = Call(greet=True).wait(4.5).talk(1).wait(1)
    assert (call.played, call.kept) == ([*GREETING, "stop", "czech"], [True])


def test_a_click_does_not_stop_the_greeting():
    call = Call(greet=True).wait(1).talk(0.06).wait(7)
    assert (call.played, call.jobs) == (GREETING, [])


@pytest.mark.parametrize("result", [unit(language="cs"), unit(certainty=0.7)])
def test_what_may_be_czech_is_not_kept_after_an_english_notice(result):
    assert Call(result, greet=True).wait(7).talk(1).wait(1).kept == [False]


@pytest.mark.parametrize(
    ("mode", "key", "kept"), [("opt-in", "1", True), ("opt-in", "2", False), ("off", "1", False)]
)
def test_recording_by_choice(mode, key, kept):
    call = Call(mode=mode, greet=True).wait(7).talk(1).wait(2)
    call.dialogue.press(key)
    assert call.wait(3).talk(1).wait(1).kept == [False, kept]
    assert ("recorded" in call.played) == kept


def unclear_place():
    readings = tuple(Reading(name, silence(1), unit(f"To {name}.")) for name in ("Telč", "Teplá"))
    return Unit(unit("To Telč.").transcript, readings=readings)


@pytest.mark.parametrize(
    ("answer", "meant"),
    [
        ("The first one.", "TO TELČ."),
        ("Um, second, please.", "TO TEPLÁ."),
        ("One ticket.", "ONE TICKET."),
    ],
)
def test_an_unclear_place_is_asked_about_and_other_words_start_a_new_turn(answer, meant):
    call = Call(unclear_place(), unit(answer), unit("First.")).talk(1).wait(9).talk(1).wait(2)
    asked, answered, later = (each.turn for each in call.talk(1).wait(1).answers)
    assert (asked.outcome, asked.translation) == ("which_place", None)
    assert (answered.translation, later.translation) == (meant, "FIRST.")


def test_the_key_that_chooses_a_place_does_not_opt_in_to_recording():
    call = Call(unclear_place(), mode="opt-in", greet=True).wait(7).talk(1).wait(9)
    call.dialogue.press("1")
    assert call.answers[-1].turn.translation == "TO TELČ."
    assert call.wait(5).talk(1).wait(1).kept == [False] * 3


def test_the_question_outlasts_an_answer_that_was_not_heard_but_not_a_long_silence():
    call = Call(unclear_place(), unit("Two.", heard=False), unit("First."), unclear_place())
    call.talk(1).wait(9).talk(1).wait(4).talk(1).wait(2)
    assert [answer.turn.translation for answer in call.answers] == [None, None, "TO TELČ."]
    call.talk(1).wait(30).dialogue.press("1")
    assert call.answers[-1].turn.outcome == "which_place"


def test_a_long_stretch_that_gave_no_words_spoils_its_turn_and_is_not_kept():
    call = Call(unit("Take two"), unit("", language="cs"), engine_s=1, greet=True).wait(7)
    call.talk(1).wait(0.7).talk(3).wait(2)
    assert (call.played[-1], call.kept) == ("not_heard", [False])
