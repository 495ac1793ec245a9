"""People's ratings of segments, and how well a metric follows them."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dragoman.errors import DragomanError
from dragoman.evaluation.scores import Rows
from dragoman.store.headed_table import read_table
from dragoman.text.tables import read_rows

_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_LEAST_RATINGS = 3


def read_ratings(path: Path, segments: int) -> list[float]:
    """A number a line, or a table with the column `rating` and perhaps `segment`, from 1."""
    # With tabs alone, since a decimal comma is no separator.
    rows = [(line, {"rating": "\t".join(cells)}) for line, cells in read_rows(path, "\t")]
    if any(re.search("(?i)rating|score", row["rating"]) for _, row in rows):
        rows = read_table(path, {"rating": ("rating", "score")}, {"segment": ("segment",)})[1]
    for line, row in rows:
        if not _NUMBER.fullmatch(row["rating"]):
            raise DragomanError(
                f"{path}, line {line}: {row['rating']!r} is not a rating. Give one number a line, "
                'or a table with the column "rating".'
            )
    ratings = [float(row["rating"].replace(",", ".")) for _, row in rows]
    if len(ratings) != segments:
        raise DragomanError(f"{path} has {len(ratings)} ratings for {segments} segments")
    if len(ratings) < _LEAST_RATINGS or len(set(ratings)) == 1:
        raise DragomanError(f"{path}: a correlation needs three ratings or more, not all equal")
    numbers = [row.get("segment", str(number)) for number, (_, row) in enumerate(rows, 1)]
    by_number = dict(zip(numbers, ratings, strict=True))
    if unrated := [number for number in range(1, segments + 1) if str(number) not in by_number]:
        raise DragomanError(f"{path} has no rating for segment {unrated[0]}; they count from 1")
    return [by_number[str(number)] for number in range(1, segments + 1)]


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
