"""What all voices share: text in its spoken form, a sentence at a time."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from dragoman.audio.samples import Audio, joined, silence
from dragoman.languages import Language
from dragoman.models.cache import ModelChoice
from dragoman.text.spoken import spoken_form

_SENTENCE_GAP_S = 0.25
# The engines' time and memory grow faster than the length of a sentence.
_LONGEST_SENTENCE = 300
# Loud enough for a speakerphone, with room for a codec's overshoot.
_PEAK = 0.7


class Voice(Protocol):
    def synthesise(self, sentence: str) -> Audio: ...


@dataclass(frozen=True)
class Synthesiser:
    voice: Voice
    language: Language
    model: ModelChoice

    def speak(self, text: str) -> Audio:
        return joined(self.sentences(text))

    def sentences(self, text: str) -> Iterator[Audio]:
        """Each starts with its first sound, since a voice's leading silence is pure delay."""
        for sentence in re.split(r"(?<=[.?!])\s+", spoken_form(text, self.language)):
            for part in textwrap.wrap(sentence, _LONGEST_SENTENCE):
                if any(map(str.isalpha, part)):
                    samples = self.voice.synthesise(part).resampled().trimmed().samples
                    gain = np.float32(_PEAK / np.abs(samples).max(initial=1e-6))
                    yield joined([Audio(samples * gain), silence(_SENTENCE_GAP_S)])
