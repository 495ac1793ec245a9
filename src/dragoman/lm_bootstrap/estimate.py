"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998)."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from dragoman.errors import DragomanError
from dragoman.lm_bootstrap.ngrams import (
    END,
    SPECIAL_WORDS,
    START,
    Floats,
    Ints,
    Level,
    Ngrams,
    key_of,
    suffix_rows,
    with_backoffs,
)

# For counts of 0, 1, 2 and more, where a text is too small or too even to yield its own.
_FALLBACK_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])


def estimate(sentences: Iterable[Sequence[str]], order: int) -> Ngrams:
    vocabulary, tokens = _encode(sentences)
    if not len(tokens):
        raise DragomanError("there are no words to learn from")
    shapes, counts, opens_sentence = _count(tokens, len(vocabulary), order)
    suffixes = suffix_rows(shapes)
    levels = []
    # Below the unigrams lies an even share for every word but <s>.
    shorter = np.array([1 / (len(vocabulary) - 1)])
    for n, shape in enumerate(shapes):
        count = counts[n]
        if n + 1 < order:
            # A short n-gram counts the different words before it, unless nothing can precede it.
            preceding = np.bincount(suffixes[n + 1], minlength=len(count))
            count = np.where(opens_sentence[n], count, preceding)
        if n == 0:
            count[START] = 0
        discount = _discounts(count)[count.clip(max=3)]
        total, saved = (
            np.bincount(shape.contexts, each)[shape.contexts] for each in (count, discount)
        )
        probs = (count - discount + saved * shorter[suffixes[n]]) / total
        if n == 0:
            probs[START] = 0
        levels.append(Level.of(shape.keys, probs))
        shorter = probs
    return with_backoffs(vocabulary, levels)


def _encode(sentences: Iterable[Sequence[str]]) -> tuple[list[str], Ints]:
    ids = {word: id_ for id_, word in enumerate(SPECIAL_WORDS)}
    tokens = array("q")
    for words in sentences:
        if encoded := [id_ for word in words if (id_ := ids.setdefault(word, len(ids))) > END]:
            tokens.extend((START, *encoded, END))
    return list(ids), np.array(tokens, dtype=np.int64)


def _count(tokens: Ints, words: int, order: int) -> tuple[list[Level], list[Ints], list[Ints]]:
    """For each length: the n-grams, how often each occurs, and whether it begins with <s>."""
    unigrams = np.arange(words)
    shapes = [Level.of(unigrams, np.ones(words))]
    counts = [np.bincount(tokens, minlength=words)]
    opens_sentence = [(unigrams == START).astype(np.int64)]
    rows = tokens
    for _ in range(1, order):
        contexts = np.roll(rows, 1)
        whole = (contexts >= 0) & (tokens != START)
        keys, found, count = np.unique(
            key_of(contexts[whole], tokens[whole]), return_inverse=True, return_counts=True
        )
        rows = np.full(len(tokens), -1)
        rows[whole] = found
        shapes.append(Level.of(keys, np.ones(len(keys))))
        counts.append(count)
        opens_sentence.append(opens_sentence[-1][shapes[-1].contexts])
    return shapes, counts, opens_sentence


def _discounts(counts: Ints) -> Floats:
    times = np.arange(1, 4)
    having = np.bincount(counts.clip(max=5), minlength=6)[1:5]
    if not having.all():
        return _FALLBACK_DISCOUNTS
    ratio = having[0] / (having[0] + 2 * having[1])
    discounts = times - (times + 1) * ratio * having[1:] / having[:-1]
    return np.append(0.0, discounts) if (discounts > 0).all() else _FALLBACK_DISCOUNTS
