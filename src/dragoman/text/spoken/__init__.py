"""Text as a synthesiser must be given it: every digit, sign and abbreviation in words."""

import re
import unicodedata

from dragoman.languages import Language
from dragoman.text.numbers.finder import Kind
from dragoman.text.spoken import czech, czech_numbers, english
from dragoman.text.spoken.spelling import spell_addresses

_VULGAR_FRACTIONS = {"½": (",5", "1/2"), "¼": (",25", "1/4"), "¾": (",75", "3/4")}


def spoken_form(text: str, language: Language) -> str:
    """Words, letter case and sentence punctuation stay. No digit remains."""
    text = spell_addresses(_plain(text, language), language)
    spell_out = english.spell_out if language == "en" else czech.spell_out
    return " ".join(spell_out(text).split())


def spell_numbers(text: str, language: Language) -> str:
    """Only the numbers, with their units and signs."""
    spell = english.spell_numbers if language == "en" else czech.spell_numbers
    return spell(_plain(text, language))


def number_in_words(
    value: str, language: Language, before: str = "", after: str = "", kind: Kind = "cardinal"
) -> str:
    """A `Number.value`, in the form that the text before and after it asks for.

    The text itself is left to `spoken_form`, which mends "v dvě" to "ve dvě".
    """
    if language == "en":
        return english.number_in_words(value, before, after, kind == "ordinal")
    return czech_numbers.number_in_words(value, before, after, kind == "ordinal")


def _plain(text: str, language: Language) -> str:
    """ASCII digits and ordinary spaces."""
    if text.isascii():
        return text

    def fraction(match: re.Match[str]) -> str:
        decimals, alone = _VULGAR_FRACTIONS[match[2]]
        point = decimals.replace(",", ".") if language == "en" else decimals
        return match[1] + point if match[1] else alone

    text = unicodedata.normalize("NFKC", re.sub("(?:([0-9]) ?)?([½¼¾])", fraction, text))
    return "".join(str(unicodedata.digit(each)) if each.isdigit() else each for each in text)
