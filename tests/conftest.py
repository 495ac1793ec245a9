import json
from pathlib import Path

import pytest

from dragoman.asr.listener import Listener
from dragoman.asr.whisper.engine import WhisperRecogniser
from dragoman.config import AsrSettings, load_settings
from dragoman.models.cache import ModelCache
from dragoman.tts.loading import load_synthesiser
from dragoman.tts.piper import find_voice

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the recordings and test sets that are kept outside the repository")
    return SHARED_DATA


@pytest.fixture(scope="session")
def settings(tmp_path_factory):
    """The defaults and the user's model cache, but never the user's calls or names."""
    return load_settings(
        options={
            "data": tmp_path_factory.mktemp("data"),
            "mt.en_cs": "builtin",
            "mt.cs_en": "builtin",
        }
    )


@pytest.fixture(scope="session")
def english_voice(settings, tmp_path_factory):
    """The line's English voice without its randomness, so that a test hears the same each time."""
    model = find_voice("en_US-ljspeech-medium", ModelCache(settings.cache), optional=False)
    config = json.loads(Path(f"{model}.json").read_bytes())
    config["inference"] |= {"noise_scale": 0, "noise_w": 0}
    steady = tmp_path_factory.mktemp("voice") / "steady.onnx"
    steady.symlink_to(model)
    Path(f"{steady}.json").write_text(json.dumps(config))
    return load_synthesiser(load_settings(options={"tts.en": f"piper:{steady}"}), "en")


@pytest.fixture(scope="session")
def czech_voice(settings):
    return load_synthesiser(settings, "cs")


@pytest.fixture(scope="session")
def recogniser(settings):
    return Listener(settings)


@pytest.fixture(scope="session")
def czech_listener(settings):
    """Whisper small, since base can't make out Czech."""
    listener = WhisperRecogniser(
        AsrSettings(model="openai/whisper-small"), ModelCache(settings.cache), None
    )
    return lambda audio: listener.recognise(audio, "cs").text
