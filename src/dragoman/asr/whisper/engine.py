"""The `whisper` recogniser."""

import itertools
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from dragoman.asr.recogniser import Hypothesis, Transcript, Word
from dragoman.asr.whisper.features import FULL_WINDOW_POSITIONS, SAMPLES_PER_POSITION
from dragoman.asr.whisper.network import WhisperNetwork, positions_in
from dragoman.asr.whisper.search import Beam, beam_search
from dragoman.audio.samples import SPEECH_RATE_HZ, Audio, Samples
from dragoman.languages import Language
from dragoman.models.cache import ModelCache, ModelChoice

_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
# Raise it when the converted graphs change, and users' caches are rebuilt.
_CONVERSION = 1

_MARGIN_POSITIONS = 40
# Confidence is the geometric mean of the tokens' probabilities. Below the first figure the stock
# decoder retries too; below the second, non-native English is mostly garbled.
_RETRY_BELOW = math.exp(-1)
_DOUBT_BELOW = 0.5
_NO_SPEECH_PROBABILITY = 0.6
# The small models take short Czech sentences for any of these.
_SLAVIC = ("cs", "sk", "pl", "sl", "hr", "bs", "sr", "ru", "uk", "be", "bg", "mk")


class WhisperRecogniser:
    def __init__(self, model: str, cache: ModelCache, threads: int | None = None) -> None:
        source = cache.fetch(model, _FILES)
        folder = cache.derive("whisper", [source, _CONVERSION], lambda to: _prepare(source, to))
        self.model = ModelChoice("recognition", f"{model}@{cache.version(model, source)}")
        self._network = WhisperNetwork(folder, threads)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        added = self._tokenizer.get_added_tokens_decoder()
        self._special_ids: dict[str, int] = {token.content: at for at, token in added.items()}

    def recognise(
        self, audio: Audio, language: Language, checkpoint: Callable[[], None] = lambda: None
    ) -> Transcript:
        samples = audio.resampled().samples
        if positions_in(samples) > FULL_WINDOW_POSITIONS:
            raise ValueError("Whisper takes at most 30 s at a time")
        if not samples.any():
            return Transcript(language)
        window = min(positions_in(samples) + _MARGIN_POSITIONS, FULL_WINDOW_POSITIONS)
        first = self._attempt(samples, window, language, checkpoint)
        settled = first.confidence >= _RETRY_BELOW or first.language != language
        if settled or not first.hypotheses or window == FULL_WINDOW_POSITIONS:
            return first
        second = self._attempt(samples, FULL_WINDOW_POSITIONS, language, checkpoint)
        return max(first, second, key=lambda transcript: transcript.confidence)

    def _attempt(
        self, samples: Samples, window: int, language: Language, checkpoint: Callable[[], None]
    ) -> Transcript:
        heard = self._network.encode(samples, window)
        prompt = self._special("startoftranscript", language, "transcribe", "notimestamps")
        step = self._network.decode(heard, [prompt], None, [0])
        # What Whisper expects after the first token is a language, or the mark for no speech.
        opening = np.exp(step.scores[0, 0])
        english, czech = opening[self._special("en")].sum(), opening[self._special(*_SLAVIC)].sum()
        sounds_like: Language = "cs" if czech > english else "en"
        certainty = float(max(english, czech) / (english + czech))
        paths = beam_search(
            self._network,
            heard,
            step,
            end_token=self._special("endoftext")[0],
            audio_positions=positions_in(samples),
            checkpoint=checkpoint,
        )
        best = paths[0]
        hypotheses = tuple(Hypothesis(self._text(path.tokens), sum(path.scores)) for path in paths)
        confidence = math.exp(best.mean_score) if best.finished else 0.0
        # The no-speech mark has two names in published tokenizers, but always this place.
        no_speech = opening[prompt[-1] - 1] > _NO_SPEECH_PROBABILITY
        if (no_speech and confidence < _DOUBT_BELOW) or not any(
            map(str.isalnum, hypotheses[0].text)
        ):
            return Transcript(sounds_like)
        words = self._words(best)
        return Transcript(
            sounds_like, certainty, hypotheses, words, confidence, confidence >= _DOUBT_BELOW
        )

    def _special(self, *names: str) -> list[int]:
        return [self._special_ids[f"<|{name}|>"] for name in names]

    def _text(self, tokens: tuple[int, ...]) -> str:
        return " ".join(self._tokenizer.decode(list(tokens)).split())

    def _words(self, path: Beam) -> tuple[Word, ...]:
        """A word lasts from where its first token attended to where the next word's did."""
        count = len(path.tokens) - path.finished
        positions = np.sort([*path.positions, path.positions[-1]])
        times = (positions * SAMPLES_PER_POSITION / SPEECH_RATE_HZ).tolist()
        starts = [
            at
            for at in range(1, count)
            if self._tokenizer.decode([path.tokens[at]]).startswith(" ")
        ]
        return tuple(
            Word(self._text(path.tokens[a:b]), times[a], times[b], math.exp(sum(path.scores[a:b])))
            for a, b in itertools.pairwise([0, *starts, count])
        )


def _prepare(source: Path, folder: Path) -> None:
    from dragoman.asr.whisper.convert import convert

    convert(source, folder)
    # Its first run stores the encoded silence.
    WhisperNetwork(folder)
