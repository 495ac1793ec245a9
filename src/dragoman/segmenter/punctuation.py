"""Marks for words that have none, and whether a speaker seems to have finished."""

import itertools
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum

import numpy as np

from dragoman.languages import Language
from dragoman.segmenter.stream import Word, text_of, words_in
from dragoman.segmenter.tagger import LOOKAHEAD, Floats, Mark, built_in_tagger
from dragoman.text.numbers import find_numbers

WRITTEN_MARKS = ".?!,;:…"

_WRITTEN = ("", ",", ",", ".", "?")
# The corpus has no audio, so these are set by judgement: log odds for each second of a pause, by
# mark. A pause longer than a second says no more, since people also stop to think.
_PAUSE_WEIGHTS = np.array([0, 2.5, 3, 4, 4], np.float32)
_USUAL_GAP_S, _LONGEST_PAUSE_S = 0.1, 1.0
# Probabilities of any mark, chosen on the corpus's development sentences and their prefixes.
_UNFINISHED_BELOW, _COMPLETE_FROM = 0.02, 0.2


class Ending(IntEnum):
    UNFINISHED = 0
    UNSURE = 1
    COMPLETE = 2


def mark_probabilities(words: Sequence[Word], language: Language, ended: bool = True) -> Floats:
    """For each word and `Mark`. Unless the text has `ended`, more words may follow."""
    scores = built_in_tagger(language).log_odds([word.text for word in words])
    at = np.arange(len(words))
    seen = np.full(len(words), LOOKAHEAD) if ended else np.minimum(LOOKAHEAD, at[::-1])
    pauses = np.array([_USUAL_GAP_S if w.pause_s is None else w.pause_s for w in words])
    evidence = (pauses.clip(0, _LONGEST_PAUSE_S) - _USUAL_GAP_S)[:, None] * _PAUSE_WEIGHTS
    odds = np.exp(scores[at + seen, seen] + evidence)
    return np.asarray(odds / odds.sum(1, keepdims=True), np.float32)


def punctuate(words: Sequence[Word], language: Language, only: int | None = None) -> list[Word]:
    """A mark that is already written stays. With `only`, no other word than that one gets one."""
    probabilities = mark_probabilities(words, language)
    probabilities[-1:, : Mark.STOP] = 0
    probabilities[_inside_numbers(words, language), Mark.COMMA :] = 0
    return [
        replace(word, text=word.text + _WRITTEN[_likeliest(row)])
        if only in (None, at) and word.text[-1] not in WRITTEN_MARKS
        else word
        for at, (word, row) in enumerate(zip(words, probabilities, strict=True))
    ]


def _inside_numbers(words: Sequence[Word], language: Language) -> list[int]:
    """A mark after one of these would make two numbers of one, however it was dictated."""
    figures = [word.text[-1].isdigit() for word in words]
    inside = [at for at in range(len(words) - 1) if figures[at] and words[at + 1].text[0].isdigit()]
    ends = [*itertools.accumulate(len(word.text) + 1 for word in words)]
    for number in find_numbers(text_of(words), language):
        inside += range(bisect_right(ends, number.start), bisect_right(ends, number.end))
    return inside


def has_marks(line: str) -> bool:
    return any(word[-1] in WRITTEN_MARKS for word in line.split())


def with_marks(line: str, language: Language) -> str:
    """A typed line as it is, unless it has no punctuation at all."""
    return line if has_marks(line) else text_of(punctuate(words_in(line), language))


def _likeliest(probabilities: Floats) -> Mark:
    none, comma, clause, stop, question = probabilities
    if none >= comma + clause + stop + question:
        return Mark.NONE
    if comma + clause > stop + question:
        return Mark.COMMA
    return Mark.STOP if stop >= question else Mark.QUESTION


def ending_of(words: Sequence[Word], language: Language) -> Ending:
    """From the words alone: a recogniser puts a full stop after anything."""
    complete = 1 - mark_probabilities(words, language, ended=False)[-1, Mark.NONE]
    return Ending(int(complete >= _UNFINISHED_BELOW) + int(complete >= _COMPLETE_FROM))
