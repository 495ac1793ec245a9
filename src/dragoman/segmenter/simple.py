"""The methods that look at one word at a time, and `@` marks (Ryšlink 2022, 4.1 to 4.3, 4.8)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dragoman.languages import Language
from dragoman.segmenter.punctuation import WRITTEN_MARKS
from dragoman.segmenter.stream import Word

SPLIT_SIGN = "@"
# Shorter gaps are the closures of consonants.
_LEAST_PAUSE_S = 0.15


@dataclass(frozen=True)
class AfterWords:
    ends_unit: Callable[[Word], bool]
    lookahead: int | None = 0

    def cuts(self, words: Sequence[Word], language: Language) -> list[int]:
        return [at for at, word in enumerate(words[:-1], 1) if self.ends_unit(word)]


def is_punctuated(word: Word) -> bool:
    return word.text.rstrip("\"')“”").endswith(tuple(WRITTEN_MARKS))


def is_before_silence(word: Word) -> bool:
    """Where the recogniser gives no pauses, its marks tell of them."""
    return is_punctuated(word) if word.pause_s is None else word.pause_s >= _LEAST_PAUSE_S


def read_annotation(text: str) -> tuple[list[Word], list[int]]:
    """The words and the cuts. Only a sign that stands alone counts, as an address holds one too."""
    words: list[Word] = []
    cuts = set()
    for token in text.split():
        if token == SPLIT_SIGN:
            cuts.add(len(words))
        else:
            words.append(Word(token))
    return words, sorted(cuts - {0, len(words)})
