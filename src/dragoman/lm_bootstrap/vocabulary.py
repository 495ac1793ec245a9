"""Fitting a model to a lexicon: fewer words, or more."""

import re
from collections.abc import Container, Iterable

import numpy as np

from dragoman.lm_bootstrap.ngrams import (
    END,
    UNKNOWN,
    Level,
    Ngrams,
    keep_rows,
    with_backoffs,
)
from dragoman.text.normalize import CLASS_TOKEN


def restrict(model: Ngrams, lexicon: Container[str]) -> Ngrams:
    """Without the n-grams that hold a word outside the lexicon. Class tokens stay."""
    known = np.array(
        [
            id_ <= END or word in lexicon or re.fullmatch(CLASS_TOKEN, word) is not None
            for id_, word in enumerate(model.vocabulary)
        ]
    )
    kept = [known]
    for level in model.levels[1:]:
        kept.append(kept[-1][level.contexts] & known[level.words])
    unigrams, *longer = keep_rows(model.levels, kept)
    vocabulary = [word for word, keep in zip(model.vocabulary, known, strict=True) if keep]
    probs = unigrams.probs
    return with_backoffs(vocabulary, [Level.of(unigrams.keys, probs / probs.sum()), *longer])


def widen(model: Ngrams, words: Iterable[str]) -> Ngrams:
    """With more words, each as likely as <unk>.

    Smoothing gives every word an even share, which is all that <unk> has; that share is dealt out
    again among more words.
    """
    vocabulary = list(dict.fromkeys([*model.vocabulary, *words]))
    old = model.levels[0].probs
    share = old[UNKNOWN] * (len(old) - 1) / (len(vocabulary) - 1)
    probs = np.full(len(vocabulary), share)
    probs[: len(old)] = np.where(old >= old[UNKNOWN], old - old[UNKNOWN] + share, 0)
    return with_backoffs(vocabulary, [Level.of(np.arange(len(probs)), probs), *model.levels[1:]])
