"""Finding listed names among the words of a text, at a cost that does not grow with the list."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from dragoman.names.letters import Word, folded_words

Named = TypeVar("Named")

# Declension changes vowels and softens k, h, g and ch, so a word's other letters identify it.
_SKELETON = str.maketrans("kghzs", "cssss", "aeiouy")
# What endings add to a skeleton: Brnem, Petřinách, Starého, Starých; "muzeum" loses its m.
_ENDING_LETTERS = "ms"


def skeleton(folded_word: str) -> str:
    """The same for every case form of a word, and for few other words."""
    return folded_word.replace("ch", "s").translate(_SKELETON).rstrip(_ENDING_LETTERS)


class PhraseIndex(Generic[Named]):
    """With `inflected`, a hit only may be a case form of the name: the caller checks it."""

    def __init__(self, spellings: Iterable[tuple[str, Named]], inflected: bool = False) -> None:
        self._inflected = inflected
        self._named: dict[str, list[Named]] = {}
        self._longest: dict[str, int] = {}
        for spelling, named in spellings:
            if keys := self._keys(folded_words(spelling)):
                self._named.setdefault(" ".join(keys), []).append(named)
                self._longest[keys[0]] = max(len(keys), self._longest.get(keys[0], 0))

    def starting_at(self, words: Sequence[Word], at: int) -> Iterator[tuple[int, list[Named]]]:
        """The number of words and the names that they may spell, longest first."""
        longest = self._longest.get(self._keys([words[at].folded])[0], 0)
        keys = self._keys([word.folded for word in words[at : at + longest]])
        for length in range(len(keys), 0, -1):
            if named := self._named.get(" ".join(keys[:length])):
                yield length, named

    def _keys(self, folded: list[str]) -> list[str]:
        return [skeleton(word) for word in folded] if self._inflected else folded


def spells(words: Sequence[Word], spelling: str) -> bool:
    """Letter case and diacritics aside, and with no stop or comma that the name lacks."""
    marks = set(re.findall(r"[.,;:!?\n]", "".join(word.after for word in words[:-1])))
    return [word.folded for word in words] == folded_words(spelling) and marks <= set(spelling)
