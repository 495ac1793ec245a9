"""The domain language model's say in Whisper's search, a word at a time."""

import math
from functools import lru_cache

from dragoman.asr.domain import MEDICINE, PERSON, PLACE
from dragoman.languages import Language
from dragoman.lm_bootstrap.model import LanguageModel, State
from dragoman.names.medicines import find_medicines
from dragoman.text.normalize import Normalizer

# In base 10. An ordinary word's cost is given back, or the model would favour dropping words.
_ORDINARY_WORD = -2.5
_NAME_WITHIN_CLASS = -2.5


class Fusion:
    ranks_by_mean = True

    def __init__(self, lm: LanguageModel, weight: float, language: Language = "en") -> None:
        self.start: State = lm.sentence_start
        self._lm = lm
        self._weight = weight * math.log(10)
        self._normalizer = Normalizer(language)
        self.after_word = lru_cache(maxsize=20_000)(self._after_word)

    def _after_word(self, state: State, written: str) -> tuple[float, State]:
        """What to add to a path's log probability for a word as Whisper wrote it."""
        total = 0.0
        for word in self._normalizer.words(written):
            # All medicines are one word to the model, so it can't prefer one to another.
            is_medicine = MEDICINE in self._lm and find_medicines(word, "en")
            ways = [self._lm.step(state, MEDICINE if is_medicine else word)]
            if written[0].isupper() and not is_medicine:
                # Or a name's odd spelling would be pulled towards some common word.
                as_names = (self._lm.step(state, name) for name in (PLACE, PERSON))
                ways += [(score + _NAME_WITHIN_CLASS, after) for score, after in as_names]
            score, state = max(ways)
            total += score - _ORDINARY_WORD
        return total * self._weight, self._next_state(state, written)

    def within_word(self, letters: str) -> float:
        """The same for a word that is not yet whole. Whisper spells English well without help."""
        return 0.0

    def _next_state(self, state: State, written: str) -> State:
        return self.start if written.endswith((".", "?", "!")) else state
