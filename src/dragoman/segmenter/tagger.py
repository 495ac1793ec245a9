"""A left-to-right LSTM that says what follows each word, having seen up to three more."""

import re
import zlib
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dragoman.languages import Language

Floats = NDArray[np.float32]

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
        with np.load(weights_file) as saved:
            words = saved["vocabulary"].tobytes().decode().split("\n")
            self._weights: dict[str, Floats] = {
                name: saved[name].astype(np.float32) for name in saved if name != "vocabulary"
            }
        self._ids = {word: number for number, word in enumerate(words, END + 1)}

    def log_odds(self, written: Sequence[str]) -> Floats:
        """`[t, k]` scores each mark after word `t - k`. The last rows follow the text."""
        weights = self._weights
        ids, endings = np.array(
            features([*map(bare, written)], self._ids) + [(END, 0)] * LOOKAHEAD
        ).T
        embedded = weights["words.weight"][ids] + weights["endings.weight"][endings]
        # einsum and a product with a vector stay off the BLAS threads, which would go on spinning.
        inputs = np.einsum("te,ge->tg", embedded, weights["lstm.weight_ih_l0"])
        inputs += weights["lstm.bias_ih_l0"] + weights["lstm.bias_hh_l0"]
        recurrent = weights["lstm.weight_hh_l0"]
        states = np.zeros((len(inputs) + 1, recurrent.shape[1]), np.float32)
        cell = states[0]
        for at, given in enumerate(inputs):
            gates = (given + recurrent @ states[at]).reshape(4, -1)
            admit, forget, _, emit = (1 + np.tanh(gates / 2)) / 2
            cell = forget * cell + admit * np.tanh(gates[2])
            states[at + 1] = emit * np.tanh(cell)
        scores: Floats = np.einsum("th,mh->tm", states[1:], weights["marks.weight"])
        return (scores + weights["marks.bias"]).reshape(len(inputs), LOOKAHEAD + 1, len(Mark))


@cache
def built_in_tagger(language: Language) -> Tagger:
    return Tagger(BUILT_IN / f"{language}.npz")
