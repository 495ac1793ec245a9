"""The `kaldi` recogniser."""

from collections.abc import Callable

from dragoman.asr.domain import Domain
from dragoman.asr.kaldi.acoustic import AcousticModel
from dragoman.asr.kaldi.decoder import Decoder
from dragoman.asr.recogniser import Transcript
from dragoman.audio.samples import Audio
from dragoman.config import AsrSettings
from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.models.cache import ModelCache, ModelChoice


class KaldiRecogniser:
    def __init__(self, settings: AsrSettings, cache: ModelCache, domain: Domain) -> None:
        self._acoustic = AcousticModel(settings.kaldi.model, cache, settings.threads)
        self._decoder = Decoder(settings.kaldi, cache, domain)
        self.model = ModelChoice("recognition", f"{self._acoustic.name} + {domain.version}")

    def recognise(
        self, audio: Audio, language: Language, checkpoint: Callable[[], None] = lambda: None
    ) -> Transcript:
        if language != "en":
            raise DragomanError("the kaldi engine knows only English; use whisper for Czech")
        scores = self._acoustic.hear(audio)
        checkpoint()
        return self._decoder.decode(scores, checkpoint)
