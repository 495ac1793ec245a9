"""A back-off n-gram model as sorted arrays, and arithmetic on all of it at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

# Every vocabulary opens with these, so their ids are the same in all models.
SPECIAL_WORDS = ("<unk>", "<s>", "</s>")
UNKNOWN, START, END = range(3)
NEVER = -99.0  # ARPA's way to write log 0.
WORD_BITS = 32


def key_of(contexts: Ints, words: Ints) -> Ints:
    return (contexts << WORD_BITS) | words


@dataclass(frozen=True)
class Level:
    """The n-grams of one length, with base-10 logarithms.

    A key joins the row of the n-gram's context, in the level below, to the id of its last word.
    Keys are sorted, so a unigram's row is its id.
    """

    keys: Ints
    log_probs: Floats
    log_backoffs: Floats

    @classmethod
    def of(cls, keys: Ints, probs: Floats) -> "Level":
        with np.errstate(divide="ignore"):
            return cls(keys, np.maximum(np.log10(probs), NEVER), np.zeros(len(keys)))

    @property
    def contexts(self) -> Ints:
        return self.keys >> WORD_BITS

    @property
    def words(self) -> Ints:
        return self.keys & ((1 << WORD_BITS) - 1)

    @property
    def probs(self) -> Floats:
        return np.power(10.0, self.log_probs)

    def find(self, contexts: Ints, words: Ints) -> Ints:
        """Rows, or -1 where the n-gram is absent or its context was -1."""
        if not len(self.keys):
            return np.full(len(words), -1)
        wanted = key_of(contexts, words)
        rows = np.searchsorted(self.keys, wanted).clip(max=len(self.keys) - 1)
        return np.where(self.keys[rows] == wanted, rows, -1)

    def extend(
        self, below: "Level", contexts: Ints, words: Ints, shorter: Floats
    ) -> tuple[Ints, Floats]:
        """Rows and log probabilities, given those that a context one word shorter yields."""
        rows = self.find(contexts, words)
        log_probs = shorter.copy()
        known_context, known = contexts >= 0, rows >= 0
        log_probs[known_context] += below.log_backoffs[contexts[known_context]]
        log_probs[known] = self.log_probs[rows[known]]
        return rows, log_probs


@dataclass(frozen=True)
class Ngrams:
    vocabulary: list[str]
    levels: list[Level]

    @cached_property
    def ids(self) -> dict[str, int]:
        """Sentence marks are left out: in a text they are unknown words."""
        return {word: id_ for id_, word in enumerate(self.vocabulary) if id_ > END}

    @property
    def counts(self) -> list[int]:
        return [len(level.keys) for level in self.levels]

    def encode(self, sentences: Iterable[Sequence[str]]) -> Ints:
        """One run of word ids, with each sentence between its marks."""
        id_of, tokens = self.ids.get, []
        for words in sentences:
            tokens.append(START)
            tokens += map(id_of, words, repeat(UNKNOWN))
            tokens.append(END)
        return np.array(tokens, dtype=np.int64)

    def log_probs(self, tokens: Ints) -> Floats:
        """Of each token after those before it in its sentence; 0 for a sentence's start."""
        starts = tokens == START
        rows, log_probs = tokens, self.levels[0].log_probs[tokens]
        for below, level in pairwise(self.levels):
            contexts = np.where(starts, -1, np.roll(rows, 1))
            rows, log_probs = level.extend(below, contexts, tokens, log_probs)
        return np.where(starts, 0.0, log_probs)

    def save(self, path: Path, **extras: str) -> None:
        arrays = {name: np.array(value) for name, value in extras.items()}
        arrays["vocabulary"] = np.frombuffer("\n".join(self.vocabulary).encode(), dtype=np.uint8)
        for n, level in enumerate(self.levels):
            arrays |= {f"{name}{n}": array for name, array in vars(level).items()}
        with path.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Ngrams":
        with np.load(path) as arrays:
            order = sum(name.startswith("keys") for name in arrays.files)
            levels = [
                Level(arrays[f"keys{n}"], arrays[f"log_probs{n}"], arrays[f"log_backoffs{n}"])
                for n in range(order)
            ]
            return cls(arrays["vocabulary"].tobytes().decode().split("\n"), levels)


def suffix_rows(levels: Sequence[Level]) -> list[Ints]:
    """For each n-gram, the row of the same n-gram without its first word.

    Estimation gives every suffix a row, and each later step keeps it so.
    """
    rows = [np.zeros(len(levels[0].keys), dtype=np.int64)]
    for below, level in pairwise(levels):
        rows.append(below.find(rows[-1][level.contexts], level.words))
    return rows


def unlisted_mass(level: Level, below: Level, suffixes: Ints) -> tuple[Floats, Floats]:
    """For each context, what its listed words leave over: here, and in the shorter context."""
    listed, listed_below = (
        np.bincount(level.contexts, probs, len(below.keys))
        for probs in (level.probs, below.probs[suffixes])
    )
    return np.maximum(1 - listed, 1e-15), np.maximum(1 - listed_below, 1e-15)


def with_backoffs(vocabulary: list[str], levels: Sequence[Level]) -> Ngrams:
    """The model whose back-off weights make each context sum to one."""
    suffixes, weighted = suffix_rows(levels), []
    for n, below in enumerate(levels[:-1]):
        left, left_below = unlisted_mass(levels[n + 1], below, suffixes[n + 1])
        weighted.append(replace(below, log_backoffs=np.log10(left / left_below)))
    return Ngrams(vocabulary, [*weighted, levels[-1]])


def keep_rows(levels: Sequence[Level], kept: Sequence[Mask]) -> list[Level]:
    """The levels with other rows taken out. The context of a kept n-gram must be kept."""
    word_ids = np.cumsum(kept[0]) - 1
    new_rows, result = np.zeros(1, dtype=np.int64), []
    for level, mask in zip(levels, kept, strict=True):
        keys = key_of(new_rows[level.contexts[mask]], word_ids[level.words[mask]])
        result.append(Level(keys, level.log_probs[mask], np.zeros(len(keys))))
        new_rows = np.cumsum(mask) - 1
    return result
