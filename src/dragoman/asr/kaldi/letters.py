"""The alphabet of the decoding graph, and what an acoustic model's scores spell by themselves."""

import string
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import numpy.typing as npt

# Natural logarithms of probabilities: a row for each frame, a column for each of LETTERS.
Scores = npt.NDArray[np.float32]

# The first means that a frame holds no new letter, and the second ends a word.
LETTERS = "_|'" + string.ascii_lowercase
BLANK, WORD_END = 0, 1
FRAME_S = 0.02


@dataclass(frozen=True)
class Spelled:
    """Frames from `start` up to `end` spell the text."""

    text: str
    start: int
    end: int

    def overlaps(self, other: "Spelled") -> bool:
        return self.start < other.end and other.start < self.end


def spelled_words(letters: list[int], alphabet: str = LETTERS) -> list[Spelled]:
    """The words of one letter a frame, by CTC's rule: repeats merge, and blanks drop out."""
    words, text, start, end, frame = [], "", 0, 0, 0
    for letter, run in groupby([*letters, WORD_END]):
        length = len(list(run))
        if letter == WORD_END and text:
            words.append(Spelled(text, start, end))
            text = ""
        elif letter > WORD_END:
            start, end = start if text else frame, frame + length
            text += alphabet[letter]
        frame += length
    return words


def greedy_words(scores: Scores) -> list[Spelled]:
    return spelled_words(scores.argmax(axis=1).tolist())


def greedy_text(scores: Scores) -> str:
    return " ".join(word.text for word in greedy_words(scores))
