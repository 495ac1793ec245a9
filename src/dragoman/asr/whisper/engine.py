"""The `whisper` recogniser."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dragoman.asr.domain import Domain
from dragoman.asr.recogniser import Hypothesis, NameSpan, Transcript, Word
from dragoman.asr.whisper.features import FULL_WINDOW_POSITIONS
from dragoman.asr.whisper.fusion import Fusion
from dragoman.asr.whisper.hearing import Beam, Correction, HeardWord, Hearing, words_of
from dragoman.asr.whisper.medicines import MedicineSpeller
from dragoman.asr.whisper.network import WhisperNetwork, positions_in
from dragoman.asr.whisper.place_choice import PlaceChooser
from dragoman.asr.whisper.search import BeamSearch
from dragoman.asr.whisper.vocabulary import Vocabulary
from dragoman.audio.samples import Audio, Samples
from dragoman.config import AsrSettings
from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.models.cache import ModelCache, ModelChoice

_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
# Raise it when the converted graphs change, and users' caches are rebuilt.
_CONVERSION = 3

_MARGIN_POSITIONS = 40
# Confidence is the geometric mean of the tokens' probabilities. Below the first figure the stock
# decoder retries too; below the second, non-native English is mostly garbled.
_RETRY_BELOW = math.exp(-1)
_DOUBT_BELOW = 0.5
_NO_SPEECH_PROBABILITY = 0.6
# The small models take short Czech sentences for any of these.
_SLAVIC = ("cs", "sk", "pl", "sl", "hr", "bs", "sr", "ru", "uk", "be", "bg", "mk")
# Whisper half takes an accent for the speaker's own language, so the others count for less.
_OTHER_LANGUAGES_WEIGHT = 0.1


@dataclass(frozen=True)
class Pass:
    """One run over the audio. `opening` is what Whisper expects first: a language, or no speech."""

    hearing: Hearing
    beams: list[Beam]
    opening: Samples


class WhisperRecogniser:
    """The domain is English; without one, this is plain Whisper."""

    def __init__(self, settings: AsrSettings, cache: ModelCache, domain: Domain | None) -> None:
        source = cache.fetch(settings.model, _FILES)
        folder = cache.derive("whisper", [source, _CONVERSION], lambda to: _prepare(source, to))
        name = f"{settings.model}@{cache.version(settings.model, source)}"
        self.model = ModelChoice(
            "recognition", f"{name} with LM {domain.version}" if domain else name
        )
        self._network = WhisperNetwork(folder, settings.threads)
        self._vocabulary = Vocabulary(folder)
        self._fusion = Fusion(domain.lm, settings.lm_weight) if domain else None
        self._medicines = MedicineSpeller(domain.lm) if domain else None
        self._places = PlaceChooser(domain) if domain else None

    def recognise(
        self, audio: Audio, language: Language, checkpoint: Callable[[], None] = lambda: None
    ) -> Transcript:
        samples = audio.resampled().samples
        if positions_in(samples) > FULL_WINDOW_POSITIONS:
            raise ValueError("Whisper takes at most 30 s at a time")
        if not samples.any():
            return Transcript(language)
        first = self._transcript(self.listen(samples, language, checkpoint))
        settled = first.confidence >= _RETRY_BELOW or first.language != language
        if settled or not first.hypotheses or _window(samples) == FULL_WINDOW_POSITIONS:
            return first
        second = self._transcript(self.listen(samples, language, checkpoint, FULL_WINDOW_POSITIONS))
        return max(first, second, key=lambda transcript: transcript.confidence)

    def listen(
        self,
        samples: Samples,
        language: Language,
        checkpoint: Callable[[], None] = lambda: None,
        window: int | None = None,
    ) -> Pass:
        encoded = self._network.encode(samples, window or _window(samples))
        hearing = Hearing(self._network, self._vocabulary, encoded, language, checkpoint)
        step = self._network.decode(encoded, [self._vocabulary.prompt(language)])
        search = BeamSearch(self._fusion if language == "en" else None)
        return Pass(
            hearing, search.run(hearing, step, positions_in(samples)), np.exp(step.scores[0, 0])
        )

    def _transcript(self, heard: Pass) -> Transcript:
        vocabulary, best = self._vocabulary, heard.beams[0]
        english, czech = (
            heard.opening[vocabulary.special(*names)].sum() for names in (["en"], _SLAVIC)
        )
        others = heard.opening[vocabulary.languages].sum() - english - czech
        sounds_like: Language = "cs" if czech > english else "en"
        words = words_of(best, vocabulary)
        no_speech = heard.opening[vocabulary.no_speech] > _NO_SPEECH_PROBABILITY
        is_noise = no_speech and _confidence(best, words, []) < _DOUBT_BELOW
        if is_noise or not any(map(str.isalnum, vocabulary.decode(best.tokens))):
            return Transcript(sounds_like)
        corrections = []
        if self._medicines and self._places and heard.hearing.language == "en" and best.finished:
            corrections = self._medicines.corrections(heard.hearing, best, words)
            places = self._places.corrections(heard.hearing, heard.beams, corrections)
            # Where the words around are guesswork too, an odd word is no sign of a name.
            if _confidence(best, words, [*corrections, *places]) >= _DOUBT_BELOW:
                corrections += places
        final, names = _corrected(words, corrections)
        confidence = _confidence(best, words, corrections)
        return Transcript(
            sounds_like,
            float(max(english, czech) / (english + czech + others * _OTHER_LANGUAGES_WEIGHT)),
            (
                Hypothesis(" ".join(word.text for word in final), best.total),
                *(Hypothesis(vocabulary.decode(b.tokens), b.total) for b in heard.beams[1:]),
            ),
            final,
            confidence,
            confidence >= _DOUBT_BELOW and all(correction.is_sure for correction in corrections),
            names,
        )


def _window(samples: Samples) -> int:
    return min(positions_in(samples) + _MARGIN_POSITIONS, FULL_WINDOW_POSITIONS)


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


def _prepare(source: Path, folder: Path) -> None:
    from dragoman.asr.whisper.convert import convert

    try:
        convert(source, folder)
        # Its first run stores the encoded silence.
        WhisperNetwork(folder)
    except DragomanError:
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        raise DragomanError(
            f"the Whisper model in {source} can't be converted: {error!r}"
        ) from error
