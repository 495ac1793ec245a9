"""From the English words that a recogniser wrote to the places that sound like them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from dragoman.names.english_reading import read_text
from dragoman.names.place import Place
from dragoman.names.pronunciations import pronunciations
from dragoman.names.sound_distance import GAP, as_codes, distances, sound_key

# Tuned on tests/names/misheard.tsv, among 15,000 names.
_REWARD_PER_SOUND = 0.55
_FAME_PRIOR = (0.0, 0.6, 1.0, 1.25)
# Only the keys that share most pairs and triples of sounds with the query are aligned with it.
_SHORTLIST = 100
_COST_PER_GRAM, _GRAMS_PER_FAME = 0.3, 4.0
# The shortlist compares broad classes of consonants, and of vowels.
_BROAD = str.maketrans("bdgvwzSZCJmeo@", "ptkffsssssniua", "hy")
_NO_VOWELS = str.maketrans("", "", "aiu")
_LONGEST_KEY = 64


@dataclass(frozen=True)
class SpanMatch:
    """`words[start:end]` sound like the place."""

    start: int
    end: int
    place: Place
    score: float


class SoundIndex:
    def __init__(self, places: Iterable[Place]) -> None:
        self._places = list(places)
        keyed = [
            (key, number)
            for number, place in enumerate(self._places)
            for key in dict.fromkeys(sound_key(chain(*way)) for way in pronunciations(place))
            if len(key) <= _LONGEST_KEY
        ]
        self._place_of = np.array([number for _, number in keyed], np.intp)
        self._codes = as_codes([key for key, _ in keyed] or [""])
        self._lengths = np.array([len(key) for key, _ in keyed], np.intp)
        self._prior = np.array([_FAME_PRIOR[self._places[n].fame] for _, n in keyed], np.float32)
        holders = defaultdict(list)
        sizes = []
        for row, (key, _) in enumerate(keyed):
            sizes.append(len(grams := _grams(key)))
            for gram in grams:
                holders[gram].append(row)
        self._holders = {gram: np.array(rows, np.intp) for gram, rows in holders.items()}
        self._handicap = (
            _COST_PER_GRAM * np.array(sizes, np.float32) - _GRAMS_PER_FAME * self._prior
        )

    def search(self, heard_words: str, limit: int = 10) -> list[tuple[Place, float]]:
        """Best first. Each heard sound earns a little, each difference costs, and fame adds.

        Scores of different spans can be compared: a long, close match beats a short, exact one.
        """
        key = sound_key(read_text(heard_words))
        rows = self._shortlist(key) if 0 < len(key) <= _LONGEST_KEY else ()
        if not len(rows):
            return []
        costs = distances(key, self._codes[rows, : self._lengths[rows].max()])
        scores = _REWARD_PER_SOUND * GAP[list(key.encode())].sum() - costs + self._prior[rows]
        order = np.argsort(-scores, kind="stable")
        best: dict[int, float] = {}
        for number, score in zip(
            self._place_of[rows][order].tolist(), scores[order].tolist(), strict=True
        ):
            if len(best) >= limit:
                break
            best.setdefault(number, score)
        return [(self._places[number], score) for number, score in best.items()]

    def search_spans(
        self, words: Sequence[str], limit: int = 10, longest_span: int = 5
    ) -> list[SpanMatch]:
        """The best places for a sentence, best first, each with the span that suits it best."""
        matches = [
            SpanMatch(start, end, place, score)
            for start in range(len(words))
            for end in range(start + 1, min(start + longest_span, len(words)) + 1)
            for place, score in self.search(" ".join(words[start:end]), limit)
        ]
        best: dict[str, SpanMatch] = {}
        for match in sorted(matches, key=lambda match: -match.score):
            best.setdefault(match.place.name, match)
        return list(best.values())[:limit]

    def _shortlist(self, key: str) -> NDArray[np.intp]:
        holders = [self._holders[gram] for gram in _grams(key) if gram in self._holders]
        if not holders:
            return np.empty(0, np.intp)
        shared = np.bincount(np.concatenate(holders), minlength=len(self._handicap))
        distance = np.subtract(self._handicap, shared, dtype=np.float32)
        return np.argpartition(distance, min(_SHORTLIST, len(distance) - 1))[:_SHORTLIST]


def _grams(key: str) -> set[str]:
    broad = f"^{key.translate(_BROAD)}$"
    bare = broad.translate(_NO_VOWELS).upper()
    return {
        text[at : at + length]
        for text, length in ((broad, 2), (broad, 3), (bare, 2), (bare, 3))
        for at in range(len(text) - length + 1)
    }
