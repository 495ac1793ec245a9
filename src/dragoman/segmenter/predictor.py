"""A left-to-right LSTM over English words and parts of speech that foresees another method's cuts.

It is the interpreter paper's predictor, with an output for each lookahead that Ryšlink tries.
"""

import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from dragoman.errors import DragomanError
from dragoman.segmenter.grammar import TAGS, usual_tags
from dragoman.segmenter.lstm import lstm_outputs, read_network
from dragoman.segmenter.simple import is_punctuated
from dragoman.segmenter.stream import Word
from dragoman.segmenter.tagger import bare

LOOKAHEADS = range(1, 6)
UNKNOWN = 0


def features(words: Sequence[Word], ids: Mapping[str, int]) -> list[tuple[int, int]]:
    """Each word's id, and one for its part of speech with or without a mark after it."""
    return [
        (ids.get(bare(word.text), UNKNOWN), 2 * TAGS.index(tag) + is_punctuated(word))
        for word, tag in zip(words, usual_tags([word.text for word in words]), strict=True)
    ]


class Predictor:
    def __init__(self, weights_file: Path) -> None:
        fault = f"{weights_file} is no model of `dragoman eval learn`"
        try:
            vocabulary, self._weights = read_network(weights_file)
        except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
            raise DragomanError(fault) from error
        if "cuts.weight" not in self._weights:
            raise DragomanError(fault)
        self._ids = {word: number for number, word in enumerate(vocabulary, UNKNOWN + 1)}

    def cuts(self, lookahead: int, words: Sequence[Word]) -> list[int]:
        ids, tags = np.array(features(words, self._ids)).T
        embedded = np.hstack(
            [self._weights["words.weight"][ids], self._weights["tags.weight"][tags]]
        )
        log_odds = lstm_outputs(embedded, self._weights, "cuts")[lookahead:, lookahead - 1]
        return [at for at, odds in enumerate(log_odds, 1) if odds > 0]
