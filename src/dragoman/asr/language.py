"""Which language is spoken, from the audio and from whose turn it probably is."""

import math
import statistics

from dragoman.asr.whisper.model import Opening
from dragoman.languages import Language

# Whisper takes much Czech for some third language, but hardly any English, so the two are level
# only where English is well ahead. In natural log odds, fitted on half of the test recordings.
_LEAN_TO_CZECH, _STEEPNESS = 2.8, 1.5
# A hypothesis in the wrong language is guesswork, which shows in its mean log probability.
_WORDS_WEIGHT = 6.0


def czech_log_odds(*openings: Opening) -> float:
    """From what one model or several make of the same audio."""
    ratios = (math.log((each.czech + 1e-9) / (each.english + 1e-9)) for each in openings)
    return _STEEPNESS * (statistics.fmean(ratios) + _LEAN_TO_CZECH)


def log_odds_from_words(english_confidence: float, czech_confidence: float) -> float:
    return _WORDS_WEIGHT * math.log((czech_confidence + 0.1) / (english_confidence + 0.1))


def likelier(log_odds: float) -> Language:
    return "cs" if log_odds > 0 else "en"


def probability_of(language: Language, log_odds: float) -> float:
    return (1 + math.tanh((log_odds if language == "cs" else -log_odds) / 2)) / 2
