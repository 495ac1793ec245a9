"""The recogniser that the settings name."""

from dragoman.asr.recogniser import Recogniser
from dragoman.asr.whisper.engine import WhisperRecogniser
from dragoman.config import Settings
from dragoman.models.cache import ModelCache


def load_recogniser(settings: Settings) -> Recogniser:
    return WhisperRecogniser(settings.asr.model, ModelCache(settings.cache), settings.asr.threads)
