"""One encoded utterance, and what the decoder can be asked about it."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dragoman.asr.recogniser import Word
from dragoman.asr.whisper.features import SAMPLES_PER_POSITION
from dragoman.asr.whisper.network import Arrays, WhisperNetwork
from dragoman.asr.whisper.vocabulary import Vocabulary
from dragoman.audio.samples import SPEECH_RATE_HZ
from dragoman.languages import Language
from dragoman.lm_bootstrap.model import State

Choices = Sequence[tuple[int, float]]

_LEAST_RIVAL_SCORE = math.log(0.01)


@dataclass(frozen=True)
class Beam:
    """Beside each token stand its log probability and the audio position that it attended to."""

    tokens: tuple[int, ...] = ()
    scores: tuple[float, ...] = ()
    positions: tuple[int, ...] = ()
    finished: bool = False
    # The language model has seen the words before the token at `word_start`.
    word_start: int = 0
    lm_state: State = ()
    lm_bonus: float = 0.0
    word_so_far_bonus: float = 0.0
    # Beside each token, the likeliest ones at that step.
    choices: tuple[Choices, ...] = ()

    def followed_by(
        self, token: int, score: float, position: int, finished: bool, choices: Choices
    ) -> "Beam":
        return replace(
            self,
            tokens=(*self.tokens, token),
            scores=(*self.scores, score),
            positions=(*self.positions, position),
            finished=finished,
            choices=(*self.choices, choices),
        )

    @property
    def total(self) -> float:
        return sum(self.scores) + self.lm_bonus + self.word_so_far_bonus

    @property
    def loops(self) -> bool:
        """Nobody says a phrase four times running, nor a digit or a word eight times."""
        for period in range(1, len(self.tokens) // 4 + 1):
            times = 8 if period <= 2 else 4
            if self.tokens[-period * times :] == self.tokens[-period:] * times:
                return True
        return False


@dataclass(frozen=True)
class HeardWord:
    """The letters are `tokens[first:last]` of its beam; any punctuation comes after."""

    word: Word
    first: int
    last: int


@dataclass(frozen=True)
class WordSpan:
    start: int
    end: int

    def overlaps(self, other: "WordSpan") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Correction(WordSpan):
    """These words are a name that is written as `text`."""

    text: str
    is_sure: bool
    is_place: bool = False
    rival: str | None = None


def text_of(words: Sequence[HeardWord]) -> str:
    return " ".join(heard.word.text for heard in words)


def words_of(beam: Beam, vocabulary: Vocabulary) -> list[HeardWord]:
    """A word lasts from where its first token attended to where the next word's did."""
    count = len(beam.tokens) - beam.finished
    positions = np.sort([*beam.positions, beam.positions[-1]])
    times = (positions * SAMPLES_PER_POSITION / SPEECH_RATE_HZ).tolist()
    starts = [at for at in range(1, count) if vocabulary.starts_word(beam.tokens[at])]
    words = []
    for first, end in itertools.pairwise([0, *starts, count]):
        last = end
        while last > first + 1 and vocabulary.is_punctuation(beam.tokens[last - 1]):
            last -= 1
        if text := vocabulary.decode(beam.tokens[first:end]):
            probability = math.exp(sum(beam.scores[first:last]))
            rivals = tuple(
                (vocabulary.decode([*beam.tokens[first:at], token]), math.exp(score))
                for at in range(first, last)
                for token, score in beam.choices[at]
                if score > _LEAST_RIVAL_SCORE and token != beam.tokens[at]
            )
            word = Word(text, times[first], times[end], probability, rivals)
            words.append(HeardWord(word, first, last))
    return words


@dataclass(frozen=True)
class Hearing:
    network: WhisperNetwork
    vocabulary: Vocabulary
    encoded: Arrays
    language: Language
    checkpoint: Callable[[], None]
    # What a quicker model heard.
    draft: str = ""

    def score(
        self, beam: Beam, endings: Sequence[tuple[int, Sequence[int]]], hint: str = ""
    ) -> list[list[float]]:
        """Log probabilities of each ending's tokens, after so many tokens of the beam.

        The decoder is told that `hint` was said before, which makes its spellings cheap.
        """
        prompt = self.vocabulary.prompt(self.language, hint)
        known = [*prompt, *beam.tokens[: max(start for start, _ in endings)]]
        after = self.network.decode(self.encoded, [known[:-1]], scored=1)
        scores: dict[int, list[float]] = {}
        for start in {start for start, _ in endings}:
            self.checkpoint()
            group = {at: tokens for at, (begins, tokens) in enumerate(endings) if begins == start}
            length, shared = max(map(len, group.values())), len(prompt) + start - 1
            rows = [[known[shared], *tokens, *[0] * length][:length] for tokens in group.values()]
            step = self.network.decode(self.encoded, rows, after.rewound(shared), [0] * len(rows))
            for row, (at, tokens) in enumerate(group.items()):
                scores[at] = step.scores[row, range(len(tokens)), tokens].tolist()
        return [scores[at] for at in range(len(endings))]
