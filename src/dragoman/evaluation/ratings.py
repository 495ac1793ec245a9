"""People's ratings of segments, and how well a metric follows them."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dragoman.errors import DragomanError
from dragoman.evaluation.scores import Rows
from dragoman.text.tables import read_rows

_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_HEADINGS = ("rating", "score")
_LEAST_RATINGS = 3


def read_ratings(path: Path, segments: int) -> list[float]:
    """A number a line, or the column `rating` of a table; in the order of the segments."""
    rows, column = read_rows(path), None
    for at, (_, cells) in enumerate(rows):
        if named := [n for n, cell in enumerate(cells) if cell.lower() in _HEADINGS]:
            rows, column = rows[at + 1 :], named[0]
            break
    else:
        # Read again, since a decimal comma is no separator.
        rows = read_rows(path, "\t")
    ratings = []
    for line, cells in rows:
        cell = "\t".join(cells if column is None else cells[column : column + 1])
        if not _NUMBER.fullmatch(cell):
            raise DragomanError(
                f"{path}, line {line}: {cell!r} is not a rating. Give one number a line, or a "
                'table with the column "rating".'
            )
        ratings.append(float(cell.replace(",", ".")))
    if len(ratings) != segments:
        raise DragomanError(f"{path} has {len(ratings)} ratings for {segments} segments")
    if len(ratings) < _LEAST_RATINGS or len(set(ratings)) == 1:
        raise DragomanError(f"{path}: a correlation needs three ratings or more, not all equal")
    return ratings


def correlations(scores: Sequence[float], ratings: Sequence[float]) -> dict[str, float | None]:
    """None where all scores are equal."""
    if len(set(scores)) == 1:
        return {"Pearson": None, "Spearman": None}
    return {
        "Pearson": float(np.corrcoef(scores, ratings)[0, 1]),
        "Spearman": float(np.corrcoef(_ranks(scores), _ranks(ratings))[0, 1]),
    }


def _ranks(values: Sequence[float]) -> Rows:
    """Equal values share the mean of their ranks."""
    _, kinds, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(counts.cumsum() - (counts - 1) / 2)[kinds]
