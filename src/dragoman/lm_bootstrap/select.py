"""Choosing the lines of a large text that are like a small one."""

import heapq
import os
import random
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from multiprocessing import get_context

import numpy as np

from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.lm_bootstrap.estimate import estimate
from dragoman.lm_bootstrap.ngrams import END, START, UNKNOWN, Floats, Ints, Ngrams
from dragoman.lm_bootstrap.texts import sentences_of
from dragoman.text.normalize import Normalizer

_ORDER = 3
_RARE = "<rare>"
# Fewer blocks than this are done sooner than workers start.
_BLOCKS_WORTH_WORKERS = 8


@dataclass(frozen=True)
class Limits:
    """What a line must meet. The defaults are those of Cífka 2016, 2.2.4."""

    max_perplexity: float | None = None
    # Bits a word under the seed's model, less those under a model of the text to choose from.
    max_cross_entropy_difference: float | None = None
    min_words: int = 3
    max_words: int = 34
    max_unknown_share: float = 0.4


class Selector:
    def __init__(
        self,
        seed: Sequence[Sequence[str]],
        limits: Limits,
        language: Language = "en",
        pool: Iterable[str] = (),
    ) -> None:
        """`pool` is the lines to choose from; only cross-entropy difference reads it."""
        if not seed:
            raise DragomanError("the text to select by has no words")
        self._limits = limits
        self._language = language
        self._normalizer = Normalizer(language)
        self._model = estimate(seed, _ORDER)
        self._contrast: list[tuple[Ngrams, Ints]] = []
        if limits.max_cross_entropy_difference is not None:
            self._contrast = self._contrasting_models(seed, pool)

    def _contrasting_models(
        self, seed: Sequence[Sequence[str]], pool: Iterable[str]
    ) -> list[tuple[Ngrams, Ints]]:
        """Models of the seed and of as many lines of the pool, each with its ids for ours.

        As in Moore and Lewis 2010, both know only the words that the seed holds twice.
        """
        chance = random.Random(0)
        lines = heapq.nsmallest(len(seed), filter(str.strip, pool), key=lambda _: chance.random())
        sample = list(sentences_of(lines, self._language)) or seed
        counts = Counter(chain.from_iterable(seed))
        common = {word: word for word, count in counts.items() if count > 1}
        models = []
        for text in (seed, sample):
            model = estimate(
                ([common.get(word, _RARE) for word in words] for words in text), _ORDER
            )
            ids = model.encode([[common.get(word, _RARE) for word in self._model.vocabulary]])[1:-1]
            ids[[START, END]] = START, END
            models.append((model, ids))
        return models

    def keep(self, block: str) -> str:
        """The chosen lines of a block, as they were written, each with its line feed."""
        limits, lines = self._limits, block.split("\n")
        tokens = self._model.encode(map(self._normalizer.words, lines))
        starts = np.flatnonzero(tokens == START)
        words = np.diff(starts, append=len(tokens)) - 2

        def per_word(log_probs: Floats) -> Floats:
            mean: Floats = -np.add.reduceat(log_probs, starts) / (words + 1)
            return mean

        kept = (limits.min_words <= words) & (words <= limits.max_words)
        unknown = np.add.reduceat(tokens == UNKNOWN, starts, dtype=np.int64)
        kept &= unknown / np.maximum(words, 1) < limits.max_unknown_share
        if limits.max_perplexity is not None:
            kept &= 10 ** per_word(self._model.log_probs(tokens)) < limits.max_perplexity
        if limits.max_cross_entropy_difference is not None:
            near, far = (per_word(model.log_probs(ids[tokens])) for model, ids in self._contrast)
            kept &= (near - far) * np.log2(10) < limits.max_cross_entropy_difference
        return "".join(lines[at] + "\n" for at in np.flatnonzero(kept).tolist())


def select(selector: Selector, blocks: Iterable[str], workers: int | None = None) -> Iterator[str]:
    """What is kept of each block, in order. Only a few blocks are in memory at a time."""
    workers = workers or _cores()
    blocks = iter(blocks)
    first = list(islice(blocks, _BLOCKS_WORTH_WORKERS))
    if workers == 1 or len(first) < _BLOCKS_WORTH_WORKERS:
        yield from map(selector.keep, chain(first, blocks))
        return
    # Forking is unsafe in a process that has threads, as the console has.
    with ProcessPoolExecutor(workers, get_context("spawn"), _adopt, (selector,)) as pool:
        pending: deque[Future[str]] = deque()
        for block in chain(first, blocks):
            pending.append(pool.submit(_keep, block))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_worker_selector: Selector


def _adopt(selector: Selector) -> None:
    global _worker_selector
    _worker_selector = selector


def _keep(block: str) -> str:
    return _worker_selector.keep(block)
