"""Turns of timed words with their translations, on which splitting methods are compared."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.evaluation.timed_text import Segment, Stamped
from dragoman.languages import Language
from dragoman.segmenter.simple import is_punctuated, read_annotation
from dragoman.segmenter.stream import Word, text_of
from dragoman.store.headed_table import read_table
from dragoman.text.normalize import normalize

MOST_TURN_WORDS = 400
_COLUMNS: dict[Language, tuple[str, str]] = {"en": ("english", "czech"), "cs": ("czech", "english")}
# Centiseconds: about 160 words a minute, with pauses at marks and now and then a hesitation.
_WORD_CS, _LETTER_CS = 12, 4.5
_SENTENCE_PAUSE_CS, _SHORT_PAUSE_CS, _TURN_PAUSE_CS = 50, 25, 300
_HESITANT_SHARE = 0.08


@dataclass(frozen=True)
class Sentence:
    """A segment of the test set. Times are in centiseconds; `marked` are its `@` cuts."""

    words: Sequence[Word]
    start: float
    ends: Sequence[float]
    references: Sequence[str]
    marked: Sequence[int] = ()

    @property
    def transcript(self) -> Segment:
        growing = enumerate(self.ends, 1)
        return [Stamped(self.start, end, text_of(self.words[:count])) for count, end in growing]


class SpokenTurn:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.words = [word for sentence in sentences for word in sentence.words]
        self.ends = [end for sentence in sentences for end in sentence.ends]
        self.starts = [start for s in sentences for start in (s.start, *s.ends[:-1])]
        versions = zip(*(sentence.references for sentence in sentences), strict=True)
        self.references = [text_of(read_annotation(" ".join(texts))[0]) for texts in versions]
        if len(self.words) > MOST_TURN_WORDS:
            raise DragomanError(f"a turn has over {MOST_TURN_WORDS} words; join fewer sentences")


def turns_of(sentences: Sequence[Sentence], size: int) -> list[SpokenTurn]:
    return [SpokenTurn(sentences[at : at + size]) for at in range(0, len(sentences), size)]


def read_sentences(path: Path, language: Language) -> list[tuple[str, list[str]]]:
    """Each row's source, and its references: `czech`, `czech2` and so on, for English."""
    source, target = _COLUMNS[language]
    further = {f"{target}{n}": (f"{target}{n}", f"{target} {n}") for n in range(2, 10)}
    header, rows = read_table(path, {name: (name,) for name in (source, target)}, further)
    wanted = [source, target, *(name for name in further if name in header)]
    for line, row in rows:
        if empty := [
            name for name in wanted if not normalize(row[name].replace("@", ""), language)
        ]:
            raise DragomanError(f"{path}, line {line}: the column {empty[0]} has no words")
    return [(row[source], [row[name] for name in wanted[1:]]) for _, row in rows]


def with_simulated_times(table: Sequence[tuple[str, list[str]]], size: int) -> Iterator[Sentence]:
    rng, clock = random.Random(0), 0.0
    for number, (text, references) in enumerate(table):
        words, marked = read_annotation(text)
        clock += _TURN_PAUSE_CS * (number % size == 0)
        start, ends = clock, []
        for at, word in enumerate(words):
            ends.append(clock + round(_WORD_CS + _LETTER_CS * len(word.text)))
            pause = _SHORT_PAUSE_CS * (rng.random() < _HESITANT_SHARE or is_punctuated(word))
            pause = _SENTENCE_PAUSE_CS if at == len(words) - 1 else pause
            words[at], clock = replace(word, pause_s=pause / 100), ends[-1] + pause
        yield Sentence(words, start, ends, references, marked)


def from_transcript(
    transcript: Sequence[Segment], references: Sequence[Sequence[str]]
) -> Iterator[Sentence]:
    """A word ends when a line first grows to it. Only the pauses between segments are known."""
    for (segment, following), its in zip(
        itertools.zip_longest(transcript, transcript[1:]), references, strict=True
    ):
        final = segment[-1]
        words = [Word(text, 0.0) for text in final.text.split()]
        ends = [
            next(line.end for line in segment if len(line.text.split()) > at)
            for at in range(len(words))
        ]
        if following:
            words[-1] = replace(words[-1], pause_s=(following[-1].start - final.end) / 100)
        yield Sentence(words, final.start, list(itertools.accumulate(ends, max)), its)
