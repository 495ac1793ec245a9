"""Delay and flicker as SLTev computes them (Ansari et al., 2021).

The delay is its `PT`: proportional, from the transcript's partial lines, with output and reference
matched by time. Like SLTev, it counts a word once in a segment, however often it stands there.
"""

import bisect
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from dragoman.errors import DragomanError
from dragoman.evaluation.timed_text import Segment

Times = Mapping[str, float]


@dataclass(frozen=True)
class Delay:
    """In centiseconds. A reference word that the output lacks is missed, and adds no delay."""

    total: float
    per_word: float
    missed_words: int


@dataclass(frozen=True)
class Flicker:
    """`revisions` are the words taken back: all that follow the first change in a caption."""

    revisions: int
    per_segment: float
    per_word: float
    mean_of_segments: float


class _Shown(NamedTuple):
    # Where in the speech the word is taken to belong.
    source_time: float
    word: str
    time: float


@cache
def _moses() -> Any:
    from sacremoses import MosesTokenizer

    return MosesTokenizer()


@lru_cache(maxsize=1 << 16)
def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_moses().tokenize(text))


def expected_times(source_times: Sequence[float], reference: Sequence[str]) -> dict[str, float]:
    """The reference's words spread evenly over the source's, as in Ryšlink's table 2.1.

    The first of `source_times` comes before the first word.
    """
    words = list(dict.fromkeys(reference))
    places = np.linspace(0, len(source_times) - 1, len(words) + 1)[1:]
    return dict(zip(words, np.interp(places, range(len(source_times)), source_times), strict=True))


def lateness(expected: Times, shown: Times) -> tuple[float, int]:
    """The sum of the words' delays, and how many were missed."""
    delays = [max(0.0, shown[word] - time) for word, time in expected.items() if word in shown]
    return float(sum(delays)), len(expected) - len(delays)


def _first_appearances(segment: Segment) -> list[_Shown]:
    """Of the words that last. A line's words are spread evenly over its time."""
    final, found = set(_tokens(segment[-1].text)), dict[str, _Shown]()
    for line in segment:
        words = _tokens(line.text)
        for number, word in enumerate(words, 1):
            if word in final and word not in found:
                time = line.start + number * ((line.end - line.start) / len(words))
                found[word] = _Shown(time, word, time if line.shown is None else line.shown)
    return list(found.values())


def delay(
    output: Sequence[Segment], transcript: Sequence[Segment], references: Sequence[Sequence[str]]
) -> Delay:
    """`references` holds each segment's. The one with the least delay counts."""
    ordered = enumerate(itertools.chain.from_iterable(map(_first_appearances, output)))
    if not (by_time := sorted(ordered, key=lambda numbered: numbered[1])):
        raise DragomanError("the output has no words, so it has no delay")
    order, words = zip(*by_time, strict=True)
    times = [word.source_time for word in words]
    total, missed = 0.0, 0
    for segment, its in zip(transcript, references, strict=True):
        first = bisect.bisect_left(times, segment[-1].start)
        end = bisect.bisect_right(times, segment[-1].end)
        if first == end:
            first, end, edges = 0, 0, [len(words) - 1, 0]
        else:
            # One word more on either side makes up for rough times.
            edges = [at for at in (first - 1, end) if 0 <= at < len(words)]
        inside = sorted(range(first, end), key=order.__getitem__)
        shown = {words[at].word: words[at].time for at in (*inside, *edges)}
        # SLTev starts each segment's clock at zero, and not at the segment's start.
        spoken = [0, *(word.time for word in _first_appearances(segment))]
        late, lacking = min(lateness(expected_times(spoken, _tokens(r)), shown) for r in its)
        total, missed = total + late, missed + lacking
    length = sum(fmean(len(_tokens(text)) for text in its) for its in references)
    return Delay(total, total / length, missed)


def flicker(output: Sequence[Segment]) -> Flicker:
    revisions, lengths = [], []
    for segment in output:
        lines = [_tokens(line.text) for line in segment]
        changes = itertools.pairwise(lines)
        revisions.append(sum(len(old) - Prefix.similarity(old, new) for old, new in changes))
        lengths.append(len(lines[-1]))
    shares = [count / length for count, length in zip(revisions, lengths, strict=True) if length]
    return Flicker(sum(revisions), fmean(revisions), sum(revisions) / sum(lengths), fmean(shares))
