"""Entropy pruning (Stolcke 1998)."""

import numpy as np

from dragoman.lm_bootstrap.ngrams import (
    END,
    START,
    Floats,
    Ints,
    Level,
    Mask,
    Ngrams,
    keep_rows,
    suffix_rows,
    unlisted_mass,
    with_backoffs,
)


def prune(model: Ngrams, threshold: float) -> Ngrams:
    """Without the n-grams whose loss raises perplexity by a smaller share than the threshold.

    All words stay, and so do the context and the suffix of each n-gram that stays.
    """
    levels, suffixes = model.levels, suffix_rows(model.levels)
    kept: list[Mask] = [np.ones(len(levels[0].keys), dtype=bool)]
    frequency = levels[0].probs
    frequency[START] = frequency[END]  # As many sentences begin as end.
    for n, level in enumerate(levels[1:], start=1):
        frequency = frequency[level.contexts]
        entropy_rise = frequency * _cost_of_loss(level, levels[n - 1], suffixes[n])
        kept.append(np.expm1(entropy_rise) >= threshold)
        frequency = frequency * level.probs
    for n in range(len(levels) - 1, 0, -1):
        kept[n - 1][levels[n].contexts[kept[n]]] = True
        kept[n - 1][suffixes[n][kept[n]]] = True
    return with_backoffs(model.vocabulary, keep_rows(levels, kept))


def _cost_of_loss(level: Level, below: Level, suffixes: Ints) -> Floats:
    """The divergence, in nats, between a context's words with each n-gram and without it."""
    left, left_below = (mass[level.contexts] for mass in unlisted_mass(level, below, suffixes))
    probs, shorter = level.probs, below.probs[suffixes]
    backoff, new_backoff = left / left_below, (left + probs) / (left_below + shorter)
    cost: Floats = probs * np.log(probs / (new_backoff * shorter))
    return cost + left * np.log(backoff / new_backoff)
