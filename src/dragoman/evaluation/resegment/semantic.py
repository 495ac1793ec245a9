"""Re-segmentation by meaning, alone or with all other evidence.

A window moves along the text with a rough word alignment. Cheap signs leave a few places in it for
each cut, and the encoder then reads the spans between those.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from dragoman.evaluation.resegment.encoder import Encoder
from dragoman.evaluation.resegment.evidence import Side, cut_signs, sentence_ends
from dragoman.evaluation.resegment.lattice import Places, Table, best_path, regrets
from dragoman.evaluation.resegment.mwer import Segments

# "sentence" or "bertscore"
Measure = str
Weights = Mapping[str, float]
Signs = dict[str, Table]

# Log odds, from `python -m benchmarks.fit_resegmentation`.
WEIGHTS: Weights = {
    "length": 0.7,
    "meaning found": 1.6,
    "meaning covered": 1.2,
    "spelling found": 1.3,
    "spelling covered": -1.5,
    "edges": 2.1,
    "empty": -3.1,
    "full stop": 4.4,
    "capital": 1.6,
    "predicted end": 0.5,
    "similarity": 12.0,
}
_LEAST_REACH, _MOST_REACH = 12, 40
# Log odds. A wider one doubled the encoder's work on the tuning text, and mended one cut in 600.
_MARGIN = 3.0
_SEGMENTS_AT_ONCE = 100


class Document:
    """`texts` are the reference, the source or both. The first guides the window."""

    def __init__(self, words: Sequence[str], texts: Sequence[Segments], encoder: Encoder) -> None:
        self._words, self._encoder = words, encoder
        self._sides = [Side(words, segments, encoder) for segments in texts]

    def windows(self) -> list[Places]:
        """Where each cut may lie, the start and the end of the text included."""
        segments, end = self._sides[0].segments, len(self._words)
        windows = []
        for number, rough in enumerate(self._sides[0].rough_cuts()):
            longest = max(map(len, segments[number : number + 2]))
            reach = min(max(_LEAST_REACH, longest), _MOST_REACH)
            windows.append(np.arange(max(0, rough - reach), min(end, rough + reach) + 1))
        # No window may begin or end before the last one does.
        lows = np.maximum.accumulate([0, *(window[0] for window in windows), end])
        highs = np.maximum.accumulate([0, *(window[-1] for window in windows), end])
        return [np.arange(low, high + 1) for low, high in zip(lows, highs, strict=True)]

    def signs(self, places: Sequence[Places], punctuation: bool) -> Iterator[Signs]:
        at_cuts = cut_signs(self._words) if punctuation else {}
        for number, ends_sentence in enumerate(sentence_ends(self._sides[0].segments)):
            starts, ends = places[number : number + 2]
            sizes = ends - starts[:, None]
            signs = {"empty": 1.0 * (sizes == 0), "backward": np.where(sizes < 0, -np.inf, 0)}
            for side in self._sides:
                for name, table in side.signs(number, starts, ends).items():
                    signs[name] = signs.get(name, 0) + table / len(self._sides)
            if ends_sentence:
                # A sentence ends once, however many empty segments follow it.
                signs |= {name: (sizes > 0) * values[ends] for name, values in at_cuts.items()}
            yield signs

    def similarities(self, places: Sequence[Places], measure: Measure) -> Iterator[Table]:
        for first in range(0, len(places) - 1, _SEGMENTS_AT_ONCE):
            some = [each.tolist() for each in places[first : first + _SEGMENTS_AT_ONCE + 1]]
            tables = [np.zeros((len(some[n]), len(some[n + 1]))) for n in range(len(some) - 1)]
            spans = [
                ((n, row, column), " ".join(self._words[start:end]), " ".join(theirs))
                for n, table in enumerate(tables)
                for row, column in np.ndindex(table.shape)
                if table.size > 1 and (start := some[n][row]) < (end := some[n + 1][column])
                for side in self._sides
                if (theirs := side.segments[first + n])
            ]
            scores = self._likeness([(ours, theirs) for _, ours, theirs in spans], measure)
            for ((n, row, column), _, _), score in zip(spans, scores, strict=True):
                tables[n][row, column] += score / len(self._sides)
            yield from tables

    def _likeness(self, pairs: Sequence[tuple[str, str]], measure: Measure) -> Table:
        if measure == "bertscore":
            return self._encoder.bert_scores(pairs).astype(np.float64)
        vectors = self._encoder.sentence_vectors([text for pair in pairs for text in pair])
        return np.asarray((vectors[::2] * vectors[1::2]).sum(1))


def weighed(signs: Signs, weights: Weights) -> Table:
    scores = (weights[name] * table for name, table in signs.items() if name != "backward")
    return sum(scores, signs["backward"])


def shortlist(
    windows: Sequence[Places], tables: Sequence[Table], most: int, margin: float
) -> tuple[list[Places], list[Table]]:
    """The best few places of each cut, and the tables for those alone."""
    kept = [
        np.unique([best, *(at for at in regret.argsort()[:most] if regret[at] <= margin)])
        for best, regret in zip(best_path(tables), regrets(tables), strict=True)
    ]
    return (
        [window[some] for window, some in zip(windows, kept, strict=True)],
        [table[np.ix_(kept[n], kept[n + 1])] for n, table in enumerate(tables)],
    )


def _cuts(places: Sequence[Places], tables: Sequence[Table]) -> list[int]:
    return [int(some[at]) for some, at in zip(places, best_path(tables), strict=True)][1:-1]


def similarity_cuts(document: Document, measure: Measure) -> list[int]:
    """Among the shortlisted places, the mean similarity alone decides."""
    windows = document.windows()
    tables = [weighed(signs, WEIGHTS) for signs in document.signs(windows, punctuation=False)]
    places, tables = shortlist(windows, tables, most=3, margin=np.inf)
    likeness = zip(tables, document.similarities(places, measure), strict=True)
    return _cuts(places, [np.where(np.isinf(table), table, alike) for table, alike in likeness])


def ensemble_cuts(document: Document, measure: Measure) -> list[int]:
    windows = document.windows()
    tables = [weighed(signs, WEIGHTS) for signs in document.signs(windows, punctuation=True)]
    places, tables = shortlist(windows, tables, most=3, margin=_MARGIN)
    likeness = zip(tables, document.similarities(places, measure), strict=True)
    return _cuts(places, [table + WEIGHTS["similarity"] * alike for table, alike in likeness])
