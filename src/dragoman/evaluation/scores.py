"""Scores of a test set, kept segment by segment so that they can be resampled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from dragoman.evaluation.ribes import ribes

Rows = NDArray[np.float64]
# For each segment, its references.
References = Sequence[Sequence[str]]

_RESAMPLES = 1000


class Estimate(NamedTuple):
    """With its 95% bootstrap interval."""

    value: float
    low: float
    high: float

    def text(self, digits: int = 1, sign: str = "") -> str:
        value, low, high = (f"{number:{sign}.{digits}f}" for number in self)
        return f"{value} [{low}, {high}]"


@dataclass(frozen=True)
class Score:
    """A row of counts for each segment, and the figure that any choice of rows gives."""

    rows: Rows
    figure: Callable[[Rows], float]

    @property
    def value(self) -> float:
        return float(self.figure(self.rows))

    @property
    def by_segment(self) -> list[float]:
        return [float(self.figure(row[None])) for row in self.rows]

    @cached_property
    def _resampled(self) -> Rows:
        """The seed is fixed, so two systems' scores of one test set draw the same segments."""
        rng, size = np.random.default_rng(0), len(self.rows)
        draws = (rng.integers(size, size=size) for _ in range(_RESAMPLES))
        return np.array([self.figure(self.rows[draw]) for draw in draws])

    def estimate(self) -> Estimate:
        return _estimate(self.value, self._resampled)

    def gain_over(self, other: "Score") -> Estimate:
        return _estimate(self.value - other.value, self._resampled - other._resampled)


def _estimate(value: float, resampled: Rows) -> Estimate:
    return Estimate(value, *np.percentile(resampled, [2.5, 97.5]).tolist())


def _sacrebleu(metric: Metric, outputs: Sequence[str], references: References) -> Score:
    """These two methods are the ones that sacrebleu's own significance tests use."""
    rows = [
        metric._extract_corpus_statistics([output], [[text] for text in its])[0]
        for output, its in zip(outputs, references, strict=True)
    ]
    return Score(
        np.array(rows, float),
        lambda some: metric._compute_score_from_stats(some.sum(0).tolist()).score,
    )


def bleu(outputs: Sequence[str], references: References, of_segments: bool = False) -> Score:
    """A single segment's BLEU leaves out the n-gram orders that it is too short for."""
    return _sacrebleu(BLEU(effective_order=of_segments), outputs, references)


def chrf(outputs: Sequence[str], references: References) -> Score:
    return _sacrebleu(CHRF(), outputs, references)


def mean(values: Sequence[float]) -> Score:
    return Score(np.array(values, float), lambda some: float(some.mean()))


def mean_ribes(outputs: Sequence[str], references: References) -> Score:
    pairs = zip(outputs, references, strict=True)
    return mean([100 * ribes(text.split(), [r.split() for r in its]) for text, its in pairs])


def percentage(counts: Sequence[tuple[int, int]]) -> Score:
    """Of each segment: how many, out of how many."""
    return Score(
        np.array(counts, float), lambda some: 100 * some[:, 0].sum() / max(some[:, 1].sum(), 1)
    )


def word_errors(outputs: Sequence[str], references: Sequence[str]) -> Score:
    pairs = ((one.split(), other.split()) for one, other in zip(outputs, references, strict=True))
    return percentage(
        [(Levenshtein.distance(output, right), len(right)) for output, right in pairs]
    )


def percentile(values: Sequence[float], share: int) -> Score:
    return Score(np.array(values, float), lambda some: float(np.percentile(some, share)))
