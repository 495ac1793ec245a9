"""Which language is spoken, from the audio and from whose turn it probably is."""

import math

from dragoman.asr.whisper.model import Opening
from dragoman.languages import Language

# Whisper takes much Czech for some third language, but hardly any English, so the two are level
# only where English is well ahead. In natural log odds, chosen on the unclear test recordings.
_LEAN_TO_CZECH, _STEEPNESS, _QUICK_SHARE = 2.8, 1.5, 0.25
# A hypothesis in the wrong language is guesswork, which shows in its mean log probability.
_WORDS_WEIGHT = 3.0


def czech_log_odds(opening: Opening, quick: Opening | None = None) -> float:
    """`quick` is what a smaller model made of the same audio."""
    own, other = (
        math.log((o.czech + 1e-9) / (o.english + 1e-9)) for o in (opening, quick or opening)
    )
    return _STEEPNESS * (own + _QUICK_SHARE * (other - own) + _LEAN_TO_CZECH)


def log_odds_from_words(english_confidence: float, czech_confidence: float) -> float:
    return _WORDS_WEIGHT * math.log((czech_confidence + 0.3) / (english_confidence + 0.3))


def likelier(log_odds: float) -> Language:
    return "cs" if log_odds > 0 else "en"


def probability_of(language: Language, log_odds: float) -> float:
    return (1 + math.tanh((log_odds if language == "cs" else -log_odds) / 2)) / 2
