"""The voice that the settings name, or the best that can be had."""

from dragoman.config import Settings
from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.models.cache import ModelCache, ModelChoice, ModelUnavailable
from dragoman.tts.festival import FestivalVoice
from dragoman.tts.google import GoogleVoice
from dragoman.tts.piper import PiperVoice, find_voice
from dragoman.tts.voice import Synthesiser, Voice

_PREFERRED_CZECH = "piper:cs_CZ-jirka-medium"
_JOBS = {"cs": "Czech voice", "en": "English voice"}


def load_synthesiser(settings: Settings, language: Language) -> Synthesiser:
    cache = ModelCache(settings.cache)
    if named := settings.tts.cs if language == "cs" else settings.tts.en:
        return _load(named, language, cache)
    try:
        return _load(_PREFERRED_CZECH, language, cache, optional=True)
    except ModelUnavailable as no_piper:
        try:
            return _load("festival", language, cache, note=str(no_piper))
        except ModelUnavailable as no_festival:
            raise ModelUnavailable(f"no Czech voice: {no_piper}, and {no_festival}") from None


def _load(
    name: str, language: Language, cache: ModelCache, optional: bool = False, note: str = ""
) -> Synthesiser:
    voice: Voice
    match name.split(":", 1):
        case ["piper", which]:
            model = find_voice(which, cache, optional)
            voice, name = PiperVoice(model), f"piper:{model.stem}@{cache.version(which, model)}"
        case ["festival"] if language == "cs":
            voice, name = FestivalVoice(), "festival:machac"
        case ["gtts"]:
            voice = GoogleVoice(language)
        case _:
            choices = "piper:NAME, piper:FILE.onnx" + (", festival" if language == "cs" else "")
            raise DragomanError(f"bad setting tts.{language}: {name!r} is not {choices} or gtts")
    return Synthesiser(voice, language, ModelChoice(_JOBS[language], name, note))
