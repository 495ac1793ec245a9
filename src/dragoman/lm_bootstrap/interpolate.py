"""Linear interpolation of several models, merged into one back-off model."""

from collections.abc import Iterable, Sequence

import numpy as np

from dragoman.errors import DragomanError
from dragoman.lm_bootstrap.ngrams import (
    END,
    Floats,
    Ints,
    Level,
    Ngrams,
    key_of,
    suffix_rows,
    with_backoffs,
)
from dragoman.lm_bootstrap.vocabulary import widen

_MOST_STEPS = 500
_SETTLED = 1e-6


def with_common_vocabulary(models: Sequence[Ngrams], more: Iterable[str] = ()) -> list[Ngrams]:
    """Only over the same words can models be mixed, or their perplexities compared."""
    words = dict.fromkeys([*(word for model in models for word in model.vocabulary), *more])
    return [widen(model, words) for model in models]


def tune_weights(models: Sequence[Ngrams], sentences: Sequence[Sequence[str]]) -> list[float]:
    """The weights with the least perplexity on the sentences, by expectation maximisation."""
    tokens = [model.encode(sentences) for model in models]
    if not (tokens[0] > END).any():
        raise DragomanError("the text to tune on has no word in common with the corpora")
    scored = tokens[0] >= END
    probs = np.array(
        [10 ** model.log_probs(ids)[scored] for model, ids in zip(models, tokens, strict=True)]
    )
    weights = np.full(len(models), 1 / len(models))
    for _ in range(_MOST_STEPS):
        shares = weights[:, None] * probs
        previous, weights = weights, (shares / shares.sum(axis=0)).mean(axis=1)
        if np.abs(weights - previous).max() < _SETTLED:
            break
    return [float(weight) for weight in weights]


def interpolate(models: Sequence[Ngrams], weights: Sequence[float]) -> Ngrams:
    """Each n-gram of any model gets the weighted mean of what all the models give it.

    The models have one order, and the same words, though under different ids.
    """
    vocabulary = models[0].vocabulary
    common_id = {word: id_ for id_, word in enumerate(vocabulary)}
    to_common = [np.array([common_id[word] for word in model.vocabulary]) for model in models]
    shapes = _union(models, to_common)
    suffixes = suffix_rows(shapes)
    mixed: list[Floats] = [np.zeros(len(shape.keys)) for shape in shapes]
    for model, ids, weight in zip(models, to_common, weights, strict=True):
        own_ids = np.argsort(ids)
        rows, log_probs = own_ids, model.levels[0].log_probs[own_ids]
        for n, shape in enumerate(shapes):
            if n:
                rows, log_probs = model.levels[n].extend(
                    model.levels[n - 1],
                    rows[shape.contexts],
                    own_ids[shape.words],
                    log_probs[suffixes[n]],
                )
            mixed[n] += weight / sum(weights) * 10**log_probs
    levels = [Level.of(shape.keys, probs) for shape, probs in zip(shapes, mixed, strict=True)]
    return with_backoffs(vocabulary, levels)


def _union(models: Sequence[Ngrams], to_common: Sequence[Ints]) -> list[Level]:
    shapes = [models[0].levels[0]]
    common_rows = to_common
    for n in range(1, len(models[0].levels)):
        keys = [
            key_of(rows[model.levels[n].contexts], ids[model.levels[n].words])
            for model, rows, ids in zip(models, common_rows, to_common, strict=True)
        ]
        union, rows = np.unique(np.concatenate(keys), return_inverse=True)
        common_rows = np.split(rows, np.cumsum([len(each) for each in keys])[:-1])
        shapes.append(Level.of(union, np.ones(len(union))))
    return shapes
