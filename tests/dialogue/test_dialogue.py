"""Turn-taking, with scripted voices and engines."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.dialogue.work import Result
from dragoman.segmenter.punctuation import Ending
from tests.support.scripted_call import GREETING, INTRODUCTION, ScriptedCall, result


@pytest.mark.parametrize(
    ("ending", "delay_s"), [(Ending.COMPLETE, 0.26), (Ending.UNSURE, 0.5), (Ending.UNFINISHED, 1.2)]
)
def test_the_wait_for_more_follows_the_meaning(ending, delay_s):
    [answer] = ScriptedCall(result(ending=ending)).talk(1).wait(2).answers
    assert answer.delay_s == pytest.approx(delay_s, abs=0.021)


def test_an_unfinished_sentence_is_heard_again_with_its_end():
    call = ScriptedCall(result("A ticket to", ending=Ending.UNFINISHED), result("A ticket to Brno"))
    assert call.talk(1).wait(0.8).talk(1).wait(1).played == ["A TICKET TO BRNO"]
    assert call.jobs[1].request.audio.duration_s > 2


def test_going_on_before_the_answer_makes_one_turn_that_is_spoken_whole_or_not_at_all():
    call = ScriptedCall(result("Take two"), result("but not daily", translated=False), engine_s=1)
    call.talk(1).wait(0.7).talk(3).wait(2)
    assert call.played == ["not_translated", "cs:untranslated"]
    assert call.answers[0].turn.heard == "Take two but not daily"


def test_going_on_just_after_the_answer_began_takes_it_back():
    call = ScriptedCall(result("Take two."), result("Take two, not three.", took_carried=True))
    call.talk(1).wait(0.8).talk(1).wait(4)
    assert call.played == ["TAKE TWO.", "stop", "TAKE TWO, NOT THREE."]
    assert call.translations == ["TAKE TWO, NOT THREE."]
    assert call.jobs[1].request.carried.words[-1].pause_s == pytest.approx(0.8)


def test_a_quick_answer_from_the_other_person_is_a_turn_of_its_own():
    call = ScriptedCall(result("How much?"), result("Sto.", language="cs"))
    call.talk(1).wait(0.6).talk(1).wait(6)
    assert call.translations == call.heard_whole == ["HOW MUCH?", "STO."]
    assert [speech.language for a in call.answers for speech in a.said] == ["cs", "en"]


def test_talking_over_the_line_stops_it_and_nothing_is_dropped():
    call = ScriptedCall(result("One.|Two."), result("Dobře.", language="cs")).talk(1).wait(3)
    assert call.talk(0.12).played[-1] == "stop"
    assert call.talk(1).wait(6).heard_whole == ["ONE.", "TWO.", "DOBŘE."]


def test_a_cough_and_a_distant_voice_do_not_stop_the_line():
    call = ScriptedCall(result("One.|Two."), result(""), result("mumble", heard=False))
    call.talk(1).wait(1.5).cough().wait(0.8).talk(0.7, level=0.01).wait(4)
    assert call.played == ["ONE.", "TWO."]


def test_the_line_goes_on_after_an_interruption_without_words():
    call = ScriptedCall(result("One."), result("")).talk(1).wait(1.5).talk(0.2).wait(4)
    assert call.played == ["ONE.", "stop", "ONE."]


def test_the_lines_own_words_are_not_answered_unless_they_come_after_it():
    echo = result("Kde je nemocnice", language="cs")
    call = ScriptedCall(result("Kde je nemocnice?"), echo, echo).talk(1).wait(0.6)
    assert len(call.talk(1.8, level=0.01).wait(2).answers) == 1
    assert len(call.talk(1).wait(1).answers) == 2


def test_a_short_answer_that_the_line_happens_to_be_saying_is_no_echo():
    call = ScriptedCall(result("Ráno ano?"), result("Ano.", language="cs")).talk(1).wait(1.5)
    assert call.talk(0.4).wait(1).translations == ["RÁNO ANO?", "ANO."]


@pytest.mark.parametrize(
    ("done", "played"),
    [
        (result(), ["HELLO."]),
        (result(""), []),
        (result(heard=False), ["not_heard", "cs:untranslated"]),
        (result(heard=False, language="cs"), ["cs:not_heard", "untranslated"]),
        (result(language="cs", is_unwanted_language=True), ["not_english", "cs:untranslated"]),
        (Result(failed=True), ["failed", "cs:untranslated"]),
    ],
)
def test_each_outcome_gets_its_answer(done, played):
    assert ScriptedCall(done).talk(1).wait(1).played == played


def test_two_failures_in_a_row_bring_advice_and_the_helpline():
    bad = result(translated=False)
    call = ScriptedCall(bad, result(), bad, bad, calls__helpline="+420 123")
    for _ in range(4):
        assert "helpline" not in call.played
        call.talk(1).wait(6)
    assert call.played[-3:-1] == ["try_something_else", "helpline"]
    assert "0, 0, 4, 2, 0, 1, 2, 3" in call.answers[-1].own_words


def test_danger_is_translated_before_any_question_or_notice_and_advice_comes_once():
    cry = result("My son can't breathe.", needs_read_back=True)
    call = ScriptedCall(cry, cry, greet=True).wait(5).talk(1).wait(6).talk(1).wait(3)
    said = "MY SON CAN'T BREATHE."
    assert call.played == [*GREETING, said, "danger", "cs:danger", said]


@pytest.mark.parametrize("done", [result("Fire!", translated=False), result("Fire!", heard=False)])
def test_danger_gets_the_advice_when_translation_fails(done):
    assert ScriptedCall(done).talk(1).wait(1).played[:2] == ["danger", "cs:danger"]


def test_the_local_is_introduced_once_before_the_first_czech():
    call = ScriptedCall(greet=True).wait(5).talk(1).wait(6).talk(1).wait(1)
    assert call.played == [*GREETING, *INTRODUCTION, "HELLO.", "HELLO."]


def test_engines_that_never_answer_end_in_an_apology():
    call = ScriptedCall(engine_s=1e9).talk(1).wait(31)
    assert (call.played[0], call.jobs[0].state) == ("failed", "cancelled")


def test_a_voice_that_fails_leaves_an_apology_and_no_hole():
    call = ScriptedCall(result("One.|Two.|Three."))
    call.can_speak = False
    assert call.talk(1).wait(5).played == ["ONE.", "failed"]


def test_a_room_that_never_falls_quiet_still_gets_answers():
    assert len(ScriptedCall().talk(340).answers) == 2


def test_hanging_up_cancels_the_work():
    call = ScriptedCall(engine_s=5).talk(1).wait(1).talk(1).wait(0.3)
    call.dialogue.hang_up()
    assert [job.state for job in call.jobs] == ["cancelled", "cancelled"]


def test_a_long_stretch_that_gave_no_words_spoils_its_turn():
    call = ScriptedCall(result("Take two"), result(""), engine_s=1)
    assert call.talk(1).wait(0.7).talk(3).wait(2).played[0] == "not_heard"


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from([0.5, 1, 3, 9]), st.sampled_from([0.2, 0.5, 1.5])), max_size=6
    ),
    st.sampled_from([0.05, 0.6]),
)
def test_all_speech_is_in_one_turn_or_another_and_every_turn_is_played_whole(rhythm, engine_s):
    call = ScriptedCall(*(result(f"{number}.") for number in range(99)), engine_s=engine_s)
    for talk_s, pause_s in rhythm:
        call.talk(talk_s).wait(pause_s)
    call.wait(20)
    samples = [answer.turn.audio.samples for answer in call.answers]
    spoken_s = sum(part.reshape(-1, 320).any(1).sum() for part in samples) * 0.02
    assert spoken_s == pytest.approx(sum(talk_s for talk_s, _ in rhythm))
    assert " ".join(call.heard_whole) == " ".join(call.translations)
