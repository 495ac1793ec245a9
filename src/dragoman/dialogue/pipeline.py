"""One utterance through the stages. Start reading here."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

from dragoman.asr.listener import Listener
from dragoman.asr.recogniser import Hypothesis, Transcript
from dragoman.audio.samples import Audio, silence
from dragoman.audio.tempo import at_tempo
from dragoman.config import Settings
from dragoman.dialogue.mishearing import is_phantom, needs_read_back
from dragoman.dialogue.wording import ending_heard, punctuated_words
from dragoman.dialogue.work import (
    Carried,
    Interpret,
    Reading,
    Request,
    Result,
    Say,
    Translate,
    Unit,
)
from dragoman.languages import LANGUAGES, Language, other_language
from dragoman.models.cache import ModelChoice
from dragoman.mt.gender import says_a_woman_speaks
from dragoman.mt.loading import load_translator
from dragoman.segmenter.methods import load_segmenter
from dragoman.segmenter.punctuation import has_marks
from dragoman.segmenter.stream import text_of, units_of
from dragoman.tts.loading import load_synthesiser
from dragoman.tts.voice import Synthesiser

_SLOW_TEMPO = 0.7
_ENGLISH_ONLY_ODDS = -2.0
_REMEMBERED_SENTENCES = 128


class Pipeline:
    """Without voices it gives text alone."""

    def __init__(self, settings: Settings, voices: Mapping[Language, Synthesiser]) -> None:
        self.listener = Listener(settings)
        self.segmenter = load_segmenter(settings)
        self.translator = load_translator(settings)
        self.voices = voices
        self._speak = lru_cache(_REMEMBERED_SENTENCES)(self._synthesise)

    @property
    def models(self) -> tuple[ModelChoice, ...]:
        voices = (voice.model for voice in self.voices.values())
        return (*self.listener.models, *self.translator.models.values(), *voices)

    def serve(
        self, request: Request, checkpoint: Callable[[], None] = lambda: None, hurried: bool = False
    ) -> Result:
        """`checkpoint` may raise to abandon the work. When `hurried`, a smaller model may do."""
        stage = _Stopwatch(checkpoint)
        match request:
            case Say(text, language, slowly):
                speech = self._speak(text, language)
                return Result(speech=at_tempo(speech, _SLOW_TEMPO) if slowly else speech)
            case Translate(text, language, feminine):
                typed = Transcript(
                    language,
                    language_probability=1.0,
                    hypotheses=(Hypothesis(text, 0),),
                    confidence=1.0,
                    confident=True,
                    is_punctuated=has_marks(text),
                )
                result = self._translate(typed, None, feminine, stage)
            case Interpret():
                result = self._interpret(request, stage, hurried)
        return replace(result, stage_ms=stage.elapsed_ms)

    def _interpret(self, request: Interpret, stage: "_Stopwatch", hurried: bool) -> Result:
        expected = _ENGLISH_ONLY_ODDS if request.english_only else request.czech_expected
        with stage("recognition"):
            heard = self.listener.listen(request.audio, expected, stage.checkpoint, hurried)
        if is_phantom(heard):
            heard = Transcript(heard.language)
        carried = request.carried
        if carried and carried.language != heard.language:
            carried = None
        result = Result(heard, models=self._models_for(heard.language))
        if request.english_only and heard.language != "en":
            return replace(result, is_unwanted_language=True)
        match [name for name in heard.names if name.rival]:
            case [] if heard.confident:
                result = self._translate(heard, carried, request.feminine, stage)
            case [unclear] if heard.confident:
                readings = tuple(
                    Reading(place, self._translate(settled, carried, request.feminine, stage))
                    for place, settled in heard.readings(unclear)
                )
                result = replace(result, readings=readings)
        return replace(result, ending=ending_heard(heard, carried))

    def _translate(
        self, heard: Transcript, carried: Carried | None, feminine: bool, stage: "_Stopwatch"
    ) -> Result:
        source = heard.language
        places = (
            *(carried.places if carried else ()),
            *(heard.text[name.start : name.end] for name in heard.names),
        )
        with stage("segmentation"):
            words = punctuated_words(heard, carried)
            parts = units_of(words, self.segmenter.cuts(words, source))
        with stage("translation"):
            texts = [text_of(part) for part in parts]
            said = self.translator.translate(texts, source, feminine=feminine, places=places)
            if len(said) > 1 and not feminine and any(says_a_woman_speaks(s.text) for s in said):
                said = self.translator.translate(texts, source, feminine=True, places=places)
        units = [Unit(tuple(part), its) for part, its in zip(parts, said, strict=True)]
        with stage("synthesis"):
            if units and said[0].confident:
                units[0] = replace(
                    units[0], speech=self._speak(said[0].text, other_language(source))
                )
        return Result(
            heard,
            tuple(units),
            places,
            took_carried=carried is not None,
            needs_read_back=needs_read_back(heard),
            models=self._models_for(source),
        )

    def _synthesise(self, text: str, language: Language) -> Audio:
        return self.voices[language].speak(text) if self.voices else silence(0)

    def _models_for(self, source: Language) -> tuple[ModelChoice, ...]:
        voice = [self.voices[other_language(source)].model] if self.voices else []
        return (self.listener.model_for(source), self.translator.models[source], *voice)


class _Stopwatch:
    def __init__(self, checkpoint: Callable[[], None]) -> None:
        self.elapsed_ms: dict[str, float] = {}
        self.checkpoint = checkpoint

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        self.checkpoint()
        started = time.perf_counter()
        yield
        spent_ms = (time.perf_counter() - started) * 1000
        self.elapsed_ms[stage] = self.elapsed_ms.get(stage, 0) + spent_ms


def load_voices(settings: Settings) -> dict[Language, Synthesiser]:
    return {language: load_synthesiser(settings, language) for language in LANGUAGES}
