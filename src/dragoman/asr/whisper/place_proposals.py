"""Proposes Czech places where Whisper wrote English words that sound like them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from dragoman.asr.domain import PERSON, PLACE, Domain
from dragoman.asr.whisper.hearing import HeardWord, WordSpan, text_of
from dragoman.names.place import Place
from dragoman.names.sound_index import SoundIndex
from dragoman.text.normalize import Normalizer

_LONGEST_SPAN = 5
_SPANS_PER_SPOT = 6
_PLACES_PER_SEARCH = 12
_SURE_WORD = 0.5
_SURE_NAME = 0.75
_SMALL_WORD = -2.3
# All places without fame, however many, are taken to be worth so many of the least famous.
_OBSCURE_PLACES_WORTH = 700

Features = dict[str, float]


@dataclass(frozen=True)
class Candidate(WordSpan):
    """These words may be the place."""

    place: Place
    features: Features = field(compare=False)
    prior: float = 0.0

    def score(self, weights: Mapping[str, float]) -> float:
        return self.prior + sum(weight * self.features[name] for name, weight in weights.items())


class PlaceProposer:
    def __init__(self, domain: Domain) -> None:
        self._lm = domain.lm
        self._index = SoundIndex(domain.gazetteer.places)
        obscure = sum(not place.fame for place in domain.gazetteer.places)
        self._obscure_prior = -math.log(max(obscure / _OBSCURE_PLACES_WORTH, 1))
        self._normalizer = Normalizer("en")

    def propose(
        self, readings: Sequence[Sequence[HeardWord]], taken: Sequence[WordSpan] = ()
    ) -> list[Candidate]:
        """For the first reading; the others are further evidence of how a span sounded."""
        words, *_ = readings
        search = cache(lambda text: dict(self._index.search(text, _PLACES_PER_SEARCH)))
        searched: list[WordSpan] = []
        candidates = []
        for start, end, features in sorted(self._spans(words, taken), key=lambda s: -s[2]["gain"]):
            if sum(map(WordSpan(start, end).overlaps, searched)) >= _SPANS_PER_SPOT:
                continue
            searched.append(WordSpan(start, end))
            after = len(words) - end
            texts = [text_of(other[start : max(len(other) - after, 0)]) for other in readings]
            found = [matches for text in texts if (matches := search(text))]
            best = max((max(matches.values()) for matches in found), default=0)
            for place in dict.fromkeys(place for matches in found for place in matches):
                scores = [matches.get(place, min(matches.values()) - 0.3) for matches in found]
                sound = {
                    "sound": scores[0],
                    "sound_best": max(scores),
                    "sound_mean": sum(scores) / len(scores),
                    "sound_density": min(max(scores) / len(place.name), 1),
                    "sound_behind": max(scores) - best,
                    "fame": float(max(place.fame, 1)),
                    "name_letters": len(place.name) / 10,
                    "length_gap": abs(math.log(len(place.name) / len(texts[0]))),
                }
                prior = 0.0 if place.fame else self._obscure_prior
                candidates.append(Candidate(start, end, place, features | sound, prior))
        return candidates

    def _spans(
        self, words: Sequence[HeardWord], taken: Sequence[WordSpan]
    ) -> Iterator[tuple[int, int, Features]]:
        plain = [self._normalizer.words(heard.word.text) for heard in words]
        rarity = [min((self._lm.step((), word)[0] for word in parts), default=0) for parts in plain]
        capital = [
            heard.word.text[0].isupper() and plain[at][:1] != ["i"]
            for at, heard in enumerate(words)
        ]
        known = [all(word in self._lm for word in parts) for parts in plain]
        # A known name that was heard clearly, such as Bratislava, is no suspect.
        suspect = [
            not known[at]
            or heard.word.probability < (_SURE_NAME if at and capital[at] else _SURE_WORD)
            for at, heard in enumerate(words)
        ]
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_SPAN, len(words)) + 1):
                text = text_of(words[start:end])
                if re.search(r"\d", text) or any(map(WordSpan(start, end).overlaps, taken)):
                    break
                if not any(suspect[start:end]) or _swallows(suspect[start:end], rarity[start:end]):
                    continue
                before, inside, after = (
                    [word for parts in plain[a:b] for word in parts]
                    for a, b in ((max(0, start - 3), start), (start, end), (end, end + 3))
                )
                literal, place, person, nothing = (
                    self._lm.score([*before, *middle, *after], start <= 3, end + 3 >= len(words))
                    for middle in (inside, [PLACE], [PERSON], [])
                )
                log_probability = sum(math.log(h.word.probability + 1e-9) for h in words[start:end])
                yield (
                    start,
                    end,
                    {
                        "bias": 1.0,
                        "gain": min(place - literal, 10),
                        "gain_near": max(min(place - literal, 3), -3),
                        "over_person": max(min(place - person, 2), -2),
                        "over_nothing": place - nothing,
                        "words": float(end - start),
                        "letters": len(text) / 10,
                        "rarity": min(rarity[start:end]),
                        "known": float(all(known[start:end])),
                        "capitals": sum(capital[start:end]) / (end - start),
                        "opens": float(start == 0),
                        "heard": max(log_probability, -8),
                        "heard_surely": math.exp(log_probability),
                        "suspect_beside": float(
                            any(suspect[max(0, start - 1) : start] + suspect[end : end + 1])
                        ),
                        "plain_edge": float(not (suspect[start] and suspect[end - 1])),
                    },
                )


def _swallows(suspect: Sequence[bool], rarity: Sequence[float]) -> bool:
    """Whether a span has plain words at an edge: a "to" or a "the", or two words running."""
    edges = ((suspect[:2], rarity[0]), (suspect[::-1][:2], rarity[-1]))
    return any(not edge[0] and (score > _SMALL_WORD or not any(edge)) for edge, score in edges)
