"""Google's voices through gTTS. The text leaves the machine, so this is never a default."""

import io

import soundfile

from dragoman.audio.samples import Audio, joined
from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.models.cache import ModelUnavailable

_TIMEOUT_S = 10


class GoogleVoice:
    def __init__(self, language: Language) -> None:
        try:
            import gtts
        except ImportError as error:
            raise ModelUnavailable(
                "the gtts voice needs the gTTS package: run `make install`"
            ) from error
        self._gtts = gtts
        self._language = language

    def synthesise(self, sentence: str) -> Audio:
        request = self._gtts.gTTS(sentence, lang=self._language, timeout=_TIMEOUT_S)
        try:
            parts = [soundfile.read(io.BytesIO(mp3), dtype="float32") for mp3 in request.stream()]
        except (self._gtts.gTTSError, soundfile.SoundFileError) as error:
            raise DragomanError(f"gTTS failed: {error}") from error
        if not parts:
            raise DragomanError("gTTS failed: the answer held no audio")
        return joined(Audio(*part) for part in parts)
