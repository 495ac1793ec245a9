"""Asking which place was meant, and reading doubtful words back."""

from dataclasses import replace

import pytest

from dragoman.asr.recogniser import Hypothesis, Transcript, Word
from dragoman.dialogue.cues import has_cue
from dragoman.dialogue.mishearing import is_phantom, needs_read_back
from dragoman.dialogue.work import Reading
from tests.support.scripted_call import ScriptedCall, result


def unclear_place():
    readings = tuple(Reading(name, result(f"To {name}.")) for name in ("Telč", "Teplá"))
    return result("To Telč.", units=(), readings=readings)


@pytest.mark.parametrize(
    ("answer", "meant"),
    [
        ("The first one.", "TO TELČ."),
        ("Um, second, please.", "TO TEPLÁ."),
        ("One ticket.", "ONE TICKET."),
    ],
)
def test_an_unclear_place_is_asked_about_and_other_words_start_a_new_turn(answer, meant):
    call = ScriptedCall(unclear_place(), result(answer), result("First."))
    call.talk(1).wait(9).talk(1).wait(3).talk(1).wait(1)
    assert call.played[:5] == ["did_you_mean", "Telč", "or", "Teplá", "which_place"]
    assert call.translations == [None, meant, "FIRST."]


def test_the_key_that_chooses_a_place_does_not_opt_in_to_recording():
    call = ScriptedCall(unclear_place(), recording__mode="opt-in", greet=True)
    call.wait(5).talk(1).wait(9).press("1")
    assert call.translations[-1] == "TO TELČ."
    assert call.wait(5).talk(1).wait(1).kept == [False] * 3


def test_the_question_outlasts_an_answer_that_was_not_heard_but_not_a_long_silence():
    unheard = result("Two.", heard=False)
    call = ScriptedCall(unclear_place(), unheard, result("First."), unclear_place())
    call.talk(1).wait(9).talk(1).wait(4).talk(1).wait(3)
    assert call.translations == [None, None, "TO TELČ."]
    assert call.talk(1).wait(30).press("1").answers[-1].turn.outcome == "which_place"


@pytest.mark.parametrize(
    ("language", "answer", "outcome"),
    [
        ("en", "Yes, that's right.", "translated"),
        ("en", "No.", "denied"),
        ("en", "Yes, fifteen.", "denied"),
        ("cs", "Ano, přesně tak.", "translated"),
        ("cs", "No.", "denied"),
    ],
)
def test_a_doubtful_number_is_translated_only_after_a_bare_yes(language, answer, outcome):
    doubtful = result("50 mg.", language=language, needs_read_back=True)
    call = ScriptedCall(doubtful, result(answer, language=language)).talk(1).wait(8)
    assert call.played[-2] == "50 mg."
    assert "50 MG." not in call.played
    assert call.talk(1).wait(1).answers[-1].turn.outcome == outcome
    assert ("50 MG." in call.played) == (outcome == "translated")


def heard(text, *others, rivals=(), probability=0.9):
    *first, last = text.split()
    words = (*(Word(word, 0, 0, 0.9) for word in first), Word(last, 0, 0, probability, rivals))
    hypotheses = tuple(Hypothesis(each, -at) for at, each in enumerate((text, *others)))
    return Transcript("en", 1, hypotheses, words, 0.9, True)


@pytest.mark.parametrize(
    ("transcript", "is_doubtful"),
    [
        (heard("Room 50.", "Room 15."), True),
        (heard("Room 50.", "Room fifty!"), False),
        (heard("Room 50.", rivals=(("15", 0.2),)), True),
        (heard("Room 250.", rivals=(("2", 0.2),)), False),
        (heard("I can eat nuts.", "I can't eat nuts."), True),
        (heard("I am allergic to peas.", probability=0.3), True),
        (heard("I like peas.", probability=0.3), False),
    ],
)
def test_what_is_read_back(transcript, is_doubtful):
    assert needs_read_back(transcript) == is_doubtful


@pytest.mark.parametrize(
    ("text", "language", "is_danger"),
    [
        ("My wife can’t breathe!", "en", True),
        ("He's unconscious", "en", True),
        ("There is a FIRE in the kitchen", "en", True),
        ("Where is the fire exit?", "en", False),
        ("I'm dying for a beer.", "en", False),
        ("Je v bezvědomí a nedýchá.", "cs", True),
        ("Pivo je hořké.", "cs", False),
    ],
)
def test_words_of_danger(text, language, is_danger):
    assert has_cue("danger", text, language) == is_danger


def test_a_thank_you_that_whisper_only_guesses_is_noise():
    assert is_phantom(replace(heard("Thank you very much."), confidence=0.5))
    assert not is_phantom(heard("Thank you very much."))
    assert not is_phantom(replace(heard("Thank you, two tickets."), confidence=0.5))
