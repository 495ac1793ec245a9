"""How well some frames fit each of several spellings."""

from collections.abc import Sequence

import numpy as np

from dragoman.asr.kaldi.letters import BLANK, LETTERS, WORD_END, Scores


def misfits(scores: Scores, spellings: Sequence[str]) -> Scores:
    """Nats by which each one's best CTC alignment falls short of the likeliest letters.

    Spaces do not count: the model parts a name that it does not know wherever it likes.
    """
    scores = scores - scores.max(axis=1, keepdims=True)
    scores[:, BLANK] = scores[:, [BLANK, WORD_END]].max(axis=1)
    letters = [[LETTERS.index(each) for each in text.replace(" ", "")] for text in spellings]
    ends = np.array([2 * len(own) for own in letters], int)
    # Each letter stands between two blanks.
    states = np.full((len(letters), ends.max(initial=0) + 1), BLANK)
    for row, own in zip(states, letters, strict=True):
        row[1 : 2 * len(own) : 2] = own
    skip = np.where(states[:, 2:] != states[:, :-2], 0, -np.inf)
    best = np.full(states.shape, -np.inf, np.float32)
    best[:, 0] = 0
    for frame in scores[:, states]:
        before = best.copy()
        np.maximum(best[:, 1:], before[:, :-1], out=best[:, 1:])
        np.maximum(best[:, 2:], before[:, :-2] + skip, out=best[:, 2:])
        best += frame
    rows = np.arange(len(letters))
    result: Scores = -np.maximum(best[rows, ends], best[rows, ends - 1])
    return result
