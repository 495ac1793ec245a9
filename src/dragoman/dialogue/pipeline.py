"""One utterance through the stages. Start reading here."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from dragoman.asr.recogniser import Recogniser, Transcript
from dragoman.audio.samples import Audio
from dragoman.config import Settings
from dragoman.models.cache import ModelChoice
from dragoman.mt.translator import Translation, Translator
from dragoman.tts.voice import Synthesiser


@dataclass(frozen=True)
class Unit:
    """What came of an utterance. A stage is None where the one before it left doubt, or failed."""

    transcript: Transcript | None = None
    translation: Translation | None = None
    speech: Audio | None = None
    stage_ms: dict[str, float] = field(default_factory=dict)
    models: tuple[ModelChoice, ...] = ()
    failed: bool = False


@dataclass(frozen=True)
class Pipeline:
    """Without a synthesiser it gives text alone."""

    recogniser: Recogniser
    translator: Translator
    synthesiser: Synthesiser | None

    def interpret(self, audio: Audio, checkpoint: Callable[[], None] = lambda: None) -> Unit:
        stage_ms: dict[str, float] = {}

        @contextmanager
        def stage(name: str) -> Iterator[None]:
            checkpoint()
            started = time.perf_counter()
            yield
            stage_ms[name] = (time.perf_counter() - started) * 1000

        translation = speech = None
        with stage("recognition"):
            transcript = self.recogniser.recognise(audio, "en", checkpoint)
        if transcript.confident and transcript.language == "en":
            with stage("translation"):
                [translation] = self.translator.translate([transcript.text], "en")
            if translation.confident and self.synthesiser:
                with stage("synthesis"):
                    speech = self.synthesiser.speak(translation.text)
        return Unit(transcript, translation, speech, stage_ms, self.models)

    @property
    def models(self) -> tuple[ModelChoice, ...]:
        voice = [self.synthesiser.model] if self.synthesiser else []
        return (self.recogniser.model, self.translator.models["en"], *voice)


def load_pipeline(settings: Settings, *, speaks: bool = True) -> Pipeline:
    # Imported here, so that the line's process, which only passes units around, stays small.
    from dragoman.asr.loading import load_recogniser
    from dragoman.mt.loading import load_translator
    from dragoman.tts.loading import load_synthesiser

    synthesiser = load_synthesiser(settings, "cs") if speaks else None
    return Pipeline(load_recogniser(settings), load_translator(settings, ["en"]), synthesiser)
