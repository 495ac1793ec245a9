"""Places that the graph misses, because the model spells them in some way of its own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from dragoman.asr.kaldi.alignment import misfits
from dragoman.asr.kaldi.letters import Scores, Spelled, greedy_words
from dragoman.asr.kaldi.lexicon import SOME_PLACE
from dragoman.asr.kaldi.search import Path, Search, favouring_letters
from dragoman.names.place import Place
from dragoman.names.pronunciations import respellings
from dragoman.names.sound_index import SoundIndex

_CANDIDATES, _SPANS, _WORDS_IN_A_SPAN = 12, 3, 4
_MOST_PLACES = 3
# What a place costs in its span, in nats. Fitted to half of benchmarks/places-spoken.tsv and
# places-absent.txt, and then raised, since an invented place is worse than a missed one.
_BASE_COST, _PER_LETTER, _PER_MISFIT, _PER_LIKENESS = 15.5, 0.9, 0.33, -4.4
# Not under the acoustic scale: about what a member of the class costs in the graph.
_CHOICE_COST = 7.0


class PlaceFinder:
    def __init__(self, places: Sequence[Place], search: Search, acoustic_scale: float) -> None:
        self._index = SoundIndex(places)
        self._search = search
        self._scale = acoustic_scale

    def paths(self, scores: Scores, to_beat: float, checkpoint: Callable[[], None]) -> list[Path]:
        """Whole sentences with places found by sound. Each place that pays makes room for more."""
        words = greedy_words(favouring_letters(scores))
        matches = self._index.search_spans([w.text for w in words], _CANDIDATES, _WORDS_IN_A_SPAN)
        candidates = []
        for match in matches:
            heard = words[match.start : match.end]
            span = Spelled("".join(word.text for word in heard), heard[0].start, heard[-1].end)
            cost = _CHOICE_COST + self._scale * _cost(match.place, match.score, span, scores)
            candidates.append((span, match.place.name, cost))

        @cache
        def around(spans: frozenset[Spelled]) -> Path | None:
            checkpoint()
            return self._search.best(scores, spans)

        paths: list[Path] = []
        chosen: _Choice = {}
        for _ in range(_MOST_PLACES):
            tried = [
                (_with_names(path, choice), choice)
                for choice in _extensions(chosen, candidates)
                if (path := around(frozenset(choice)))
            ]
            paths += (path for path, _ in tried)
            best = min(tried, key=lambda each: each[0].cost, default=None)
            if not best or best[0].cost >= to_beat:
                break
            to_beat, chosen = best[0].cost, best[1]
        return paths


# The name in each span, and its cost.
_Choice = dict[Spelled, tuple[str, float]]


def _cost(place: Place, likeness: float, span: Spelled, scores: Scores) -> float:
    frames = scores[max(0, span.start - 2) : span.end + 2]
    misfit = min([60.0, *misfits(frames, respellings(place)).tolist()])
    return (
        _BASE_COST + _PER_LETTER * len(span.text) + _PER_MISFIT * misfit + _PER_LIKENESS * likeness
    )


def _extensions(
    chosen: _Choice, candidates: Sequence[tuple[Spelled, str, float]]
) -> Iterator[_Choice]:
    free = [each for each in candidates if not any(map(each[0].overlaps, chosen))]
    spans = list(dict.fromkeys(span for span, _, _ in free))[:_SPANS]
    return (chosen | {span: (name, cost)} for span, name, cost in free if span in spans)


def _with_names(path: Path, choice: _Choice) -> Path:
    names = (choice[span][0] for span in sorted(choice, key=lambda span: span.start))
    tokens = tuple(
        replace(token, text=next(names)) if token.entry.spelling == SOME_PLACE else token
        for token in path.tokens
    )
    return replace(path, tokens=tokens, cost=path.cost + sum(cost for _, cost in choice.values()))
