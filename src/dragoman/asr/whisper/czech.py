"""Whisper for Czech: its spelling mended, and doubted sooner."""

from dataclasses import replace

from dragoman.asr.domain import Domain
from dragoman.asr.recogniser import Transcript
from dragoman.asr.whisper.czech_fusion import UNKNOWN_WORD, CzechFusion
from dragoman.asr.whisper.czech_spelling import respelled
from dragoman.asr.whisper.engine import WhisperRecogniser
from dragoman.asr.whisper.model import Opening
from dragoman.config import AsrSettings
from dragoman.models.cache import ModelCache

_DOUBT_BELOW = 0.55
_GUESSED_BELOW = 0.2


class CzechRecogniser(WhisperRecogniser):
    def __init__(self, settings: AsrSettings, cache: ModelCache, domain: Domain) -> None:
        super().__init__(settings, cache, domain)
        self._unaided = WhisperRecogniser(settings, cache, None)

    def finish(self, opening: Opening, may_retry: bool = True) -> Transcript:
        # On Czech, the full window fits the words no better than the cut one.
        heard, fusion = super().finish(opening, may_retry=False), self._fusions["cs"]
        if not (heard.words and isinstance(fusion, CzechFusion)):
            return heard
        is_sure = heard.confidence >= _DOUBT_BELOW
        if not is_sure:
            # Where Whisper only guesses, real words are further from the truth than its sounds are.
            unaided = self._unaided.finish(opening, may_retry=False)
            heard = unaided if unaided.words else heard
        texts = respelled([word.text for word in heard.words], fusion.start, fusion.score)
        words = tuple(
            replace(word, text=text) for word, text in zip(heard.words, texts, strict=True)
        )
        has_non_word = any(
            word.probability < _GUESSED_BELOW and fusion.score((), letters)[0] <= UNKNOWN_WORD
            for word in words
            if (letters := word.text.rstrip(".,?!")).isalpha() and letters.islower()
        )
        best, *others = heard.hypotheses
        return replace(
            heard,
            hypotheses=(replace(best, text=" ".join(texts)), *others),
            words=words,
            confident=is_sure and not has_non_word,
        )
