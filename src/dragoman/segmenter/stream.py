"""What a segmenter takes and gives."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from dragoman.languages import Language


@dataclass(frozen=True)
class Word:
    """As written, with any punctuation after it. The pause after it is None where it is unknown."""

    text: str
    pause_s: float | None = None


class Segmenter(Protocol):
    @property
    def lookahead(self) -> int | None:
        """How many words after a cut may decide it. None for a method that needs the whole turn."""

    def cuts(self, words: Sequence[Word], language: Language) -> list[int]:
        """For punctuated words: how many lie before each cut, rising. The end is not a cut."""


def words_in(text: str) -> list[Word]:
    return [Word(word) for word in text.split()]


def text_of(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def units_of(words: Sequence[Word], cuts: Sequence[int]) -> list[Sequence[Word]]:
    return [words[start:end] for start, end in itertools.pairwise([0, *cuts, len(words)]) if end]
