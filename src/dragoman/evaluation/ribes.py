"""RIBES, a score of word order (Isozaki et al., 2010)."""

import math
from collections.abc import Sequence

import numpy as np

_PRECISION_POWER, _BREVITY_POWER = 0.25, 0.10


def ribes(output: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """From 0 to 1, against the reference that suits the output best."""
    return max(_against(output, reference) for reference in references)


def _against(output: Sequence[str], reference: Sequence[str]) -> float:
    if len(ranks := np.array(_ranks(output, reference))) < 2:
        return 0.0
    rising = sum(int((ranks[:at] < rank).sum()) for at, rank in enumerate(ranks))
    precision = len(ranks) / len(output)
    brevity = min(1.0, math.exp(1 - len(reference) / len(output)))
    in_order = rising / math.comb(len(ranks), 2)
    return float(in_order * precision**_PRECISION_POWER * brevity**_BREVITY_POWER)


def _ranks(output: Sequence[str], reference: Sequence[str]) -> list[int]:
    """A word's place in the reference is that of its least context which is once on either side."""
    sides = (output, reference)
    places: list[dict[str, list[int]]] = [{}, {}]
    for found, side in zip(places, sides, strict=True):
        for at, word in enumerate(side):
            found.setdefault(word, []).append(at)

    def least_context(at: int, step: int) -> tuple[float, int]:
        rivals = [found.get(output[at], []) for found in places]
        for size, edge in enumerate(range(at, len(output) if step > 0 else -1, step)):
            shift = edge - at
            rivals = [
                [p for p in some if 0 <= p + shift < len(side) and side[p + shift] == output[edge]]
                for some, side in zip(rivals, sides, strict=True)
            ]
            # NLTK, whose figures these are to equal, looks no further.
            if not rivals[1] or size >= max(at, len(output) - at + 1):
                break
            if len(rivals[0]) == len(rivals[1]) == 1:
                return size, rivals[1][0]
        return math.inf, -1

    nearest = (
        min(least_context(at, 1), least_context(at, -1), key=lambda found: found[0])
        for at in range(len(output))
    )
    return [rank for _, rank in nearest if rank >= 0]
