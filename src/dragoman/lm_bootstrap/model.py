"""Asking an ARPA model for scores, a sentence or a word at a time."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.lm_bootstrap.arpa import read_model
from dragoman.lm_bootstrap.ngrams import END, START, UNKNOWN, WORD_BITS, Floats, Ngrams

# The rows of the last word, of the last two words, and so on; -1 for one that is not listed.
# Two histories with equal states score every continuation alike.
State = tuple[int, ...]

_SENTENCES_AT_ONCE = 50_000


@dataclass(frozen=True)
class Perplexity:
    """Per word, counting the end of each sentence as a word, as KenLM does."""

    with_unknown: float
    without_unknown: float
    sentences: int
    words: int
    unknown_words: int


class LanguageModel:
    """Scores are base-10 logarithms, and words are normalised text. Threads may share one."""

    def __init__(self, ngrams: Ngrams) -> None:
        self._ngrams = ngrams
        self._ids = ngrams.ids
        # Single items come out of a memory view several times faster than out of an array.
        self._keys = [level.keys.data for level in ngrams.levels]
        self._log_probs = [level.log_probs.data for level in ngrams.levels]
        self._log_backoffs = [level.log_backoffs.data for level in ngrams.levels]
        self.order = len(ngrams.levels)
        self.sentence_start: State = (START,)[: self.order - 1]

    @classmethod
    def load(cls, arpa: Path) -> "LanguageModel":
        return cls(read_model(arpa))

    @property
    def words(self) -> list[str]:
        """All but <s>, </s> and <unk>."""
        return list(self._ids)

    @property
    def word_scores(self) -> Floats:
        """Of each of `words`, with no history."""
        return self._ngrams.levels[0].log_probs[END + 1 :]

    def __contains__(self, word: str) -> bool:
        return word in self._ids

    def step(self, state: State, word: str) -> tuple[float, State]:
        """The score of a word, and the state after it. The empty state knows no history."""
        return self._step(state, self._ids.get(word, UNKNOWN))

    def end_score(self, state: State) -> float:
        return self._step(state, END)[0]

    def score(self, words: Iterable[str], start: bool = True, end: bool = True) -> float:
        total, state = 0.0, self.sentence_start if start else ()
        for word in words:
            log_prob, state = self.step(state, word)
            total += log_prob
        return total + self.end_score(state) if end else total

    def _step(self, state: State, word: int) -> tuple[float, State]:
        log_prob: float = self._log_probs[0][word]
        rows, longest = [word], 1
        for n, context in enumerate(state, start=1):
            row = -1
            if context >= 0:
                keys, key = self._keys[n], context << WORD_BITS | word
                at = bisect_left(keys, key)
                if at < len(keys) and keys[at] == key:
                    row, log_prob, longest = at, self._log_probs[n][at], n + 1
                else:
                    log_prob += self._log_backoffs[n - 1][context]
            rows.append(row)
        return log_prob, tuple(rows[: min(longest, self.order - 1)])

    def perplexity(self, sentences: Iterable[Sequence[str]]) -> Perplexity:
        total = of_unknown = 0.0
        count = predicted = unknown = 0
        remaining = iter(sentences)
        while batch := list(islice(remaining, _SENTENCES_AT_ONCE)):
            tokens = self._ngrams.encode(batch)
            log_probs, is_unknown = self._ngrams.log_probs(tokens), tokens == UNKNOWN
            total += float(log_probs.sum())
            of_unknown += float(log_probs[is_unknown].sum())
            count += len(batch)
            predicted += len(tokens) - len(batch)
            unknown += int(is_unknown.sum())
        if not count:
            raise DragomanError("there are no words to score")
        return Perplexity(
            with_unknown=10 ** (-total / predicted),
            without_unknown=10 ** ((of_unknown - total) / (predicted - unknown)),
            sentences=count,
            words=predicted - count,
            unknown_words=unknown,
        )
