"""Translating with a travel model: slots in, several candidates out, the best through the gate."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from dragoman.languages import other_language
from dragoman.mt.checks import find_faults
from dragoman.mt.ctranslate import BATCH_ROWS, WORKERS, TravelModel
from dragoman.mt.engine import Hypothesis
from dragoman.mt.gate import Gate, Signals
from dragoman.mt.gender import in_feminine, is_feminine
from dragoman.mt.lexicon import Lexicon
from dragoman.mt.reading import Sentence
from dragoman.mt.slots import Slotted
from dragoman.mt.stakes import is_high_stakes
from dragoman.mt.translation import Translation
from dragoman.mt.words import words_of


class _Search(NamedTuple):
    beam: int
    # Only hypotheses within this many nats of the likeliest are weighed.
    margin: float


# All tuned on development sentences.
_FIRST, _SECOND = _Search(beam=3, margin=1.0), _Search(beam=6, margin=5.0)
_RETURN_WEIGHT = 0.6
_COVERAGE_WEIGHT = 0.3
_GENDERED_COST, _FEMININE_COST = 0.3, 3.0
_CONTENT_WEIGHT = 1.5


@dataclass(frozen=True)
class Candidate:
    """Most candidates lose on their scores, so the costly checks wait until they are asked for."""

    sentence: Sentence
    source: Slotted
    hypothesis: Hypothesis
    # The log probability of each source word, were the hypothesis translated back.
    returns: list[tuple[str, float]]
    lexicon: Lexicon

    @cached_property
    def text(self) -> str:
        target = other_language(self.sentence.language)
        return self.source.fill(self.lexicon.with_capitals(self.hypothesis.text, target), target)

    @cached_property
    def lost(self) -> list[tuple[str, float]]:
        said, written = words_of(self.source.text), words_of(self.hypothesis.text)
        return self.lexicon.unmatched(said, self.sentence.language, written)

    @cached_property
    def invented(self) -> list[tuple[str, float]]:
        said, written = words_of(self.source.text), words_of(self.hypothesis.text)
        return self.lexicon.unmatched(written, other_language(self.sentence.language), said)

    @cached_property
    def faults(self) -> list[str]:
        faults = find_faults(self.sentence, self.text, self.lexicon)
        if not self.source.keeps_slots(self.hypothesis.text):
            faults.append("a name or a number is lost or added")
        return faults

    @property
    def certain_doubts(self) -> list[str]:
        """Those that no score outweighs."""
        unknown = [w for w, _ in self.lost if not self.lexicon.count(w, self.sentence.language)]
        return [*self.faults, *(f"the model does not know '{word}'" for word in unknown)]

    @property
    def rank(self) -> float:
        text = self.hypothesis.text
        score = self.hypothesis.log_probability - _RETURN_WEIGHT * sum(self._return_losses)
        score -= _COVERAGE_WEIGHT * (_surprise(self.lost) + _surprise(self.invented))
        if self.sentence.language == "en":
            score -= _FEMININE_COST * is_feminine(text) + _GENDERED_COST * (
                in_feminine(text) != text
            )
        return score

    @cached_property
    def signals(self) -> Signals:
        language = self.sentence.language
        content_losses = [
            -score
            for word, score in self.returns
            if word[:1].isalpha() and self.lexicon.weight(word, language) >= _CONTENT_WEIGHT
        ]
        counts = [self.lexicon.count(word, language) for word in words_of(self.source.text)]
        known = self.lexicon.word_counts[other_language(language)]
        return Signals(
            mean_loss=-self.hypothesis.log_probability / self.hypothesis.pieces,
            total_loss=-self.hypothesis.log_probability,
            mean_return_loss=fmean(self._return_losses),
            worst_return_loss=max(content_losses, default=0.0),
            lost=_surprise(self.lost),
            invented=_surprise(self.invented),
            rarity=(1 + min(counts, default=math.inf)) ** -0.5,
            coined=sum(word not in known for word in words_of(self.hypothesis.text)),
        )

    @property
    def _return_losses(self) -> list[float]:
        """Punctuation is left out, for the source may have none."""
        return [-score for w, score in self.returns if w[:1].isalnum() or w[:1] == "{"] or [0.0]


def _surprise(unmatched: Sequence[tuple[str, float]]) -> float:
    """Articles and auxiliaries, whose weights are low, come and go at no cost."""
    return sum(max(0.0, weight - 1) for _, weight in unmatched)


@dataclass(frozen=True)
class TravelTranslator:
    model: TravelModel
    lexicon: Lexicon
    gate: Gate
    is_small = True

    def translate(self, sentences: Sequence[Sentence]) -> list[Translation]:
        return [self._verdict(candidate) for candidate in self.best_candidates(sentences)]

    def best_candidates(self, sentences: Sequence[Sentence]) -> list[Candidate]:
        order = sorted(range(len(sentences)), key=lambda at: len(sentences[at].text))
        batches = (
            [sentences[at] for at in order[start : start + BATCH_ROWS]]
            for start in range(0, len(order), BATCH_ROWS)
        )
        # One batch is checked here while the engine works on others.
        with ThreadPoolExecutor(WORKERS + 1) as pool:
            found = [best for batch in pool.map(self._best_of_batch, batches) for best in batch]
        by_position = dict(zip(order, found, strict=True))
        return [by_position[at] for at in range(len(sentences))]

    def _best_of_batch(self, sentences: Sequence[Sentence]) -> list[Candidate]:
        """Most sentences pass at once; others get their numbers put another way, or more search."""
        best = self._attempt([(sentence, sentence.slotted()) for sentence in sentences], _FIRST)
        retries: list[tuple[int, Slotted]] = []
        for at, first in enumerate(best):
            if first.faults or self.gate.confidence(first.signals) < self._threshold(first):
                ways = [first.sentence.slotted(in_words=choice) for choice in (False, True)]
                new = {way.text: way for way in ways if way.text != first.source.text}
                retries += [(at, way) for way in new.values()]
            if first.faults:
                retries.append((at, first.source))
        again = self._attempt([(sentences[at], way) for at, way in retries], _SECOND)
        for (at, _), candidate in zip(retries, again, strict=True):
            best[at] = max(best[at], candidate, key=self._merit)
        return best

    def _threshold(self, candidate: Candidate) -> float:
        gate = self.gate
        return gate.high_stakes_threshold if is_high_stakes(candidate.sentence) else gate.threshold

    def _merit(self, candidate: Candidate) -> tuple[int, float]:
        return -len(candidate.faults), self.gate.confidence(candidate.signals)

    def _attempt(
        self, sources: Sequence[tuple[Sentence, Slotted]], search: _Search
    ) -> list[Candidate]:
        if not sources:
            return []
        language = sources[0][0].language
        guesses = self.model.translate(
            [source.text for _, source in sources], language, search.beam
        )
        shortlists = [
            (sentence, source, _shortlist(source, row, search.margin))
            for (sentence, source), row in zip(sources, guesses, strict=True)
        ]
        backwards = [(guess.text, source.text) for _, source, row in shortlists for guess in row]
        returns = iter(self.model.score(backwards, other_language(language)))
        return [
            _best(
                [Candidate(sentence, source, guess, next(returns), self.lexicon) for guess in row]
            )
            for sentence, source, row in shortlists
        ]

    def _verdict(self, candidate: Candidate) -> Translation:
        doubts = candidate.certain_doubts
        confidence = 0.0 if doubts else self.gate.confidence(candidate.signals)
        if not doubts and confidence < self._threshold(candidate):
            lost = [word for word, weight in candidate.lost if weight >= _CONTENT_WEIGHT]
            doubts = [f"'{word}' may be lost" for word in lost] or ["the model is unsure"]
        return Translation(candidate.text, not doubts, round(confidence, 3), tuple(doubts))


def _shortlist(source: Slotted, guesses: list[Hypothesis], margin: float) -> list[Hypothesis]:
    whole = [guess for guess in guesses if source.keeps_slots(guess.text)] or guesses
    return [guess for guess in whole if guess.log_probability >= whole[0].log_probability - margin]


def _best(candidates: list[Candidate]) -> Candidate:
    ranked = sorted(candidates, key=lambda c: -c.rank) if len(candidates) > 1 else candidates
    return next((candidate for candidate in ranked if not candidate.faults), ranked[0])
