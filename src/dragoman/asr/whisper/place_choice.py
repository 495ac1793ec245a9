"""Chooses among the proposed places, or leaves the words alone.

Two log-linear models weigh the evidence: the first picks the few places that Whisper then scores
against the audio, and the second decides. In both, leaving the words alone scores nought.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from dragoman.asr.domain import Domain
from dragoman.asr.whisper.hearing import Beam, Correction, HeardWord, Hearing, text_of, words_of
from dragoman.asr.whisper.place_proposals import Candidate, PlaceProposer
from dragoman.names.place import Place
from dragoman.names.pronunciations import pronunciations

WEIGHTS_FILE = Path(__file__).with_name("place_weights.json")

_SHORTLIST = 6
_SHORTLIST_WIDTH = 5.0
_WORTH_LISTENING = -3.5
_MOST_ROUNDS = 6
# Probabilities: that the words are a place at all, and that the line's answer holds the right one.
_IS_A_PLACE = 0.65
_IS_SURE = 0.5
_RIVAL_SHARE = 0.4
_PLAINLY_SAID = 0.5

Weights = Mapping[str, float]


class PlaceChooser:
    def __init__(self, domain: Domain) -> None:
        self._proposer = PlaceProposer(domain)
        self._gazetteer = domain.gazetteer
        self._weights: dict[str, Weights] = json.loads(WEIGHTS_FILE.read_bytes())

    def corrections(
        self, hearing: Hearing, beams: Sequence[Beam], taken: Sequence[Correction]
    ) -> list[Correction]:
        readings = [words_of(beam, hearing.vocabulary) for beam in beams]
        found = [c for c in self._plainly_said(readings[0]) if not any(map(c.overlaps, taken))]
        candidates = self._proposer.propose(readings, [*taken, *found])
        for _ in range(_MOST_ROUNDS):
            if not (few := shortlist(candidates, self._weights["before_listening"])):
                break
            listened = with_acoustics(few, hearing, beams[0], readings[0])
            choice = choose(listened, self._weights["after_listening"])
            found += [choice] if choice else []
            candidates = [c for c in candidates if not c.overlaps(choice or few[0])]
        return found

    def _plainly_said(self, words: Sequence[HeardWord]) -> list[Correction]:
        """Names that Whisper knows. An English name, such as Prague, stays as it was said."""
        text, found = text_of(words), []
        for mention in self._gazetteer.find(text, "en"):
            written = text[mention.start : mention.end]
            start, end = text.count(" ", 0, mention.start), text.count(" ", 0, mention.end) + 1
            span = words[start:end]
            is_whole = text_of(span).rstrip(".,?!;:") == written
            is_english = any(
                written.lower().endswith(name.lower()) for name in mention.place.english
            )
            if is_whole and is_english and min(h.word.probability for h in span) >= _PLAINLY_SAID:
                found.append(Correction(start, end, written, is_sure=True))
        return found


def shortlist(candidates: Sequence[Candidate], weights: Weights) -> list[Candidate]:
    """The likeliest candidate and its rivals for the same words, each place once."""
    ranked = sorted(((c.score(weights), c) for c in candidates), key=lambda pair: -pair[0])
    if not ranked or ranked[0][0] < _WORTH_LISTENING:
        return []
    (top_score, top), best = ranked[0], dict[str, Candidate]()
    for score, candidate in ranked:
        if candidate.overlaps(top) and score >= top_score - _SHORTLIST_WIDTH:
            features = {"before_listening": score, **candidate.features}
            best.setdefault(candidate.place.name, replace(candidate, features=features))
    return list(best.values())[:_SHORTLIST]


def with_acoustics(
    candidates: Sequence[Candidate], hearing: Hearing, beam: Beam, words: Sequence[HeardWord]
) -> list[Candidate]:
    """Whisper scores each name, and the token after it, which shows if it fills the gap."""
    endings = [
        (
            words[c.start].first,
            [*hearing.vocabulary.encode(c.place.name), beam.tokens[words[c.end - 1].last]],
        )
        for c in candidates
    ]
    scores = hearing.score(beam, endings, hint=", ".join(c.place.name for c in candidates) + ".")
    best = max(sum(name) for *name, _ in scores)
    return [
        replace(
            candidate,
            features=candidate.features
            | {
                "acoustic": sum(name),
                "acoustic_behind": sum(name) - best,
                "acoustic_first": name[0],
                "acoustic_worst": min(name),
                "acoustic_after": after,
                "tokens": float(len(name)),
            },
        )
        for candidate, (*name, after) in zip(candidates, scores, strict=True)
    ]


def choose(candidates: Sequence[Candidate], weights: Weights) -> Correction | None:
    scores = np.array([candidate.score(weights) for candidate in candidates])
    probabilities = np.exp(scores - np.logaddexp.reduce([0, *scores]))
    if probabilities.sum() < _IS_A_PLACE:
        return None
    first, *others = np.argsort(-probabilities)
    close = [
        at
        for at in others
        if probabilities[at] >= _RIVAL_SHARE * probabilities[first]
        or _cannot_be_told_apart(candidates[first].place, candidates[at].place)
    ]
    offered = [first, *close[:1]]
    best, *rival = (candidates[at] for at in offered)
    is_sure = bool(probabilities[offered].sum() >= _IS_SURE)
    return Correction(
        best.start, best.end, best.place.name, is_sure, True, rival[0].place.name if rival else None
    )


def _cannot_be_told_apart(best: Place, other: Place) -> bool:
    """Whisper prefers one spelling of a sound to another, but that is no evidence."""
    return other.fame >= best.fame and pronunciations(best)[0] == pronunciations(other)[0]
