"""What is read sign by sign: booking codes, e-mail and web addresses."""

# ruff: noqa: SIM905

import re
from collections.abc import Callable

from dragoman.languages import Language
from dragoman.text.numbers import czech_words, english_words

_CZECH_LETTERS = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyzčřšž",
        "á,bé,cé,dé,é,ef,gé,há,í,jé,ká,el,em,en,ó,pé,kvé,er,es,té,ú,vé,dvojité vé,iks,ypsilon,zet,"
        "čé,eř,eš,žet".split(","),
        strict=True,
    )
)
_SIGNS: dict[Language, dict[str, str]] = {
    "en": {"@": "at", ".": "dot", "-": "dash", "_": "underscore", "/": "slash", "+": "plus"},
    "cs": {
        "@": "zavináč",
        ".": "tečka",
        "-": "pomlčka",
        "_": "podtržítko",
        "/": "lomeno",
        "+": "plus",
    },
}
_DIGIT_BY_DIGIT = {"en": english_words.digit_by_digit, "cs": czech_words.digit_by_digit}
_CARDINAL: dict[Language, Callable[[int], str]] = {
    "en": english_words.cardinal,
    "cs": czech_words.cardinal,
}
_ADDRESS = re.compile(
    r"(?<![\w.+-])(?:[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|(?:(?i:https?://|www\.)[\w-]+(?:\.[\w-]+)+"
    r"|[\w-]+(?:\.[\w-]+)*\.(?:cz|com|eu|org|net|info|sk|de|uk)\b)(?:/[\w./-]*\w)?)"
)
# Letters and digits in one word; a hyphen joins them only after a few capitals: "AB-1234".
CODE = r"\b(?:[A-Z]{1,3}-[0-9]{3}[^\W_]*|(?=[^\W_]*[0-9])(?=[0-9]*[^\W\d_])[^\W_]+)"
_RUNS = re.compile(r"[0-9]+|[^\W\d_]+|.")


def spell_letters(letters: str, language: Language) -> str:
    if language == "en":
        return " ".join(letters.upper())
    return " ".join(_CZECH_LETTERS.get(letter, letter) for letter in letters.lower())


def spell_code(code: str, language: Language) -> str:
    """The digits of a short code, a seat or a road, are a number: "dvanáct á", "D eleven"."""
    runs = _RUNS.findall(code.replace("-", ""))
    parts = []
    for run in runs:
        if not run.isdecimal():
            is_word = len(run) > 3 and not run.isupper()
            parts.append(run if is_word else spell_letters(run, language))
        elif len(runs) == 2 and len(run) <= 2 and run[0] != "0":
            parts.append(_CARDINAL[language](int(run)))
        else:
            parts.append(_DIGIT_BY_DIGIT[language](run))
    return " ".join(parts)


def spell_addresses(text: str, language: Language) -> str:
    def spell(run: str) -> str:
        if run.isdecimal():
            return _DIGIT_BY_DIGIT[language](run)
        if run.lower() == "www" and language == "cs":
            return "vé vé vé"
        if run.isalpha() and (len(run) <= 2 or run.lower() == "www"):
            return spell_letters(run, language)
        return _SIGNS[language].get(run, run)

    def address(match: re.Match[str]) -> str:
        return " ".join(map(spell, _RUNS.findall(re.sub("(?i)^https?://", "", match[0]))))

    return _ADDRESS.sub(address, text)
