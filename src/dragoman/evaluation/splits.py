"""Splitting methods side by side: quality, delay, flicker and agreement (Ryšlink 2022, ch. 5)."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.evaluation import scores
from dragoman.evaluation.delay import delay, flicker
from dragoman.evaluation.spoken_turns import Sentence, SpokenTurn
from dragoman.evaluation.timed_text import Segment, Stamped
from dragoman.languages import Language, other_language
from dragoman.segmenter.methods import ANNOTATION, OFFLINE, ONLINE, Methods, needs_english
from dragoman.segmenter.sentences import sentence_cuts
from dragoman.segmenter.stream import text_of
from dragoman.text.normalize import normalize

# From the units of one sentence to their translations.
Rescore = Callable[[Sequence[str]], list[str]]


class Unit(NamedTuple):
    """The turn's words from `start` to `end`, handed on at the time `decided`."""

    start: int
    end: int
    decided: float


@dataclass(frozen=True)
class Trial:
    """`units` and `speech` go turn by turn. In speech, each unit is translated alone and stays."""

    name: str
    is_online: bool
    units: Sequence[Sequence[Unit]]
    speech: Sequence[Sequence[Stamped]]
    captions: Sequence[Segment]

    @property
    def spoken(self) -> list[Segment]:
        return [[line] for lines in self.speech for line in lines]


class Comparison:
    def __init__(self, turns: Sequence[SpokenTurn], language: Language, methods: Methods) -> None:
        self.turns, self._language, self._methods = turns, language, methods
        self.sentences = [sentence for turn in turns for sentence in turn.sentences]
        self.transcript = [sentence.transcript for sentence in self.sentences]

    def usable_methods(self) -> list[str]:
        is_marked = any(sentence.marked for sentence in self.sentences)
        return [
            name
            for name in (*ONLINE, *OFFLINE)
            if (is_marked or name != ANNOTATION)
            and (self._language == "en" or not needs_english(name))
        ]

    def check(self, names: Sequence[str]) -> None:
        """Before any time is spent on the others."""
        for name in names:
            if name != ANNOTATION:
                self._methods.get(name)
            elif name not in self.usable_methods():
                raise DragomanError("the test set has no @ between its words")
            if self._language != "en" and needs_english(name):
                raise DragomanError(f"{name} cuts English only")

    def trial(self, name: str, rescore: Rescore | None = None) -> Trial:
        units = list(self._units(name))
        groups = [self._by_sentence(turn, its) for turn, its in zip(self.turns, units, strict=True)]
        located = [(t, group) for t, its in zip(self.turns, groups, strict=True) for group in its]
        grown = [(t, [u._replace(start=group[0].start) for u in group]) for t, group in located]
        # One large batch is quicker, and the answers are remembered.
        self._translate([text for each in (*located, *grown) for text in _texts(*each)])
        speech = [
            [line for group in its for line in _lines(turn, group, rescore or self._translate)]
            for turn, its in zip(self.turns, groups, strict=True)
        ]
        captions = [_lines(turn, group, self._translate) for turn, group in grown]
        return Trial(name + " + LM" * bool(rescore), name not in OFFLINE, units, speech, captions)

    def quality(self, trial: Trial) -> dict[str, scores.Score]:
        """Of speech, a turn at a time, on words alone."""
        outputs = [self._plain(" ".join(line.text for line in lines)) for lines in trial.speech]
        references = [[*map(self._plain, turn.references)] for turn in self.turns]
        metrics = {"chrF": scores.chrf, "BLEU": scores.bleu, "RIBES": scores.mean_ribes}
        return {name: metric(outputs, references) for name, metric in metrics.items()}

    def timing(self, trial: Trial) -> dict[str, float]:
        """Delays are on words alone too: a unit's capital and full stop are not heard."""
        waits = [
            unit.decided - end
            for turn, units in zip(self.turns, trial.units, strict=True)
            for unit in units
            for end in turn.ends[unit.start : unit.end]
        ]
        references = [[*map(self._plain, sentence.references)] for sentence in self.sentences]
        speech, captions = self._plain_lines(trial.spoken), self._plain_lines(trial.captions)
        return {
            "words a unit": len(waits) / sum(map(len, trial.units)),
            "wait, s": fmean(waits) / 100,
            "speech delay, s": delay(speech, self.transcript, references).per_word / 100,
            "caption delay, s": delay(captions, self.transcript, references).per_word / 100,
            "caption flicker": flicker(captions).per_word,
        }

    def _plain(self, text: str) -> str:
        return normalize(text, other_language(self._language))

    def _plain_lines(self, segments: Sequence[Segment]) -> list[Segment]:
        return [
            [Stamped(line.start, line.end, self._plain(line.text), line.shown) for line in segment]
            for segment in segments
        ]

    def _translate(self, texts: Sequence[str]) -> list[str]:
        return self._methods.translate(texts, self._language)

    def _units(self, name: str) -> Iterator[list[Unit]]:
        """An offline method is an oracle: its cuts are taken as known the moment they are due."""
        uses_references = name in (ANNOTATION, "alignment", "interpreters")
        segmenter = None if uses_references else self._methods.get(name)
        for turn in self.turns:
            words, language = turn.words, self._language
            if segmenter:
                cuts = segmenter.cuts(words, language)
            else:
                cuts, start = [], 0
                for sentence in turn.sentences:
                    inner = self._labelled_cuts(name, sentence)
                    cuts += [start + at for at in (*inner, len(sentence.words))]
                    start = cuts[-1]
                cuts.pop()
            # As in the thesis, the end of a sentence is known when it comes.
            at_once = set(sentence_cuts(words, language))
            units, heard = [], 0
            for start, end in itertools.pairwise([0, *cuts, len(words)]):
                ahead = (segmenter and end not in at_once and segmenter.lookahead) or 0
                heard = max(heard, min(end + ahead, len(words)))
                units.append(Unit(start, end, turn.ends[heard - 1]))
            yield units

    def _labelled_cuts(self, name: str, sentence: Sentence) -> Sequence[int]:
        if name == ANNOTATION:
            return sentence.marked
        own = self._translate([text_of(sentence.words)]) if name == "interpreters" else []
        outputs = [*sentence.references, *own]
        return self._methods.taught_cuts(name, sentence.words, outputs, self._language)

    def _by_sentence(self, turn: SpokenTurn, units: Sequence[Unit]) -> list[list[Unit]]:
        """A caption is retranslated from its start, until a unit ends a sentence."""
        starts = {0, *sentence_cuts(turn.words, self._language)}
        groups: list[list[Unit]] = []
        for unit in units:
            if unit.start in starts:
                groups.append([])
            groups[-1].append(unit)
        return groups


