"""A Whisper checkpoint, converted and loaded, and its first impression of an utterance."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from dragoman.asr.whisper.features import FULL_WINDOW_POSITIONS
from dragoman.asr.whisper.hearing import Hearing
from dragoman.asr.whisper.network import Step, WhisperNetwork, positions_in
from dragoman.asr.whisper.vocabulary import Vocabulary
from dragoman.audio.samples import Samples
from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.models.cache import ModelCache
from dragoman.models.device import has_gpu

_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
# Raise it when the converted graphs change, and users' caches are rebuilt.
_CONVERSION = 3
_MARGIN_POSITIONS = 40
# The small models take short Czech sentences for any of these.
_SLAVIC = ("cs", "sk", "pl", "sl", "hr", "bs", "sr", "ru", "uk", "be", "bg", "mk")


@dataclass(frozen=True)
class Opening:
    """The encoded audio, and the decoder after its prompt. The rest are probabilities."""

    samples: Samples
    window: int
    hearing: Hearing
    step: Step
    english: float
    czech: float
    no_speech: float

    def as_language(self, language: Language) -> "Opening":
        hearing = self.hearing
        if language == hearing.language:
            return self
        step = hearing.network.decode(hearing.encoded, [hearing.vocabulary.prompt(language)])
        return replace(self, hearing=replace(hearing, language=language, draft=""), step=step)


@dataclass(frozen=True)
class WhisperModel:
    name: str
    network: WhisperNetwork
    vocabulary: Vocabulary

    def open(
        self,
        samples: Samples,
        language: Language,
        checkpoint: Callable[[], None] = lambda: None,
        window: int | None = None,
        draft: str = "",
    ) -> Opening:
        if positions_in(samples) > FULL_WINDOW_POSITIONS:
            raise ValueError("Whisper takes at most 30 s at a time")
        vocabulary = self.vocabulary
        window = window or min(positions_in(samples) + _MARGIN_POSITIONS, FULL_WINDOW_POSITIONS)
        checkpoint()
        encoded = self.network.encode(samples, window)
        checkpoint()
        step = self.network.decode(encoded, [vocabulary.prompt(language)])
        first = np.exp(step.scores[0, 0])
        return Opening(
            samples,
            window,
            Hearing(self.network, vocabulary, encoded, language, checkpoint, draft),
            step,
            english=float(first[vocabulary.special("en")].sum()),
            czech=float(first[vocabulary.special(*_SLAVIC)].sum()),
            no_speech=float(first[vocabulary.no_speech]),
        )


@cache
def load_model(name: str, models: ModelCache, threads: int | None) -> WhisperModel:
    """Once, however many languages and language models it serves."""
    source = models.fetch(name, _FILES)
    # CUDA has no kernel for the int8 product.
    label = "whisper-float" if has_gpu() else "whisper"
    folder = models.derive(label, [source, _CONVERSION], lambda to: _prepare(source, to))
    return WhisperModel(
        f"{name}@{models.version(name, source)}",
        WhisperNetwork(folder, threads),
        Vocabulary(folder),
    )


def _prepare(source: Path, folder: Path) -> None:
    from dragoman.asr.whisper.convert import convert

    try:
        convert(source, folder, in_int8=not has_gpu())
        # Its first run stores the encoded silence.
        WhisperNetwork(folder)
    except DragomanError:
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        raise DragomanError(
            f"the Whisper model in {source} can't be converted: {error!r}"
        ) from error
