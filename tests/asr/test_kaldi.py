"""The engine with its real acoustic model and the default language model, on synthetic speech."""

import pytest

from dragoman.asr.kaldi.acoustic import AcousticModel
from dragoman.asr.listener import Listener
from dragoman.audio.channel import through_g711
from dragoman.audio.samples import Audio, silence
from dragoman.config import load_settings
from dragoman.errors import DragomanError
from dragoman.models.cache import ModelCache


@pytest.fixture(scope="module")
def kaldi(settings):
    return Listener(load_settings(options={"data": settings.data, "asr.engine": "kaldi"}))


def test_a_question_about_a_place(kaldi, english_voice):
    speech = through_g711(english_voice.speak("How much is a ticket to Par-doo-bit-seh?"))
    transcript = kaldi.recognise(speech, "en")
    assert transcript.text == "how much is a ticket to Pardubice"
    assert transcript.confident
    assert speech.duration_s / 2 < transcript.words[-1].end_s <= speech.duration_s
    assert transcript.language_probability == 0


def test_silence_and_a_click_are_no_speech(kaldi, english_voice):
    click = Audio(english_voice.speak("Tea.").resampled().samples[2000:2100])
    assert [kaldi.recognise(audio, "en").text for audio in (silence(1), click)] == ["", ""]


def test_a_model_of_another_alphabet_is_refused(tmp_path):
    for name in ("config.json", "vocab.json", "model.safetensors"):
        (tmp_path / name).write_text('{"<pad>": 0, "|": 1}')
    with pytest.raises(DragomanError, match="not of a model of English"):
        AcousticModel(str(tmp_path), ModelCache(tmp_path / "cache"))
