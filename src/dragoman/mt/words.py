"""Words and their stems, as the lexicon and the checks count them."""

import re
from functools import lru_cache

from dragoman.languages import Language
from dragoman.mt.model_text import SLOT

WORD = re.compile(r"(?<!\w)[^\W\d_]+(?:'[^\W\d_]+)*(?!\w)")

_ENGLISH_ENDING = re.compile(r"(?<=\w{3})(?:ie[sd]|ing|e[sd]|(?<!s)s|[ey])$")
_CZECH_ENDING = re.compile(
    r"(?<=\w{3})(?:[eíýá]ch|[aeěýí]mi|[éí]ho|[éí]mu|ovi|[eěíá]?[mt]e|[ůáeéýí]m|ou|ují?"
    r"|[aeěi][lt][aioy]?|[aáeéěiíouůyý])$"
)
_SHORT_VOWELS = str.maketrans("áéěíóúůý", "aeeiouuy")


def words_of(model_text: str) -> list[str]:
    return WORD.findall(SLOT.sub(" ", model_text))


@lru_cache(maxsize=1 << 16)
def stem(word: str, language: Language) -> str:
    """Crude, and meant only to bring the forms of one word together."""
    if language == "en":
        return _ENGLISH_ENDING.sub("", word.removesuffix("'s"))
    if word.startswith("ne") and len(word) > 4:
        return "ne" + stem(word[2:], language)
    return _CZECH_ENDING.sub("", word)[:6].translate(_SHORT_VOWELS)
