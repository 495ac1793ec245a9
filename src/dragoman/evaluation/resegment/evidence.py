"""Cheap signs that a span of the output is a given segment, and that a place is a cut."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process

from dragoman.evaluation.resegment.encoder import Encoder
from dragoman.evaluation.resegment.lattice import Places, Table
from dragoman.evaluation.resegment.mwer import Segments, mwer_cuts, plain
from dragoman.languages import LANGUAGES
from dragoman.segmenter.punctuation import mark_probabilities
from dragoman.segmenter.stream import Word
from dragoman.segmenter.tagger import Mark, built_in_tagger

_SENTENCE_END = re.compile(r"[.?!…。？！][\"'“”»)\]]*$")
_LEAST_KNOWN_SHARE = 0.5
# Below these, two words are no more alike than any two.
_CHANCE_MEANING, _CHANCE_SPELLING = 0.4, 0.5
_LEAST_GLOSS_LIKENESS = 0.7
_GLOSS_ROWS = 1000


class Side:
    """The output's words against the segments of one text: the reference, or the source."""

    def __init__(self, words: Sequence[str], segments: Segments, encoder: Encoder) -> None:
        self.segments = segments
        self._words = [plain(word) for word in words]
        self._theirs = [[plain(word) for word in segment] for segment in segments]
        kinds = sorted({*self._words, *(word for segment in self._theirs for word in segment)})
        self._numbers = {word: number for number, word in enumerate(kinds)}
        self._vectors = encoder.sentence_vectors(kinds)
        self._letters = np.cumsum([0, *(len(word) + 1 for word in self._words)])
        self._their_letters = [len(" ".join(segment)) + 1 for segment in self._theirs]
        self._stretch = self._letters[-1] / sum(self._their_letters)

    def rough_cuts(self) -> list[int]:
        """By word errors, once each word is the likest of theirs, be it in another language."""
        theirs = sorted({word for segment in self._theirs for word in segment})
        glosses = dict(zip(theirs, theirs, strict=True))
        ours = sorted(set(self._words) - set(theirs))
        their_vectors = self._of(theirs).T
        for start in range(0, len(ours), _GLOSS_ROWS):
            some = ours[start : start + _GLOSS_ROWS]
            for word, row in zip(some, self._of(some) @ their_vectors, strict=True):
                glosses[word] = theirs[row.argmax()] if row.max() > _LEAST_GLOSS_LIKENESS else word
        return mwer_cuts([glosses[word] for word in self._words], self._theirs)

    def signs(self, number: int, starts: Places, ends: Places) -> dict[str, Table]:
        """For the segment of that number, and each span from one of `starts` to one of `ends`."""
        first, theirs = starts[0], self._theirs[number]
        ours = self._words[first : ends[-1]]
        letters = (self._letters[ends] - self._letters[starts][:, None]).clip(0)
        expected = self._their_letters[number] * self._stretch
        # Gale and Church: the variance of a translation's length grows with that length.
        signs = {"length": -abs(letters - expected) / np.sqrt(letters + expected + 10)}
        if not (ours and theirs):
            return signs
        meaning = self._of(ours) @ self._of(theirs).T
        spelling = process.cdist(ours, theirs, scorer=fuzz.ratio) / 100
        for name, likeness in (
            ("meaning", _above(meaning, _CHANCE_MEANING)),
            ("spelling", _above(spelling, _CHANCE_SPELLING)),
        ):
            found = np.cumsum([0, *likeness.max(1)])
            signs[f"{name} found"] = found[ends - first] - found[starts - first][:, None]
            covered = signs[f"{name} covered"] = np.zeros(letters.shape)
            for row, start in zip(covered, starts, strict=True):
                so_far = np.maximum.accumulate(likeness[start - first :]).sum(1)
                row[:] = np.append(0, so_far)[(ends - start).clip(0)]
        alike = np.pad(_above(np.maximum(meaning, spelling), _CHANCE_SPELLING), ((0, 1), (0, 0)))
        signs["edges"] = alike[starts - first, 0][:, None] + alike[ends - first - 1, -1]
        return signs

    def _of(self, words: Sequence[str]) -> Table:
        return np.asarray(self._vectors[[self._numbers[word] for word in words]])


def _above(likeness: Table, chance: float) -> Table:
    return np.asarray(((likeness - chance) / (1 - chance)).clip(0) ** 2)


def sentence_ends(segments: Segments) -> list[bool]:
    """Subtitles break off in mid-sentence. Where next to no line has a mark, that can't be told."""
    marked = [bool(_SENTENCE_END.search(" ".join(segment[-1:]))) for segment in segments]
    return marked if sum(marked) > len(marked) / 10 else [True] * len(marked)


def cut_signs(words: Sequence[str]) -> dict[str, Table]:
    """That a sentence ends after each number of words, from none to all."""
    signs = {
        "full stop": np.array([0.0, *(bool(_SENTENCE_END.search(word)) for word in words)]),
        "capital": np.array([*(word.lstrip("\"„“'(")[:1].isupper() for word in words), 0.0]),
    }
    known = {each: np.mean([*map(built_in_tagger(each).knows, words)]) for each in LANGUAGES}
    language = max(known, key=known.__getitem__)
    if known[language] >= _LEAST_KNOWN_SHARE:
        marks = mark_probabilities([*map(Word, words)], language).astype(np.float64)
        ends = marks[:, Mark.STOP :].sum(1)
        signs["predicted end"] = np.append(0, np.log(ends + 0.003) - np.log(1.03 - ends))
    return signs
