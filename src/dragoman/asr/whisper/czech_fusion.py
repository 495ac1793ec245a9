"""The Czech language model's say in Whisper's search.

Whisper writes Czech a few letters at a time, and mostly errs by a letter or two. By the end of such
a word the right spelling has left the beam, so a path pays as soon as no likely word begins like it.
"""

import math
import re
from bisect import bisect_left

import numpy as np

from dragoman.asr.domain import PERSON, PLACE, Domain
from dragoman.asr.whisper.fusion import Fusion
from dragoman.lm_bootstrap.model import State
from dragoman.names.declension import CASES
from dragoman.names.medicines import all_medicines

# All in base 10, as in `Fusion`.
_ORDINARY_WORD = -3.5
_NAME_BY_FAME = (-4.5, -3.8, -3.0, -2.3)
_UNLISTED_NAME = -5.0
_UNKNOWN_WORD = -8.5
_LETTERS = re.compile(r"[^\W\d_]+")


class CzechFusion(Fusion):
    def __init__(self, domain: Domain, weight: float) -> None:
        super().__init__(domain.lm, weight, "cs")
        self._names = {
            medicine.form(case).lower(): _NAME_BY_FAME[1]
            for medicine in all_medicines()
            for case in CASES
        }
        for place in sorted(domain.gazetteer.places, key=lambda place: place.fame):
            words = _LETTERS.findall(" ".join(place.forms).lower())
            self._names.update(dict.fromkeys(words, _NAME_BY_FAME[place.fame]))
        any_place = self._lm.step((), PLACE)[0]
        scores = {word: any_place + share for word, share in self._names.items()}
        scores.update(zip(self._lm.words, self._lm.word_scores.tolist(), strict=True))
        self._spellings = sorted(scores)
        self._mass_before = np.cumsum([0, *(10 ** scores[word] for word in self._spellings)])

    def within_word(self, letters: str) -> float:
        if not (begun := _LETTERS.match(letters.lower())):
            return 0.0
        # A token may end inside a letter, which then decodes as U+FFFD.
        is_whole = letters[begun.end() :].strip("\ufffd")
        after_last = begun[0] + (" " if is_whole else "\uffff")
        first, last = (bisect_left(self._spellings, text) for text in (begun[0], after_last))
        mass = self._mass_before[last] - self._mass_before[first] + 10**_UNKNOWN_WORD
        return min(math.log10(mass) - _ORDINARY_WORD, 0) * self._weight

    def _after_word(self, state: State, written: str) -> tuple[float, State]:
        total = 0.0
        for word in self._normalizer.words(written):
            score, after = self._lm.step(state, word)
            ways = [(score if word in self._lm else _UNKNOWN_WORD, after)]
            if word in self._names or (written[0].isupper() and state != self.start):
                score, after = self._lm.step(state, PLACE if word in self._names else PERSON)
                ways.append((score + self._names.get(word, _UNLISTED_NAME), after))
            score, state = max(ways)
            total += score - _ORDINARY_WORD
        return total * self._weight, self._next_state(state, written)
