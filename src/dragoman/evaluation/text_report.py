"""What `eval score` prints and saves."""

import logging
from collections.abc import Sequence

from dragoman.errors import DragomanError
from dragoman.evaluation import scores
from dragoman.evaluation.ratings import correlations
from dragoman.evaluation.tables import markdown
from dragoman.models.cache import ModelCache

log = logging.getLogger(__name__)

# RIBES compares every word of a segment with every other.
_MOST_SEGMENT_WORDS = 2000


class TextReport:
    """With a `cache` for its encoder, BERTScore is among the metrics."""

    def __init__(
        self,
        outputs: Sequence[str],
        references: scores.References,
        ratings: Sequence[float] | None,
        cache: ModelCache | None,
    ) -> None:
        for number, (output, its) in enumerate(zip(outputs, references, strict=True), 1):
            if max(len(text.split()) for text in (output, *its)) > _MOST_SEGMENT_WORDS:
                raise DragomanError(f"segment {number} has over {_MOST_SEGMENT_WORDS} words")
        if empty := outputs.count(""):
            log.warning("%d of the %d output segments are empty", empty, len(outputs))
        found = {
            "BLEU": scores.bleu(outputs, references),
            "chrF": scores.chrf(outputs, references),
            "RIBES": scores.mean_ribes(outputs, references),
            "WER": scores.word_errors(outputs, [its[0] for its in references]),
        }
        if cache:
            found["BERTScore"] = _bert_score(outputs, references, cache)
        self._estimates = {name: score.estimate() for name, score in found.items()}
        found["BLEU"] = scores.bleu(outputs, references, of_segments=True)
        self._segments = {name: score.by_segment for name, score in found.items()}
        self._correlations = {
            name: correlations(values, ratings) if ratings else {}
            for name, values in self._segments.items()
        }
        self.figures = {
            name: {**estimate._asdict(), **self._correlations[name]}
            for name, estimate in self._estimates.items()
        }

    def text(self) -> str:
        rows = (
            [name, estimate.text()]
            + ["undefined" if r is None else f"{r:.3f}" for r in self._correlations[name].values()]
            for name, estimate in self._estimates.items()
        )
        return markdown([["Metric", "Score", *self._correlations["BLEU"]], *rows])

    def segment_table(self) -> str:
        rows = enumerate(zip(*self._segments.values(), strict=True), 1)
        lines = ([str(number), *(f"{value:.2f}" for value in row)] for number, row in rows)
        return "".join("\t".join(line) + "\n" for line in (["segment", *self._segments], *lines))


def _bert_score(
    outputs: Sequence[str], references: scores.References, cache: ModelCache
) -> scores.Score:
    from dragoman.evaluation.resegment.encoder import Encoder

    encoder = Encoder(cache)
    pairs = zip(outputs, references, strict=True)
    return scores.mean(
        [100 * max(encoder.bert_scores([(output, text) for text in its])) for output, its in pairs]
    )
