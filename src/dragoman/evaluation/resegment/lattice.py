"""The best way through the places where each cut may lie.

Table `i` scores segment `i` for each place of the cut before it (rows) and after it (columns).
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]
Places = NDArray[np.int64]


def _forward(tables: Sequence[Table]) -> list[Table]:
    best = [np.zeros(len(tables[0]))]
    for table in tables:
        best.append((best[-1][:, None] + table).max(0))
    return best


def best_path(tables: Sequence[Table]) -> list[int]:
    """Which of its places each cut takes, the start and the end of the text included."""
    path = [0]
    for best, table in zip(_forward(tables)[-2::-1], tables[::-1], strict=True):
        path.append(int((best + table[:, path[-1]]).argmax()))
    return path[::-1]


def regrets(tables: Sequence[Table]) -> list[Table]:
    """For each cut and place: how far the best way through it falls short of the best of all."""
    forward = _forward(tables)
    backward = _forward([table.T for table in tables[::-1]])[::-1]
    return [
        forward[-1][0] - before - after for before, after in zip(forward, backward, strict=True)
    ]
