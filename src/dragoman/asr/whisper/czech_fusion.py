"""The Czech language model's say in Whisper's search.

Whisper writes Czech a few letters at a time, and mostly errs by a letter or two. By the end of such
a word the right spelling has left the beam, so a path pays as soon as no word begins like it.
Frequent words get no favour: that made Whisper break rare words up into common ones.
"""

import math
import re
from bisect import bisect_left

import numpy as np

from dragoman.asr.domain import PLACE, Domain
from dragoman.asr.whisper.fusion import Fusion
from dragoman.lm_bootstrap.model import State
from dragoman.names.declension import CASES
from dragoman.names.medicines import all_medicines

# In base 10, as the model's scores are. From a rare word down to an unknown one the cost grows.
RARE_WORD, UNKNOWN_WORD = -6.0, -8.5
_NAME_BY_FAME = (-7.0, -6.3, -5.7, -5.0)
_NON_WORD_COST, _CONTEXT_GAIN = 1.9, 0.4
_LETTERS = re.compile(r"[^\W\d_]+")


class CzechFusion(Fusion):
    # A path could raise its mean by stammering through easy tokens.
    ranks_by_mean = False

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
        spellings = [*self._lm.words, *self._names]
        order = sorted(range(len(spellings)), key=spellings.__getitem__)
        self._spellings = [spellings[at] for at in order]
        scores = np.concatenate([[-np.inf], self._lm.word_scores, [*self._names.values()]])
        self._mass_before = np.cumsum(10 ** scores[np.array([-1, *order]) + 1])

    def score(self, state: State, word: str) -> tuple[float, State]:
        """The model's, for which a name in any of its forms is a word too."""
        score, after = self._lm.step(state, word)
        ways = [(score if word in self._lm else UNKNOWN_WORD, after)]
        if word in self._names:
            score, after = self._lm.step(state, PLACE)
            ways.append((self._names[word] + score - self._lm.step((), PLACE)[0], after))
        return max(ways)

    def within_word(self, letters: str) -> float:
        if not (begun := _LETTERS.match(letters.lower())):
            return 0.0
        # A token may end inside a letter, which then decodes as U+FFFD.
        is_whole = letters[begun.end() :].strip("\ufffd")
        after_last = begun[0] + (" " if is_whole else "\uffff")
        first, last = (bisect_left(self._spellings, text) for text in (begun[0], after_last))
        mass = self._mass_before[last] - self._mass_before[first] + 10**UNKNOWN_WORD
        return -_cost(math.log10(mass)) * self._weight

    def _after_word(self, state: State, written: str) -> tuple[float, State]:
        total = 0.0
        for word in self._normalizer.words(written):
            alone, (in_context, state) = self.score((), word)[0], self.score(state, word)
            total += _CONTEXT_GAIN * max(in_context - alone, 0) - _cost(alone)
        return total * self._weight, self._next_state(state, written)


def _cost(score: float) -> float:
    return _NON_WORD_COST * min(max(RARE_WORD - score, 0) / (RARE_WORD - UNKNOWN_WORD), 1)
