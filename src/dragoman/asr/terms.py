"""Unusual words that operators have taught the line, and which heard words sound like them."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.names.english_reading import read_text
from dragoman.names.sound_distance import as_codes, distances, sound_key

TERMS_FILE = "terms.json"
SHORTEST_KEY = 4
LONGEST_SPAN = 4
# In sound distance for each sound of the term: about one clear difference in four sounds.
SOUNDS_ALIKE = 0.3
# A mishearing may be a real word, which somebody else will say and mean.
_MISHEARING_COST = 0.08


class Term(NamedTuple):
    text: str
    # What the line wrote in its place, and what the kaldi engine's acoustic model spelled.
    mishearings: Sequence[str] = ()
    spellings: Sequence[str] = ()


class Likeness(NamedTuple):
    distance: float
    start: int
    end: int
    term: str


def read_terms(folder: Path) -> tuple[Term, ...]:
    path = folder / TERMS_FILE
    return tuple(Term(*term) for term in json.loads(path.read_bytes())) if path.exists() else ()


def write_terms(folder: Path, terms: Sequence[Term]) -> None:
    (folder / TERMS_FILE).write_text(json.dumps(terms))


def key_of(text: str) -> str:
    return sound_key(read_text(text))


class TermIndex:
    def __init__(self, terms: Sequence[Term]) -> None:
        sounds = {
            (key, term.text): 0 if text == term.text else _MISHEARING_COST
            for term in terms
            for text in (*term.mishearings, term.text)
            if len(key := key_of(text)) >= SHORTEST_KEY
        }
        self._texts = [text for _, text in sounds]
        self._costs = np.array(list(sounds.values()))
        self._lengths = np.array([len(key) for key, _ in sounds])
        self._codes = as_codes([key for key, _ in sounds] or ["a"])

    def near(self, words: Sequence[str], within: float = SOUNDS_ALIKE) -> list[Likeness]:
        """Each span of words that sounds like some term, the closest first."""
        return sorted(self._likenesses(words, within)) if self._texts else []

    def _likenesses(self, words: Sequence[str], within: float) -> Iterator[Likeness]:
        for start in range(len(words)):
            for end in range(start + 1, min(start + LONGEST_SPAN, len(words)) + 1):
                if len(key := key_of(" ".join(words[start:end]))) >= SHORTEST_KEY - 1:
                    costs = distances(key, self._codes) / self._lengths + self._costs
                    if (least := float(costs.min())) <= within:
                        yield Likeness(least, start, end, self._texts[costs.argmin()])
