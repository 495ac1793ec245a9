"""The `whisper` recogniser."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from dragoman.asr.domain import Domain
from dragoman.asr.recogniser import Hypothesis, NameSpan, Transcript, Word
from dragoman.asr.whisper.czech_fusion import CzechFusion
from dragoman.asr.whisper.features import FULL_WINDOW_POSITIONS
from dragoman.asr.whisper.fusion import Fusion
from dragoman.asr.whisper.hearing import Beam, Correction, HeardWord, Hearing, words_of
from dragoman.asr.whisper.medicines import MedicineSpeller
from dragoman.asr.whisper.model import Opening, WhisperModel, load_model
from dragoman.asr.whisper.network import positions_in
from dragoman.asr.whisper.place_choice import PlaceChooser
from dragoman.asr.whisper.search import BeamSearch
from dragoman.asr.whisper.term_choice import TermChooser
from dragoman.audio.samples import Audio
from dragoman.config import AsrSettings
from dragoman.languages import Language
from dragoman.models.cache import ModelCache, ModelChoice

# Confidence is the geometric mean of the tokens' probabilities. Below the first figure the stock
# decoder retries too; below the second, non-native English is mostly garbled.
_RETRY_BELOW = math.exp(-1)
_DOUBT_BELOW = 0.5
_NO_SPEECH_PROBABILITY = 0.6


class WhisperRecogniser:
    """Without a domain, or in another language than the domain's, this is plain Whisper."""

    def __init__(self, settings: AsrSettings, cache: ModelCache, domain: Domain | None) -> None:
        self.whisper: WhisperModel = load_model(settings.model, cache, settings.threads)
        name = self.whisper.name + (f" with LM {domain.version}" if domain else "")
        self.model = ModelChoice("recognition", name)
        self._fusions: dict[Language, Fusion] = {}
        self._spellers: tuple[MedicineSpeller, PlaceChooser] | None = None
        self._terms = {domain.language: TermChooser(domain)} if domain and domain.terms else {}
        if domain and domain.language == "cs":
            self.model = ModelChoice("Czech recognition", name)
            self._fusions["cs"] = CzechFusion(domain, settings.czech_lm_weight)
        elif domain:
            self._fusions["en"] = Fusion(domain.lm, settings.lm_weight)
            self._spellers = MedicineSpeller(domain.lm), PlaceChooser(domain)

    def recognise(
        self, audio: Audio, language: Language, checkpoint: Callable[[], None] = lambda: None
    ) -> Transcript:
        if not (samples := audio.resampled().samples).any():
            return Transcript(language)
        return self.finish(self.whisper.open(samples, language, checkpoint))

    def finish(self, opening: Opening, may_retry: bool = True) -> Transcript:
        first, hearing = self._transcript(opening), opening.hearing
        is_settled = not first.hypotheses or first.confidence >= _RETRY_BELOW
        if is_settled or not may_retry or opening.window == FULL_WINDOW_POSITIONS:
            return first
        again = self.whisper.open(
            opening.samples, hearing.language, hearing.checkpoint, FULL_WINDOW_POSITIONS
        )
        return max(first, self._transcript(again), key=lambda transcript: transcript.confidence)

    def draft(self, opening: Opening) -> Transcript:
        """With no name mended, so that it may come from another model than this one's."""
        return self._transcript(opening, mends=False)

    def search(self, opening: Opening) -> list[Beam]:
        search = BeamSearch(self._fusions.get(opening.hearing.language))
        return search.run(opening.hearing, opening.step, positions_in(opening.samples))

    def _transcript(self, opening: Opening, mends: bool = True) -> Transcript:
        hearing, vocabulary = opening.hearing, opening.hearing.vocabulary
        best, *others = beams = self.search(opening)
        words = words_of(best, vocabulary)
        no_speech = opening.no_speech > _NO_SPEECH_PROBABILITY
        is_noise = no_speech and _confidence(best, words, []) < _DOUBT_BELOW
        if is_noise or not any(map(str.isalnum, vocabulary.decode(best.tokens))):
            return Transcript(hearing.language)
        corrections = self._corrections(hearing, beams, words) if mends and best.finished else []
        final, names = _corrected(words, corrections)
        confidence = _confidence(best, words, corrections)
        return Transcript(
            hearing.language,
            hypotheses=(
                Hypothesis(" ".join(word.text for word in final), best.total),
                *(Hypothesis(vocabulary.decode(b.tokens), b.total) for b in others),
            ),
            words=final,
            confidence=confidence,
            confident=confidence >= _DOUBT_BELOW and all(c.is_sure for c in corrections),
            names=names,
        )

    def _corrections(
        self, hearing: Hearing, beams: Sequence[Beam], words: Sequence[HeardWord]
    ) -> list[Correction]:
        best, terms = beams[0], self._terms.get(hearing.language)
        if not (self._spellers and hearing.language == "en"):
            return terms.corrections(hearing, best, words, []) if terms else []
        medicines, places = self._spellers
        found = medicines.corrections(hearing, best, words)
        if terms:
            found += terms.corrections(hearing, best, words, found)
        named = places.corrections(hearing, beams, found)
        # Where the words around are guesswork too, an odd word is no sign of a name.
        is_plain = _confidence(best, words, [*found, *named]) >= _DOUBT_BELOW
        return [*found, *named] if is_plain else found


def _confidence(beam: Beam, words: Sequence[HeardWord], corrections: Sequence[Correction]) -> float:
    """A name has its own verdict, and Whisper's doubt about its spelling does not count here."""
    named = {at for c in corrections for at in range(words[c.start].first, words[c.end - 1].last)}
    scores = [score for at, score in enumerate(beam.scores) if at not in named]
    return math.exp(sum(scores) / len(scores)) if beam.finished else 0.0


def _corrected(
    words: Sequence[HeardWord], corrections: Sequence[Correction]
) -> tuple[tuple[Word, ...], tuple[NameSpan, ...]]:
    final: list[Word] = []
    names, done = [], 0
    for correction in sorted(corrections, key=lambda correction: correction.start):
        final += [heard.word for heard in words[done : correction.start]]
        first, last, done = (
            words[correction.start].word,
            words[correction.end - 1].word,
            correction.end,
        )
        if correction.is_place:
            start = sum(len(word.text) + 1 for word in final)
            names.append(NameSpan(start, start + len(correction.text), correction.rival))
        punctuation = last.text[len(last.text.rstrip(".,?!;:")) :]
        final.append(replace(first, text=correction.text + punctuation, end_s=last.end_s))
    return (*final, *(heard.word for heard in words[done:])), tuple(names)
