"""Translating with a travel model: slots in, several candidates out, the best through the gate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from dragoman.languages import other_language
from dragoman.mt.checks import find_faults
from dragoman.mt.ctranslate import TravelModel
from dragoman.mt.engine import Hypothesis
from dragoman.mt.gate import Gate, Signals
from dragoman.mt.gender import in_feminine, is_feminine
from dragoman.mt.lexicon import Lexicon
from dragoman.mt.reading import Sentence
from dragoman.mt.slots import Slotted
from dragoman.mt.translation import Translation
from dragoman.mt.words import words_of

_BEAM, _WIDE_BEAM = 4, 8
# These are in nats, and were tuned on the corpus's development pairs.
_MARGIN = 3.0
_RETURN_WEIGHT = 0.6
_COVERAGE_WEIGHT = 0.3
_GENDERED_COST, _FEMININE_COST = 0.3, 3.0
_CONTENT_WEIGHT = 1.5

WordScores = list[tuple[str, float]]


@dataclass(frozen=True)
class Candidate:
    sentence: Sentence
    source: Slotted
    hypothesis: Hypothesis
    text: str
    faults: list[str]
    lost: list[tuple[str, float]]
    invented: list[tuple[str, float]]


@dataclass(frozen=True)
class Judged:
    candidate: Candidate
    signals: Signals


@dataclass(frozen=True)
class TravelTranslator:
    model: TravelModel
    lexicon: Lexicon
    gate: Gate
    respells = True

    def translate(self, sentences: Sequence[Sentence]) -> list[Translation]:
        return [self._verdict(judged) for judged in self.best_candidates(sentences)]

    def best_candidates(self, sentences: Sequence[Sentence]) -> list[Judged]:
        """Most sentences pass at once; others get their numbers put another way, or more search."""
        best = self._attempt([(sentence, sentence.slotted()) for sentence in sentences], _BEAM)
        retries: list[tuple[int, Slotted]] = []
        for at, judged in enumerate(best):
            first = judged.candidate
            if first.faults or self.gate.confidence(judged.signals) < self.gate.threshold:
                ways = (first.sentence.slotted(in_words=choice) for choice in (False, True))
                others = {way.text: way for way in ways if way.text != first.source.text}
                retries += [(at, way) for way in others.values()]
                retries += [(at, first.source)] * bool(first.faults)
        again = self._attempt([(sentences[at], way) for at, way in retries], _WIDE_BEAM)
        for (at, _), judged in zip(retries, again, strict=True):
            best[at] = max(best[at], judged, key=self._merit)
        return best

    def _merit(self, judged: Judged) -> tuple[int, float]:
        return -len(judged.candidate.faults), self.gate.confidence(judged.signals)

    def _attempt(self, sources: Sequence[tuple[Sentence, Slotted]], beam: int) -> list[Judged]:
        if not sources:
            return []
        language = sources[0][0].language
        guesses = self.model.translate([slotted.text for _, slotted in sources], language, beam)
        shortlists = [
            self._shortlist(*source, row) for source, row in zip(sources, guesses, strict=True)
        ]
        returns = iter(
            self.model.score(
                [(c.hypothesis.text, c.source.text) for shortlist in shortlists for c in shortlist],
                other_language(language),
            )
        )
        winners = [
            max([(candidate, next(returns)) for candidate in shortlist], key=_rank)
            for shortlist in shortlists
        ]
        forward = self.model.score(
            [(c.source.text, c.hypothesis.text) for c, _ in winners], language
        )
        return [
            Judged(candidate, self._signals(candidate, there, back))
            for (candidate, back), there in zip(winners, forward, strict=True)
        ]

    def _shortlist(
        self, sentence: Sentence, source: Slotted, hypotheses: Sequence[Hypothesis]
    ) -> list[Candidate]:
        """The faultless candidates that are close to the best of them, or else the least faulty."""
        sound: list[Candidate] = []
        faulty: list[Candidate] = []
        for hypothesis in hypotheses:
            if sound and hypothesis.log_probability < sound[0].hypothesis.log_probability - _MARGIN:
                break
            candidate = self._candidate(sentence, source, hypothesis)
            (faulty if candidate.faults else sound).append(candidate)
        return sound or [min(faulty, key=lambda candidate: len(candidate.faults))]

    def _candidate(self, sentence: Sentence, source: Slotted, hypothesis: Hypothesis) -> Candidate:
        language, target = sentence.language, other_language(sentence.language)
        text = source.fill(self.lexicon.with_capitals(hypothesis.text, target), target)
        faults = find_faults(sentence, text, self.lexicon)
        if not source.keeps_slots(hypothesis.text):
            faults.append("a name or a number is lost or added")
        said, written = words_of(source.text), words_of(hypothesis.text)
        lost = self.lexicon.unmatched(said, language, written)
        invented = self.lexicon.unmatched(written, target, said)
        return Candidate(sentence, source, hypothesis, text, faults, lost, invented)

    def _signals(self, candidate: Candidate, there: WordScores, back: WordScores) -> Signals:
        language = candidate.sentence.language
        losses, return_losses = _word_losses(there), _word_losses(back)
        content_losses = [
            -score
            for word, score in back
            if word[:1].isalpha() and self.lexicon.weight(word, language) >= _CONTENT_WEIGHT
        ]
        counts = [self.lexicon.count(word, language) for word in words_of(candidate.source.text)]
        return Signals(
            mean_loss=fmean(losses),
            worst_loss=max(losses),
            mean_return_loss=fmean(return_losses),
            worst_return_loss=max(content_losses, default=0.0),
            lost=_surprise(candidate.lost),
            invented=_surprise(candidate.invented),
            rarity=(1 + min(counts, default=math.inf)) ** -0.5,
            length=math.log(len(return_losses)),
        )

    def certain_doubts(self, candidate: Candidate) -> list[str]:
        """Those that no score outweighs."""
        language = candidate.sentence.language
        unknown = [word for word, _ in candidate.lost if not self.lexicon.count(word, language)]
        return [*candidate.faults, *(f"the model does not know '{word}'" for word in unknown)]

    def _verdict(self, judged: Judged) -> Translation:
        candidate = judged.candidate
        doubts = self.certain_doubts(candidate)
        confidence = 0.0 if doubts else self.gate.confidence(judged.signals)
        if not doubts and confidence < self.gate.threshold:
            lost = [
                f"'{word}' may be lost"
                for word, weight in candidate.lost
                if weight >= _CONTENT_WEIGHT
            ]
            doubts = lost or ["the model is unsure"]
        return Translation(candidate.text, not doubts, round(confidence, 3), tuple(doubts))


def _rank(scored: tuple[Candidate, WordScores]) -> float:
    candidate, back = scored
    text = candidate.hypothesis.text
    score = candidate.hypothesis.log_probability - _RETURN_WEIGHT * sum(_word_losses(back))
    score -= _COVERAGE_WEIGHT * (_surprise(candidate.lost) + _surprise(candidate.invented))
    if candidate.sentence.language == "en":
        score -= _FEMININE_COST * is_feminine(text) + _GENDERED_COST * (in_feminine(text) != text)
    return score


def _word_losses(scores: WordScores) -> list[float]:
    """Punctuation is left out, for the source may have none."""
    return [-score for word, score in scores if word[:1].isalnum() or word[:1] == "{"] or [0.0]


def _surprise(unmatched: Sequence[tuple[str, float]]) -> float:
    """Articles and auxiliaries, whose weights are low, come and go at no cost."""
    return sum(max(0.0, weight - 1) for _, weight in unmatched)
