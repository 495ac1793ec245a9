"""The recogniser that the settings name."""

from dragoman.asr.domain import load_domain
from dragoman.asr.recogniser import Recogniser
from dragoman.asr.whisper.engine import WhisperRecogniser
from dragoman.config import Settings
from dragoman.models.cache import ModelCache


def load_recogniser(settings: Settings) -> Recogniser:
    if settings.asr.engine == "kaldi":
        from dragoman.asr.kaldi.engine import KaldiRecogniser

        return KaldiRecogniser(settings.asr, ModelCache(settings.cache), load_domain(settings))
    return WhisperRecogniser(settings.asr, ModelCache(settings.cache), load_domain(settings))
