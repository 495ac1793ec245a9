"""The cuts with the fewest word errors (Matusov et al., 2005)."""

import itertools
import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

Segments = Sequence[Sequence[str]]

# Up to this many reference words the alignment is exact. Beyond, the time would grow with the
# square, so a window moves along, and the first half of each alignment is kept.
_WINDOW_WORDS = 16_000
_MARKS = re.compile(r"^\W+|\W+$")


def plain(word: str) -> str:
    return _MARKS.sub("", word.lower()) or word


def mwer_cuts(words: Sequence[str], segments: Segments) -> list[int]:
    """How many words lie before each segment but the first."""
    numbers: dict[str, int] = {}
    output, reference = (
        [numbers.setdefault(plain(word), len(numbers)) for word in side]
        for side in (words, itertools.chain.from_iterable(segments))
    )
    positions = [0]
    while rest := len(reference) + 1 - len(positions):
        start, done = positions[-1], len(positions) - 1
        window = min(rest, _WINDOW_WORDS)
        end = start + round((len(output) - start) * window / rest)
        aligned = _positions(reference[done : done + window], output[start:end])
        positions += [start + at for at in aligned[: window if window == rest else window // 2]]
    return [positions[end] for end in itertools.accumulate(map(len, segments[:-1]))]


def _positions(reference: list[int], output: list[int]) -> list[int]:
    """How much of the output is used up after each word of the reference."""
    positions: list[int] = []
    for step in Levenshtein.opcodes(reference, output):
        at, count = step.dest_start, step.src_end - step.src_start
        positions += [at] * count if step.tag == "delete" else range(at + 1, at + 1 + count)
    return positions


def cut(words: Sequence[str], cuts: Sequence[int]) -> list[Sequence[str]]:
    return [words[start:end] for start, end in itertools.pairwise([0, *cuts, len(words)])]
