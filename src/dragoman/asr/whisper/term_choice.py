"""Writes a taught term where the words sound like it and the audio bears it out.

The language model alone can't do that: a spelling that Whisper has never seen leaves the beam
before the word is whole.
"""

from collections.abc import Sequence

from dragoman.asr.domain import Domain
from dragoman.asr.terms import SOUNDS_ALIKE, Likeness, TermIndex
from dragoman.asr.whisper.hearing import Beam, Correction, HeardWord, Hearing, WordSpan, text_of
from dragoman.names.medicines import find_medicines
from dragoman.text.normalize import Normalizer

_MOST_TRIED = 5
# Words that Whisper was unsure of may be further from the term.
_UNSURE_BELOW, _REMOTELY_ALIKE = 0.4, 0.45
_PER_ADDED_WORD = 0.15
# The tokens after a span tell whether it was cut in the right place.
_TOKENS_AFTER = 3
# Weights of the evidence beside the audio's log probabilities, set on five terms in two
# synthetic voices, and on sentences with the words that they were taken for.
_PER_LM_POINT, _PER_DISTANCE, _BIAS = 0.7, 11.0, 0.0


class TermChooser:
    def __init__(self, domain: Domain) -> None:
        self._index = TermIndex(domain.terms)
        self._lm = domain.lm
        self._gazetteer = domain.gazetteer
        self._normalizer = Normalizer(domain.language)
        self._language = domain.language

    def corrections(
        self, hearing: Hearing, beam: Beam, words: Sequence[HeardWord], taken: Sequence[WordSpan]
    ) -> list[Correction]:
        tried = [
            like
            for like in self._proposals(words)
            if not any(map(WordSpan(like.start, like.end).overlaps, taken))
            and not find_medicines(text_of(words[like.start : like.end]), self._language)
        ][:_MOST_TRIED]
        weighed = [(self._evidence(like, hearing, beam, words), like) for like in tried]
        found: list[Correction] = []
        for evidence, like in sorted(weighed, reverse=True):
            text = _written(like)
            is_place = self._language == "en" and self._gazetteer.get(text) is not None
            correction = Correction(like.start, like.end, text, True, is_place)
            if evidence > 0 and not any(map(correction.overlaps, found)):
                found.append(correction)
        return found

    def _proposals(self, words: Sequence[HeardWord]) -> list[Likeness]:
        """Whisper adds a small word to make grammar of what it misheard, so that is tried too."""
        is_unsure = [heard.word.probability < _UNSURE_BELOW for heard in words]
        near = [
            like
            for like in self._index.near([heard.word.text for heard in words], _REMOTELY_ALIKE)
            if like.distance <= SOUNDS_ALIKE or any(is_unsure[like.start : like.end])
        ]
        wider = [
            Likeness(like.distance + _PER_ADDED_WORD, start, end, like.term)
            for like in near[:1]
            for start, end in ((like.start - 1, like.end), (like.start, like.end + 1))
            if start >= 0 and end <= len(words) and any(is_unsure[start:end])
        ]
        closest = {like[1:]: like for like in sorted([*near, *wider], reverse=True)}
        return sorted(closest.values())

    def _evidence(
        self, like: Likeness, hearing: Hearing, beam: Beam, words: Sequence[HeardWord]
    ) -> float:
        before, span, after = words[: like.start], words[like.start : like.end], words[like.end :]
        heard, term = (self._normalizer.words(text) for text in (text_of(span), like.term))
        if heard == term:
            return float("inf")
        first, last = span[0].first, span[-1].last
        following = beam.tokens[last : last + _TOKENS_AFTER]
        endings = [
            (first, [*tokens, *following])
            for tokens in (hearing.vocabulary.encode(_written(like)), beam.tokens[first:last])
        ]
        as_term, as_heard = map(sum, hearing.score(beam, endings, hint=f"{like.term}."))
        left, right = (self._normalizer.words(text_of(side)) for side in (before, after))
        by_lm = self._lm.score([*left, *term, *right]) - self._lm.score([*left, *heard, *right])
        return as_term - as_heard + _PER_LM_POINT * by_lm - _PER_DISTANCE * like.distance + _BIAS


def _written(like: Likeness) -> str:
    return like.term if like.start else like.term[0].upper() + like.term[1:]
