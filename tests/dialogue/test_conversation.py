"""The dialogue over recordings, with the real models. Speech is synthetic without `shared_data`."""

import numpy as np
import pytest

from benchmarks.translation import read_table
from dragoman.audio.channel import through_g711
from dragoman.audio.files import read_audio
from dragoman.audio.samples import Audio, joined, silence
from dragoman.dialogue.pipeline import Pipeline
from dragoman.dialogue.recording import interpret_recording
from dragoman.dialogue.work import Interpret, Say, Translate
from dragoman.text.normalize import normalize


@pytest.fixture(scope="module")
def pipeline(settings):
    return Pipeline(settings, {})


@pytest.fixture(scope="module")
def turns(settings, pipeline):
    def run(*parts):
        stream = [through_g711(joined(parts)).samples]
        return [answer.turn for answer in interpret_recording(stream, settings, pipeline)]

    return run


def test_each_person_is_put_into_the_others_language(turns, english_voice, czech_voice):
    question, answer = turns(
        english_voice.speak("Where is the hospital?"),
        silence(0.5),
        czech_voice.speak("Můžete zaplatit kartou."),
    )
    assert (question.language, question.translation) == ("en", "Kde je nemocnice?")
    assert answer.language == "cs"
    assert "card" in answer.translation.lower()


@pytest.mark.parametrize(
    ("word", "language"), [("Yes", "en"), ("No", "en"), ("Ano", "cs"), ("Ne", "cs")]
)
def test_a_lone_word_is_a_turn(turns, english_voice, czech_voice, word, language):
    voice = english_voice if language == "en" else czech_voice
    [turn] = turns(silence(0.5), voice.speak(f"{word}."))
    # With nothing before it, so short a word may be doubted, but must not be spoken wrong.
    assert not turn.translation or normalize(turn.heard, language) == word.lower()


def test_a_lone_answer_to_a_question_is_understood(turns, english_voice, czech_voice):
    question = english_voice.speak("Is the museum open?")
    said = turns(
        *(
            part
            for a in ("Ano.", "Ne.")
            for part in (question, silence(2), czech_voice.speak(a), silence(2))
        )
    )
    assert [turn.translation for turn in said[1::2]] == ["Yes.", "No."]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I need a ticket to", "the airport"),
        ("Where is the", "post office"),
        ("I have had a cough since", "Monday"),
    ],
)
def test_a_pause_in_mid_sentence_keeps_one_turn(turns, english_voice, first, second):
    before, after = (english_voice.speak(half).trimmed() for half in (first, second))
    [turn] = turns(before, silence(0.7), after)
    assert normalize(turn.heard, "en") == normalize(f"{first} {second}", "en")
    assert len(turn.units) == 1


def test_a_sentence_at_a_twentieth_of_the_level_is_heard_after_a_loud_one(turns, english_voice):
    speech = english_voice.speak("I need a doctor.")
    loud, soft = turns(speech, silence(2), Audio(speech.samples / 20))
    assert soft.translation == loud.translation is not None


def test_silence_and_hum_give_no_turn(turns):
    hum = sum(np.sin(np.arange(80_000) * 2 * np.pi * 50 * n / 16000) / n for n in (1, 2, 3, 5))
    assert turns(silence(3), Audio((0.2 * hum).astype(np.float32))) == []


@pytest.mark.parametrize("name", ["cafe", "street", "train", "rain", "wind"])
def test_real_noise_gives_no_turn(turns, shared_data, name):
    assert turns(read_audio(shared_data / f"speech/noise/{name}.flac")) == []


def test_a_turn_ends_in_babble(turns, shared_data, english_voice):
    speech = english_voice.speak("Could I have a glass of water, please?").trimmed()
    samples = joined([silence(2), speech, silence(5)]).samples
    babble = read_audio(shared_data / "speech/noise/babble.flac").samples[: len(samples)]
    [turn] = turns(Audio(samples + babble * (speech.samples.std() / babble.std() / 10**0.5)))
    assert "water" in turn.heard
    assert turn.end_s == pytest.approx(2 + speech.duration_s, abs=0.7)


@pytest.mark.parametrize(("name", "language"), [("en-nonnative", "en"), ("cs-dialogue", "cs")])
def test_the_language_of_real_speech(turns, shared_data, name, language):
    folder = shared_data / "speech" / name
    clips = [read_audio(folder / row["file"]) for row in read_table(folder / "manifest.tsv")[7::75]]
    assert {turn.language for clip in clips for turn in turns(clip)} == {language}


def test_a_turn_of_two_minutes_loses_no_word_and_little_is_left_for_its_end(turns, english_voice):
    things = ["ticket", "table", "doctor", "room", "towel", "taxi", "blanket", "window", "camera"]
    lines = [f"My brother is looking for another {thing} in this town." for thing in things]
    [turn] = turns(*[english_voice.speak(line) for line in lines] * 5)
    assert turn.end_s > 120
    assert normalize(turn.heard, "en").split() == normalize(" ".join(lines * 5), "en").split()
    assert len(turn.units) == 45
    assert turn.parts[-1].utterance.audio.duration_s < 8


def test_english_only_feminine_forms_and_slow_speech(settings, pipeline, czech_voice):
    czech = czech_voice.speak("Můžete zaplatit kartou.")
    assert pipeline.serve(Interpret(czech, english_only=True)).is_unwanted_language
    [unit] = pipeline.serve(Translate("I lost my passport.", "en", feminine=True)).units
    assert "ztratila" in unit.translation.text.lower()
    speaking = Pipeline(settings, {"cs": czech_voice})
    usual, slow = (speaking.serve(Say("Kde je nádraží?", "cs", s)).speech for s in (False, True))
    assert slow.duration_s == pytest.approx(usual.duration_s / 0.7, rel=0.05)
