"""Notices, keys and limits, with scripted voices and engines."""

import pytest

from dragoman.config import CallSettings
from dragoman.dialogue.prompts import prompt_texts
from dragoman.errors import DragomanError
from tests.support.scripted_call import GREETING, INTRODUCTION, ScriptedCall, result


def greeted(*results, **options):
    return ScriptedCall(*results, greet=True, **options).wait(5)


def test_a_caller_who_talks_over_the_notice_hears_it_after_the_first_translation():
    call = ScriptedCall(greet=True).wait(1.2).talk(1).wait(7).talk(1).wait(1)
    assert call.played == [*GREETING, "stop", *INTRODUCTION, "HELLO.", "recorded", "HELLO."]
    assert call.kept == [False, True]


def test_talking_over_the_greeting_after_the_notice_is_recorded():
    assert ScriptedCall(greet=True).wait(2.2).talk(1).wait(1).kept == [True]


def test_a_click_does_not_stop_the_greeting():
    call = ScriptedCall(greet=True).wait(1).talk(0.06).wait(7)
    assert (call.played, call.jobs) == (GREETING, [])


@pytest.mark.parametrize("done", [result(language="cs"), result(certainty=0.7)])
def test_what_may_be_czech_is_kept_only_after_the_czech_notice(done):
    call = greeted(done, done).talk(1).wait(6).talk(1).wait(1)
    assert (call.kept, call.played.count("cs:recorded")) == ([False, True], 1)


@pytest.mark.parametrize(
    ("mode", "key", "kept"), [("opt-in", "1", True), ("opt-in", "2", False), ("off", "1", False)]
)
def test_recording_by_choice(mode, key, kept):
    call = greeted(recording__mode=mode).talk(1).wait(6).press(key)
    assert call.wait(3).talk(1).wait(1).kept == [False, kept]
    assert ("recorded" in call.played) == ("cs:recorded" in call.played) == kept


def test_erasing_ends_the_recording_for_good():
    call = greeted(recording__mode="opt-in").press("1").wait(2).talk(1).wait(6).press("9")
    call.wait(3).press("1").wait(3).talk(1).wait(1)
    assert (call.erasures, call.kept) == (1, [True, False])


@pytest.mark.parametrize(
    ("key", "played"),
    [
        ("3", ["HELLO."]),
        ("4", ["HELLO. slowly"]),
        ("5", ["i_understood", "Hello."]),
        ("0", ["help"]),
        ("#", ["help"]),
    ],
)
def test_keys_that_speak(key, played):
    assert ScriptedCall().talk(1).wait(3).press(key).wait(1).played == ["HELLO.", *played]


def test_a_repeat_replaces_the_translation_that_it_interrupts():
    call = ScriptedCall().press("3").wait(2).talk(1).wait(1).press("4").wait(5)
    assert call.heard_whole == ["nothing_yet", "HELLO. slowly"]


def test_wishes_reach_the_engines_and_can_be_undone():
    call = ScriptedCall()
    for _ in range(2):
        call.press("6").press("8").wait(2).talk(1).wait(3)
    wishes = [(job.request.feminine, job.request.english_only) for job in call.jobs]
    assert wishes == [(True, True), (False, False)]


def test_nothing_is_heard_during_a_pause_and_the_line_does_not_tire_of_it():
    call = ScriptedCall(calls__silence_s=3).press("7").wait(2).talk(1).wait(9)
    assert (call.jobs, call.played) == ([], ["paused"])
    assert call.press("7").wait(2).talk(1).wait(1).translations == ["HELLO."]


def test_silence_gets_a_prompt_and_then_a_goodbye_unless_somebody_speaks():
    call = greeted(calls__silence_s=10).wait(11).talk(1).wait(17)
    assert (call.played.count("still_there"), call.call.end_reason) == (2, None)
    call.wait(12)
    assert (call.heard_whole[-1], call.call.end_reason) == ("silence", "silence")


def test_the_time_limit_lets_the_turn_finish_and_is_announced_to_both():
    call = ScriptedCall(calls__longest_s=2).talk(3).wait(6)
    assert call.heard_whole == ["HELLO.", "too_long", "cs:too_long"]
    assert call.call.end_reason == "too_long"


def test_a_refused_caller_is_told_and_not_listened_to():
    call = ScriptedCall()
    call.call.refuse("blocked")
    assert call.talk(1).call.end_reason is None
    assert (call.wait(2).call.end_reason, call.jobs) == ("blocked", [])
    assert call.heard_whole == ["blocked", "emergency"]


def test_an_operator_rewords_a_prompt(tmp_path):
    settings = CallSettings(prompts=tmp_path / "own.toml")
    settings.prompts.write_text('[cs]\r\nrecorded = "Nahráváme."\r\n', encoding="utf-8-sig")
    assert prompt_texts(settings)["cs"]["recorded"] == "Nahráváme."
    settings.prompts.write_text('[en]\nrecordet = "Recording."')
    with pytest.raises(DragomanError, match="no prompt 'recordet'"):
        prompt_texts(settings)
