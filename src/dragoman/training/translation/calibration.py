"""Fitting the confidence gate to a trained model, on sentences that it was never trained on."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dragoman.languages import LANGUAGES, Language
from dragoman.mt.ctranslate import TravelModel
from dragoman.mt.gate import Gate, Signals
from dragoman.mt.model_text import to_model_text, without_punctuation
from dragoman.mt.pairs import CORPUS, Pair
from dragoman.mt.reading import Reader
from dragoman.mt.sentences import split_sentences, tidy
from dragoman.mt.stakes import is_high_stakes
from dragoman.mt.travel import TravelTranslator
from dragoman.names.places import Gazetteer
from dragoman.training.translation.alignment import learn_lexicon

log = logging.getLogger(__name__)

# The threshold rises until this share of the right sentences is stopped. Further up, the gate stops
# about ten right sentences for each wrong one. High stakes are worth more of that.
_THRESHOLDS = np.arange(50, 96) / 100
_RIGHT_BUT_STOPPED, _RIGHT_BUT_STOPPED_AT_HIGH_STAKES = 0.05, 0.1
_PENALTY = 4.0


@dataclass(frozen=True)
class Probe:
    """A development sentence, and expressions that every right translation of it matches."""

    text: str
    expressions: list[str]

    def is_right(self, translation: str) -> bool:
        return all(re.search(expression, translation.lower()) for expression in self.expressions)


@dataclass(frozen=True)
class _Outcome:
    signals: Signals
    ruled_out: bool
    right: bool
    high_stakes: bool


def read_probes(language: Language) -> list[Probe]:
    rows = (CORPUS / "development" / f"{language}.tsv").read_text(encoding="utf-8").splitlines()
    return [Probe(text, patterns.split()) for text, patterns in (row.split("\t") for row in rows)]


def calibrate(folder: Path, pairs: Sequence[Pair]) -> None:
    """Leaves the lexicon and the gate beside the weights. `pairs` are those of the training."""
    log.info("Learning the lexicon and calibrating the gate")
    trained = [pair for pair in pairs if not pair.is_development]
    lexicon = learn_lexicon(trained)
    translator = TravelTranslator(TravelModel(folder), lexicon, Gate())
    reader = Reader(Gazetteer.load(), lexicon)
    outcomes: list[_Outcome] = []
    for language in LANGUAGES:
        seen = {_words(pair.side(language)) for pair in trained}
        probes = [probe for probe in read_probes(language) if _words(probe.text) not in seen]
        outcomes += _try_out(probes, language, translator, reader)
    gate = _fit(outcomes)
    lexicon.save(folder)
    gate.save(folder)


def _words(text: str) -> str:
    return without_punctuation(to_model_text(text))


def _try_out(
    probes: Sequence[Probe], language: Language, translator: TravelTranslator, reader: Reader
) -> Iterator[_Outcome]:
    lines = [split_sentences(tidy(probe.text, language), language) for probe in probes]
    sentences = [reader.read(text, language, respell=True) for line in lines for text in line]
    results = iter(translator.best_candidates(sentences))
    for probe, line in zip(probes, lines, strict=True):
        parts = [next(results) for _ in line]
        yield _Outcome(
            min((part.signals for part in parts), key=translator.gate.confidence),
            any(part.certain_doubts for part in parts),
            probe.is_right(" ".join(part.text for part in parts)),
            any(is_high_stakes(part.sentence) for part in parts),
        )


def _fit(outcomes: Sequence[_Outcome]) -> Gate:
    open_cases = [outcome for outcome in outcomes if not outcome.ruled_out]
    right = np.array([outcome.right for outcome in open_cases], dtype=bool)
    if min(right.sum(), (~right).sum()) < 10:
        log.warning("The model is too weak to calibrate: the gate will let little through")
        return Gate(threshold=_THRESHOLDS[-1], high_stakes_threshold=_THRESHOLDS[-1])
    bias, weights = _regress(np.array([outcome.signals for outcome in open_cases]), right)
    gate = Gate(round(bias, 3), tuple(weights.round(3).tolist()))
    usual = _threshold(
        gate, [o for o in outcomes if not o.high_stakes], _RIGHT_BUT_STOPPED, "ordinary"
    )
    high = _threshold(
        gate,
        [o for o in outcomes if o.high_stakes],
        _RIGHT_BUT_STOPPED_AT_HIGH_STAKES,
        "high-stakes",
    )
    return Gate(gate.bias, gate.weights, usual, max(usual, high))


def _threshold(gate: Gate, outcomes: Sequence[_Outcome], most_stopped: float, kind: str) -> float:
    open_cases = [outcome for outcome in outcomes if not outcome.ruled_out]
    right = np.array([outcome.right for outcome in open_cases], dtype=bool)
    confidences = np.array([gate.confidence(outcome.signals) for outcome in open_cases])
    for threshold in _THRESHOLDS:
        spoken = confidences >= threshold
        if (right & ~spoken).sum() >= most_stopped * right.sum():
            break
    log.info(
        "Of %d %s development sentences, %d are right, %d right and spoken, %d wrong and spoken",
        len(outcomes),
        kind,
        sum(outcome.right for outcome in outcomes),
        (spoken & right).sum(),
        (spoken & ~right).sum(),
    )
    return float(threshold)


def _regress(
    signals: NDArray[np.float64], right: NDArray[np.bool_]
) -> tuple[float, NDArray[np.float64]]:
    """Logistic regression in which no sign of doubt may count in a translation's favour."""
    mean, spread = signals.mean(0), signals.std(0) + 1e-6
    doubts = (signals - mean) / spread
    bias, weights = 0.0, np.zeros(len(mean))
    for _ in range(3000):
        errors = (1 + np.tanh((bias - doubts @ weights) / 2)) / 2 - right
        bias -= errors.mean()
        weights = np.maximum(0, weights + 0.5 * (errors @ doubts - _PENALTY * weights) / len(right))
    return float(bias + weights @ (mean / spread)), weights / spread
