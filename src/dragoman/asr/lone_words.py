"""A lone yes or no, which is far likelier on this line than Whisper expects of so short a sound."""

import math
from dataclasses import replace

from dragoman.asr.language import czech_log_odds, probability_of
from dragoman.asr.recogniser import Hypothesis, Transcript, Word
from dragoman.asr.whisper.hearing import Beam
from dragoman.asr.whisper.model import Opening
from dragoman.audio.samples import SPEECH_RATE_HZ
from dragoman.languages import Language

_ANSWERS: dict[Language, tuple[str, str]] = {"en": ("Yes.", "No."), "cs": ("Ano.", "Ne.")}
_LONGEST_S = 1.2
_SETTLED_FROM = 0.65
# In natural logarithms: the favour shown to these words, and the lead of a yes over a no.
_FAVOUR, _CLEAR_LEAD = 2.0, 2.0
# So short a sound says little of its language, so whose turn it is counts for more.
_TURN_WEIGHT = 2.0


def as_lone_answer(opening: Opening, heard: Transcript, czech_expected: float) -> Transcript:
    """`heard`, unless that is doubtful and one of the answers fits about as well."""
    duration_s = len(opening.samples) / SPEECH_RATE_HZ
    if duration_s > _LONGEST_S or not heard.text or heard.confidence >= _SETTLED_FROM:
        return heard
    odds = czech_log_odds(opening) + _TURN_WEIGHT * czech_expected
    priors = {language: math.log(probability_of(language, odds) + 1e-9) for language in _ANSWERS}
    scored = []
    for language, answers in _ANSWERS.items():
        hearing = replace(opening.hearing, language=language)
        endings = [(0, [*hearing.vocabulary.encode(a), hearing.vocabulary.end]) for a in answers]
        yes, no = (sum(scores) + priors[language] for scores in hearing.score(Beam(), endings))
        scored += [(yes, True, answers[0], language), (no, False, answers[1], language)]
    score, is_yes, text, language = max(scored)
    opposite = max(other for other, says_yes, _, _ in scored if says_yes != is_yes)
    to_beat = heard.hypotheses[0].log_probability + priors[heard.language]
    if score + _FAVOUR < to_beat or score < opposite + _CLEAR_LEAD:
        return heard
    return Transcript(
        language,
        probability_of(language, odds),
        (Hypothesis(text, score),),
        (Word(text, 0, duration_s, _SETTLED_FROM),),
        _SETTLED_FROM,
        confident=True,
    )
