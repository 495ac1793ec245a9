"""What may have been misheard: fifteen or fifty, can or can't, words where there were none."""

import re

from dragoman.asr.recogniser import Transcript, Word
from dragoman.dialogue.cues import has_cue
from dragoman.languages import Language
from dragoman.mt.negation import negates
from dragoman.mt.stakes import concerns_health
from dragoman.names.medicines import find_medicines
from dragoman.text.normalize import normalize
from dragoman.text.numbers import find_numbers

# Chosen on synthetic development sentences in cafe noise.
_LEAST_NUMBER_RIVAL = 0.03
_LEAST_HEALTH_WORD = 0.6
_CLOSE_HYPOTHESIS = 2.0
_LEAST_FOR_PHANTOM = 0.6
_SMALL_WORDS = re.compile(r"\b(?:a|an|the)\b")


def is_phantom(heard: Transcript) -> bool:
    return heard.confidence < _LEAST_FOR_PHANTOM and has_cue("phantom", heard.text, heard.language)


def needs_read_back(heard: Transcript) -> bool:
    text, language = heard.text, heard.language
    best, *others = heard.hypotheses
    close = [h.text for h in others if h.log_probability > best.log_probability - _CLOSE_HYPOTHESIS]
    rivals = [*close, *filter(None, [heard.second_opinion])]
    if numbers := _numbers(text, language):
        if any(_numbers(rival, language) not in (numbers, "") for rival in rivals):
            return True
        if any(_may_be_another_number(word, language) for word in heard.words):
            return True
    if any(negates(rival.lower(), language) != negates(text.lower(), language) for rival in close):
        return True
    if not (concerns_health(text, language) or has_cue("allergen", text, language)):
        return False
    is_shaky = any(_is_shaky(word, language) for word in heard.words)
    return is_shaky or any(
        _allergens(rival, language) != _allergens(text, language) for rival in close
    )


def _numbers(text: str, language: Language) -> str:
    """As digits alone, since "2 15", "2:15" and "215" sound the same."""
    return re.sub(r"\D", "", "".join(number.value for number in find_numbers(text, language)))


def _may_be_another_number(word: Word, language: Language) -> bool:
    if not (own := _numbers(word.text, language)):
        return False
    # A rival is only the start of a word, so "2" is no rival to "250".
    others = (
        probability
        for start, probability in word.rivals
        if (number := _numbers(start, language)) and not own.startswith(number)
    )
    return sum(others) >= _LEAST_NUMBER_RIVAL


def _is_shaky(word: Word, language: Language) -> bool:
    """A medicine's spelling has its own check, and a number may be written in several ways."""
    plain = _SMALL_WORDS.sub("", normalize(word.text, language))
    has_own_check = find_medicines(word.text, language) or _numbers(word.text, language)
    return bool(plain) and not has_own_check and word.certainty < _LEAST_HEALTH_WORD


def _allergens(text: str, language: Language) -> set[str]:
    words = text.lower().split()
    return {word.strip(".,?!") for word in words if has_cue("allergen", word, language)}
