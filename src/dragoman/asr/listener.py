"""Hears either language, with no larger a model than the speech needs."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from dragoman.asr.domain import Domain, load_domain
from dragoman.asr.drafts import DraftJudge
from dragoman.asr.language import czech_log_odds, likelier, log_odds_from_words, probability_of
from dragoman.asr.lone_words import as_lone_answer
from dragoman.asr.recogniser import Recogniser, Transcript
from dragoman.asr.whisper.czech import CzechRecogniser
from dragoman.asr.whisper.engine import WhisperRecogniser
from dragoman.asr.whisper.model import Opening, WhisperModel, load_model
from dragoman.audio.samples import Audio
from dragoman.config import AsrSettings, Settings
from dragoman.languages import Language, other_language
from dragoman.models.cache import ModelCache, ModelChoice

Checkpoint = Callable[[], None]

_QUICK_MODEL = "openai/whisper-base"
# Log odds. Past the first, the quick model's word on the language is taken. Within the second,
# the utterance is recognised in both languages.
_SURELY_ENGLISH, _UNCLEAR = -2.3, 1.2
# In place of the first, under load.
_LIKELY_ENGLISH = -1.3
# The languages overlap far less than those odds suggest.
_CALIBRATION = 2.0


def load_quick_model(settings: Settings) -> WhisperModel | None:
    asr = settings.asr
    # Somebody who names a model gets that one alone, unless they name a quick one too.
    by_default = _QUICK_MODEL if asr.model == AsrSettings().model else ""
    name = by_default if asr.quick_model is None else asr.quick_model
    return load_model(name, ModelCache(settings.cache), asr.threads) if name else None


class Listener:
    """Loads each model when it is first needed."""

    def __init__(self, settings: Settings, english: Domain | None = None) -> None:
        self._settings = settings
        self._cache = ModelCache(settings.cache)
        domain = english or load_domain(settings)
        self._drafts = DraftJudge(domain)
        self._english: Recogniser
        if settings.asr.engine == "kaldi":
            from dragoman.asr.kaldi.engine import KaldiRecogniser

            self._english = KaldiRecogniser(settings.asr, self._cache, domain)
        else:
            self._english = WhisperRecogniser(settings.asr, self._cache, domain)
        self.model = self._english.model

    @cached_property
    def _czech(self) -> WhisperRecogniser:
        return CzechRecogniser(self._settings.asr, self._cache, load_domain(self._settings, "cs"))

    @cached_property
    def _quick(self) -> WhisperModel | None:
        return load_quick_model(self._settings)

    @property
    def models(self) -> tuple[ModelChoice, ...]:
        quick = [ModelChoice("quick recognition", self._quick.name)] if self._quick else []
        return (self.model, *quick, self._czech.model)

    def model_for(self, language: Language) -> ModelChoice:
        return self._czech.model if language == "cs" else self.model

    def recognise(
        self, audio: Audio, language: Language, checkpoint: Checkpoint = lambda: None
    ) -> Transcript:
        """As the given language, whatever it sounds like."""
        if language == "cs":
            return self._czech.recognise(audio, language, checkpoint)
        samples = audio.resampled().samples
        if not (isinstance(self._english, WhisperRecogniser) and self._quick and samples.any()):
            return self._english.recognise(audio, language, checkpoint)
        draft = self._english.draft(self._quick.open(samples, language, checkpoint))
        if self._drafts.stands(draft, audio.duration_s):
            return draft
        opening = self._english.whisper.open(samples, language, checkpoint, draft=draft.text)
        return replace(self._english.finish(opening), second_opinion=draft.text)

    def listen(
        self,
        audio: Audio,
        czech_expected: float = 0.0,
        checkpoint: Checkpoint = lambda: None,
        hurried: bool = False,
    ) -> Transcript:
        """As the language that is spoken. `czech_expected` is the log odds of Czech beforehand."""
        samples, draft, odds = audio.resampled().samples, None, czech_expected
        quick = self._quick.open(samples, "en", checkpoint) if self._quick else None
        if quick:
            # Whose turn it is may count against a short cut, but never for one.
            odds = czech_log_odds(quick) + max(czech_expected, 0) / 2
            if odds < (_LIKELY_ENGLISH if hurried else _SURELY_ENGLISH):
                if not isinstance(self._english, WhisperRecogniser):
                    return _heard(self._english.recognise(audio, "en", checkpoint), odds)
                draft = self._english.draft(quick)
                if self._drafts.stands(draft, audio.duration_s, hurried):
                    return _heard(draft, odds)
        careful = load_model(self._settings.asr.model, self._cache, self._settings.asr.threads)
        opening = careful.open(
            samples, likelier(odds), checkpoint, draft=draft.text if draft else ""
        )
        odds = czech_log_odds(opening, quick) + czech_expected
        language = likelier(odds)
        heard = {language: self._finish(opening, language, not hurried and abs(odds) >= _UNCLEAR)}
        if abs(odds) < _UNCLEAR:
            heard[other_language(language)] = self._finish(opening, other_language(language), False)
            odds += log_odds_from_words(heard["en"].confidence, heard["cs"].confidence)
        transcript = as_lone_answer(opening, _heard(heard[likelier(odds)], odds), czech_expected)
        return replace(transcript, second_opinion=draft.text) if draft and odds <= 0 else transcript

    def _finish(self, opening: Opening, language: Language, may_retry: bool) -> Transcript:
        recogniser = self._czech if language == "cs" else self._english
        if isinstance(recogniser, WhisperRecogniser):
            return recogniser.finish(opening.as_language(language), may_retry)
        return recogniser.recognise(Audio(opening.samples), language, opening.hearing.checkpoint)


def _heard(transcript: Transcript, odds: float) -> Transcript:
    probability = probability_of(transcript.language, _CALIBRATION * odds)
    return replace(transcript, language_probability=probability)
