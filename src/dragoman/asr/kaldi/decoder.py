"""From an acoustic model's scores to a transcript."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from dragoman.asr.domain import MEDICINE, PLACE, Domain
from dragoman.asr.kaldi.graph import load_graph
from dragoman.asr.kaldi.letters import FRAME_S, Scores, greedy_words
from dragoman.asr.kaldi.medicines import MedicineCheck
from dragoman.asr.kaldi.places import PlaceFinder
from dragoman.asr.kaldi.search import Path, Search, Token
from dragoman.asr.recogniser import Hypothesis, NameSpan, Transcript, Word
from dragoman.config import KaldiSettings
from dragoman.models.cache import ModelCache

# In nats: another place this near to the best is its rival.
_RIVAL_MARGIN = 2.0
# Set on telephone turns, travel phrases and synthetic sentences.
_DOUBT_BELOW = 0.5
# Garbled speech has a huge lattice, and no alternative in it is of any use.
_GARBLED_BELOW = 0.2
# The model seldom spells a name as the lexicon does, even one that it has heard well.
_NAME_SURPRISE = 0.3


class Decoder:
    def __init__(self, settings: KaldiSettings, cache: ModelCache, domain: Domain) -> None:
        self._n_best = settings.n_best
        self._search = Search(*load_graph(domain, cache), settings)
        self._places = PlaceFinder(domain.gazetteer.places, self._search, settings.acoustic_scale)
        self._medicines = MedicineCheck()
        self._terms = {term.text.lower(): term.text for term in domain.terms}

    def decode(self, scores: Scores, checkpoint: Callable[[], None] = lambda: None) -> Transcript:
        paths = self._ranked(scores, checkpoint) if greedy_words(scores) else []
        if not paths or not paths[0].tokens:
            return Transcript("en")
        best, *others = paths
        checked = (self._checked(path, scores) for path in paths if path.tokens)
        by_text: dict[str, Path] = {}
        for path in checked:
            by_text.setdefault(_text(path.tokens), path)
            if len(by_text) == self._n_best:
                break
        tokens = next(iter(by_text.values())).tokens
        close = [path for path in others if path.cost <= best.cost + _RIVAL_MARGIN]
        confidence = _confidence(tokens)
        if any(token.doubtful for token in tokens) or any(_other_medicine(best, p) for p in close):
            confidence = 0.0
        return Transcript(
            "en",
            hypotheses=tuple(Hypothesis(text, -path.cost) for text, path in by_text.items()),
            words=tuple(
                Word(_text([t]), t.start * FRAME_S, t.end * FRAME_S, _confidence([t]))
                for t in tokens
            ),
            confidence=confidence,
            confident=confidence >= _DOUBT_BELOW,
            names=tuple(_names(tokens, close)),
            is_punctuated=False,
        )

    def _ranked(self, scores: Scores, checkpoint: Callable[[], None]) -> list[Path]:
        best = self._search.best(scores)
        checkpoint()
        paths = [best] if best else []
        if best and best.tokens and self._n_best > 1 and _confidence(best.tokens) >= _GARBLED_BELOW:
            paths += self._search.near(best, scores)
        paths += self._places.paths(scores, best.cost if best else math.inf, checkpoint)
        return sorted(paths, key=lambda path: path.cost)

    def _checked(self, path: Path, scores: Scores) -> Path:
        tokens = (self._as_taught(self._medicines.checked(t, scores)) for t in path.tokens)
        return replace(path, tokens=tuple(tokens))

    def _as_taught(self, token: Token) -> Token:
        if token.entry.word_class or not (term := self._terms.get(token.text)):
            return token
        return replace(token, text=term, surprise=token.surprise * _NAME_SURPRISE)


def _text(tokens: Sequence[Token]) -> str:
    return re.sub(r"\bi\b", "I", " ".join(token.text for token in tokens))


def _confidence(tokens: Sequence[Token]) -> float:
    """The path's acoustic probability, as a geometric mean over its letters."""
    surprise = sum(t.surprise * (_NAME_SURPRISE if t.entry.word_class else 1) for t in tokens)
    return math.exp(-surprise / sum(len(token.text) for token in tokens))


def _other_medicine(best: Path, other: Path) -> bool:
    return any(
        _rival(token, [other]) for token in best.tokens if token.entry.word_class == MEDICINE
    )


def _rival(token: Token, paths: Sequence[Path]) -> str | None:
    others = (other for path in paths for other in path.tokens if other.overlaps(token))
    names = (other.text for other in others if other.entry.word_class == token.entry.word_class)
    return next((name for name in names if name != token.text), None)


def _names(tokens: Sequence[Token], close: Sequence[Path]) -> Iterator[NameSpan]:
    start = 0
    for token in tokens:
        if token.entry.word_class == PLACE:
            yield NameSpan(start, start + len(token.text), _rival(token, close))
        start += len(token.text) + 1