def _texts(turn: SpokenTurn, units: Sequence[Unit]) -> list[str]:
    return [text_of(turn.words[unit.start : unit.end]) for unit in units]


def _lines(turn: SpokenTurn, units: Sequence[Unit], translate: Rescore) -> list[Stamped]:
    return [
        Stamped(turn.starts[unit.start], turn.ends[unit.end - 1], text, unit.decided)
        for unit, text in zip(units, translate(_texts(turn, units)), strict=True)
    ]


def compare_cuts(ours: Sequence[int], theirs: Sequence[int], length: int) -> tuple[int, int, int]:
    """Our cuts that are shared, granular and truly unique (Ryšlink 2022, 5.2.1).

    A granular one only divides a unit of theirs whose two ends we have too.
    """
    shared, ends = len({*ours} & {*theirs}), {0, *ours, length}
    granular = sum(
        sum(start < at < end for at in ours)
        for start, end in itertools.pairwise([0, *theirs, length])
        if start in ends and end in ends
    )
    return shared, granular, len(ours) - shared - granular


def agreement(turns: Sequence[SpokenTurn], ours: Trial, theirs: Trial) -> dict[str, float | None]:
    """Percentages of our cuts inside the test set's segments; None where we have none."""
    counts = []
    for turn, *units in zip(turns, ours.units, theirs.units, strict=True):
        edges = itertools.accumulate((len(s.words) for s in turn.sentences), initial=0)
        for start, end in itertools.pairwise(edges):
            one, other = ([u.end - start for u in its if start < u.end < end] for its in units)
            counts.append(compare_cuts(one, other, end - start))
    sums = [sum(column) for column in zip(*counts, strict=True)]
    return {
        kind: 100 * count / sum(sums) if sum(sums) else None
        for kind, count in zip(("shared", "granular", "unique"), sums, strict=True)
    }
