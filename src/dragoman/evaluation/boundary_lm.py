"""Zhou et al.'s translation-boundary language model, choosing among each unit's translations."""

import math
from collections.abc import Sequence
from functools import cache

from dragoman.asr.domain import load_domain
from dragoman.config import Settings
from dragoman.lm_bootstrap.model import LanguageModel
from dragoman.mt.ctranslate import TravelModel
from dragoman.mt.lexicon import Lexicon
from dragoman.mt.loading import BUILT_IN
from dragoman.mt.reading import Reader
from dragoman.mt.sentences import tidy
from dragoman.names.places import Gazetteer
from dragoman.segmenter.stable_prefix import Translate
from dragoman.text.normalize import normalize

# A translation, and how many nats less likely it is than the best.
Candidate = tuple[str, float]

_BEAM = 5
# Set by judgement. The translation model has its own sense of Czech inside a unit, but sees
# nothing of the unit before.
_INSIDE_WEIGHT, _ACROSS_WEIGHT = 0.05, 0.5


def boundary_log_odds(lm: LanguageModel, before: Sequence[str], words: Sequence[str]) -> float:
    """The sum of log P(word | all history) - log P(word | history since the boundary), in nats."""
    history = before[-lm.order :]
    joined = lm.score([*history, *words], end=False) - lm.score(history, end=False)
    return math.log(10) * (joined - lm.score(words, start=False, end=False))


def choose(lm: LanguageModel, units: Sequence[Sequence[Candidate]]) -> list[str]:
    """For the units of one sentence, from left to right: what has been said stays."""
    chosen: list[str] = []
    before: list[str] = []

    def merit(candidate: Candidate) -> float:
        words = normalize(candidate[0], "cs").split()
        inside = math.log(10) * lm.score(words, start=False, end=False)
        across = boundary_log_odds(lm, before, words)
        return _INSIDE_WEIGHT * inside + _ACROSS_WEIGHT * across - candidate[1]

    for candidates in units:
        chosen.append(max(candidates, key=merit)[0])
        before += normalize(chosen[-1], "cs").split()
    return chosen


class Rescorer:
    """English to Czech. The rivals of the line's own choice come from the built-in model."""

    def __init__(self, settings: Settings, translate: Translate) -> None:
        self._translate = translate
        self._lm = load_domain(settings, "cs").lm
        self._model = TravelModel(BUILT_IN)
        self._reader = Reader(Gazetteer.load(), Lexicon.load(BUILT_IN))
        self._candidates = cache(self._find_candidates)

    def __call__(self, units: Sequence[str]) -> list[str]:
        """The translations of one sentence's units."""
        if len(units) == 1:
            return self._translate(units, "en")
        return choose(self._lm, [self._candidates(unit) for unit in units])

    def _find_candidates(self, unit: str) -> list[Candidate]:
        candidates = [(self._translate([unit], "en")[0], 0.0)]
        if text := tidy(unit, "en").rstrip(","):
            source = self._reader.read(text, "en", respell=True).slotted()
            guesses = self._model.translate([source.text], "en", _BEAM)[0]
            candidates += [
                (source.fill(guess.text, "cs"), guesses[0].log_probability - guess.log_probability)
                for guess in guesses
                if source.keeps_slots(guess.text)
            ]
        return candidates
