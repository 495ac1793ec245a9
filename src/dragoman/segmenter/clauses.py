"""The segmenter that cuts between sentences, and between the main clauses of a long one."""

from collections.abc import Sequence

from dragoman.languages import Language
from dragoman.segmenter.punctuation import mark_probabilities
from dragoman.segmenter.sentences import sentence_cuts
from dragoman.segmenter.stream import Word
from dragoman.segmenter.tagger import LOOKAHEAD, Mark

# Shorter clauses are translated better together.
_LEAST_CLAUSE_WORDS = 8


class ClauseSegmenter:
    lookahead = LOOKAHEAD

    def cuts(self, words: Sequence[Word], language: Language) -> list[int]:
        ends = set(sentence_cuts(words, language))
        if len(words) <= _LEAST_CLAUSE_WORDS:
            return sorted(ends)
        clauses = mark_probabilities(words, language)[:, Mark.CLAUSE] > 0.5
        cuts = [0]
        for at in range(1, len(words)):
            is_long = at - cuts[-1] >= _LEAST_CLAUSE_WORDS and at + LOOKAHEAD <= len(words)
            if at in ends or (is_long and clauses[at - 1]):
                cuts.append(at)
        return cuts[1:]
