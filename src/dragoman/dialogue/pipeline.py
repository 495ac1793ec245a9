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
    # Where two places sounded alike: the unit with each of them, and that place's name, spoken.
    readings: tuple["Reading", ...] = ()


@dataclass(frozen=True, eq=False)
class Reading:
    place: str
    spoken_place: Audio | None
    unit: Unit


@dataclass(frozen=True)
class Pipeline:
    """Without a synthesiser it gives text alone."""

    recogniser: Recogniser
    translator: Translator
    synthesiser: Synthesiser | None

    def interpret(self, audio: Audio, checkpoint: Callable[[], None] = lambda: None) -> Unit:
        stage = _Stopwatch(checkpoint)
        with stage("recognition"):
            transcript = self.recogniser.recognise(audio, "en", checkpoint)
        if not transcript.confident or transcript.language != "en":
            return Unit(transcript, stage_ms=stage.elapsed_ms, models=self.models)
        match [name for name in transcript.names if name.rival]:
            case []:
                return self._translate(transcript, stage)
            case [unclear]:
                readings = tuple(
                    Reading(place, self._speak(place), self._translate(settled, stage))
                    for place, settled in transcript.readings(unclear)
                )
            case _:
                readings = ()
        return Unit(transcript, stage_ms=stage.elapsed_ms, models=self.models, readings=readings)

    def _translate(self, transcript: Transcript, stage: "_Stopwatch") -> Unit:
        with stage("translation"):
            places = [transcript.text[name.start : name.end] for name in transcript.names]
            [translation] = self.translator.translate([transcript.text], "en", places=places)
        with stage("synthesis"):
            speech = self._speak(translation.text) if translation.confident else None
        return Unit(transcript, translation, speech, stage.elapsed_ms, self.models)

    def _speak(self, czech: str) -> Audio | None:
        return self.synthesiser.speak(czech) if self.synthesiser else None

    @property
    def models(self) -> tuple[ModelChoice, ...]:
        voice = [self.synthesiser.model] if self.synthesiser else []
        return (self.recogniser.model, self.translator.models["en"], *voice)


class _Stopwatch:
    def __init__(self, checkpoint: Callable[[], None]) -> None:
        self.elapsed_ms: dict[str, float] = {}
        self._checkpoint = checkpoint

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        self._checkpoint()
        started = time.perf_counter()
        yield
        spent_ms = (time.perf_counter() - started) * 1000
        self.elapsed_ms[stage] = self.elapsed_ms.get(stage, 0) + spent_ms


def load_pipeline(settings: Settings, *, speaks: bool = True) -> Pipeline:
    # Imported here, so that the line's process, which only passes units around, stays small.
    from dragoman.asr.loading import load_recogniser
    from dragoman.mt.loading import load_translator
    from dragoman.tts.loading import load_synthesiser

    synthesiser = load_synthesiser(settings, "cs") if speaks else None
    return Pipeline(load_recogniser(settings), load_translator(settings, ["en"]), synthesiser)
