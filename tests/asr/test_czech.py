"""The speech here is synthetic."""

import pytest

from dragoman.asr.domain import load_domain
from dragoman.asr.whisper.convert import convert
from dragoman.asr.whisper.czech_fusion import CzechFusion
from dragoman.asr.whisper.czech_spelling import respelled
from dragoman.asr.whisper.engine import WhisperRecogniser
from dragoman.asr.whisper.model import WhisperModel
from dragoman.asr.whisper.network import WhisperNetwork
from dragoman.asr.whisper.vocabulary import Vocabulary
from dragoman.audio.channel import through_g711
from dragoman.config import AsrSettings
from dragoman.models.cache import ModelCache
from tests.support.listening import resembles


@pytest.fixture(scope="module")
def fusion(settings):
    return CzechFusion(load_domain(settings, "cs"), weight=1)


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("Autobuz jede z nádraží.", "Autobus jede z nádraží."),
        ("Jeďte do Pardubyc, prosím.", "Jeďte do Pardubic, prosím."),
        ("Stojí to 250 korun.", "Stojí to 250 korun."),
        ("Pan Whitfield nemůže.", "Pan Whitfield nemůže."),
    ],
)
def test_only_near_misses_are_respelled(fusion, written, mended):
    assert " ".join(respelled(written.split(), fusion.start, fusion.score)) == mended


def test_a_path_pays_once_no_word_begins_like_it(fusion):
    assert fusion.within_word("nádra") == fusion.within_word("nádra\ufffd") == 0
    assert fusion.within_word("nádrx") < -1
    assert fusion.within_word("nádr,") < 0


def test_czech_is_recognised_through_the_telephone(recogniser, czech_voice):
    said = "Vlak do Olomouce odjíždí z druhého nástupiště."
    assert resembles(recogniser.recognise(through_g711(czech_voice.speak(said)), "cs").text, said)


def test_the_graphs_for_a_gpu_hear_alike_on_the_cpu(settings, english_voice, tmp_path):
    cache, name = ModelCache(settings.cache), "openai/whisper-base"
    files = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
    convert(cache.fetch(name, files), tmp_path, in_int8=False)
    unquantised = WhisperModel(name, WhisperNetwork(tmp_path), Vocabulary(tmp_path))
    opening = unquantised.open(english_voice.speak("Where is the hospital?").samples, "en")
    heard = WhisperRecogniser(AsrSettings(model=name), cache, None).draft(opening)
    assert "where is the hospital" in heard.text.lower()
