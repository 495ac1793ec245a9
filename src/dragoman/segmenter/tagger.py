"""A left-to-right LSTM that says what follows each word, having seen up to three more."""

import re
import zlib
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np

from dragoman.languages import Language
from dragoman.segmenter.lstm import Floats as Floats
from dragoman.segmenter.lstm import lstm_outputs, read_network

BUILT_IN = Path(__file__).with_name("builtin")
LOOKAHEAD = 3
ENDINGS = 2048
UNKNOWN, END = 0, 1


class Mark(IntEnum):
    NONE = 0
    COMMA = 1
    # A comma before a new main clause, where a translation may be cut.
    CLAUSE = 2
    STOP = 3
    QUESTION = 4


def bare(written: str) -> str:
    """What the network sees of a word. All figures look alike."""
    letters = re.sub(r"[^\w']", "", written.lower().replace("’", "'"))
    return "0" if re.match(r"\d", letters) else letters


def features(words: Sequence[str], ids: Mapping[str, int]) -> list[tuple[int, int]]:
    """Each bare word's id, and a hash of its ending, which is all that an unknown word has."""
    return [(ids.get(word, UNKNOWN), zlib.crc32(word[-3:].encode()) % ENDINGS) for word in words]


class Tagger:
    def __init__(self, weights_file: Path) -> None:
        words, self._weights = read_network(weights_file)
        self._ids = {word: number for number, word in enumerate(words, END + 1)}

    def knows(self, written: str) -> bool:
        return bare(written) in self._ids

    def log_odds(self, written: Sequence[str]) -> Floats:
        """`[t, k]` scores each mark after word `t - k`. The last rows follow the text."""
        weights = self._weights
        ids, endings = np.array(
            features([*map(bare, written)], self._ids) + [(END, 0)] * LOOKAHEAD
        ).T
        embedded = weights["words.weight"][ids] + weights["endings.weight"][endings]
        return lstm_outputs(embedded, weights, "marks").reshape(-1, LOOKAHEAD + 1, len(Mark))


@cache
def built_in_tagger(language: Language) -> Tagger:
    return Tagger(BUILT_IN / f"{language}.npz")
