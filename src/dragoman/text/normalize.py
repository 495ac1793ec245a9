"""Speech normalisation (Cífka 2016, 2.2.1): text as a recogniser would write it down."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Literal

from dragoman.languages import Language
from dragoman.text.spoken import spell_numbers

HESITATION = "_EHM_HMM_"

_HESITATIONS: dict[Language, re.Pattern[str]] = {
    "en": re.compile(r"u+h+m*|u+m+|er|e+r+m+|e+hm+|h+m+|m+h+m+|mmm*m"),
    "cs": re.compile(r"e+h+m*|h+m+|m+h+m+|mmm*m|e{2,}|é+|e+m+m"),
}
_ANNOTATIONS = {
    "noise": "_NOISE_",
    "cough": "_NOISE_",
    "laugh": "_LAUGH_",
    "laughter": "_LAUGH_",
    "breath": "_INHALE_",
    "inhale": "_INHALE_",
    "sil": "_SIL_",
    "hum": HESITATION,
}
_ANNOTATION = re.compile(rf"[(\[]({'|'.join(_ANNOTATIONS)})[)\]]", re.IGNORECASE)
_SYMBOLS = {symbol.lower(): symbol for symbol in _ANNOTATIONS.values()}
CLASS_TOKEN = r"<[a-z][a-z_]+>"
_DIGIT = re.compile(r"[\d¼½¾]")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*(?:(?:st|nd|rd|th)\b)?")
_PLAIN_MARKS = str.maketrans("’‘`´ʼ‐‑", "'''''--", "\xad\u200b\ufeff")


@dataclass(frozen=True)
class Options:
    """The defaults are the procedure of 2.2.1; the choices are those of appendix A.2.1."""

    lowercase: bool = True  # Otherwise upper case.
    numbers: Literal["convert", "keep", "remove"] = "convert"
    hyphens: bool = False
    punctuation: bool = False
    nonspeech: bool = True  # "uh" becomes the hesitation symbol.
    keep_nonspeech: bool = False  # Symbols such as _NOISE_ stay.
    transcription: bool = False  # Marks such as "(laugh)" become symbols, which stay.


DEFAULT_OPTIONS = Options()


def normalize(text: str, language: Language, options: Options = DEFAULT_OPTIONS) -> str:
    """Words with one space between them. A class token such as `<place>` is a word."""
    return " ".join(Normalizer(language, options).words(text))


class Normalizer:
    """Remembers what became of each piece of text between spaces, which makes a corpus quick."""

    _MOST_REMEMBERED = 200_000

    def __init__(self, language: Language, options: Options = DEFAULT_OPTIONS) -> None:
        self._language = language
        self._options = options
        self._known: dict[str, list[str]] = {}

    def words(self, text: str) -> list[str]:
        if not text.isascii():
            text = unicodedata.normalize("NFC", text.translate(_PLAIN_MARKS))
        if self._options.transcription:
            text = _ANNOTATION.sub(lambda mark: f" {_ANNOTATIONS[mark[1].lower()]} ", text)
        if self._options.numbers != "keep" and _DIGIT.search(text):
            convert = self._options.numbers == "convert"
            text = spell_numbers(text, self._language) if convert else _NUMBER.sub(" ", text)
        known = self._known
        words: list[str] = []
        for piece in text.split():
            words += known.get(piece) or self._learn(piece)
        return words

    def _learn(self, piece: str) -> list[str]:
        if len(self._known) >= self._MOST_REMEMBERED:
            self._known.clear()
        tokens = _token_pattern(self._options).findall(piece.lower())
        self._known[piece] = words = [word for token in tokens if (word := self._word(token))]
        return words

    def _word(self, token: str) -> str | None:
        options = self._options
        if symbol := _SYMBOLS.get(token):
            kept = options.keep_nonspeech or options.transcription
            return symbol if kept or (options.nonspeech and symbol == HESITATION) else None
        if options.nonspeech and _HESITATIONS[self._language].fullmatch(token):
            return HESITATION
        return token if options.lowercase or token[0] == "<" else token.upper()


@cache
def _token_pattern(options: Options) -> re.Pattern[str]:
    inner = "['-]" if options.hyphens else "'"
    word = rf"[^\W_]+(?:(?:{inner}|(?<=\d)[.,:](?=\d))[^\W_]+)*"
    mark = r"|[^\w\s]" if options.hyphens else r"|[^\w\s-]"
    return re.compile("|".join([*_SYMBOLS, CLASS_TOKEN, word]) + mark * options.punctuation)
