"""Cuts that a translation of the sentence shows, through the links between the two sides' words."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from dragoman.languages import Language
from dragoman.mt.lexicon import Lexicon
from dragoman.segmenter.simple import SPLIT_SIGN, is_punctuated, read_annotation
from dragoman.segmenter.stream import Word
from dragoman.segmenter.tagger import bare

# Czech puts a comma before every other kind of clause.
_CLAUSE_OPENER = re.compile("a|nebo|and|but|so|because|if|which")
_LEAST_CLAUSE_WORDS = 2
# Of the sentence. Only so near may a word take a second link.
_NEAR_SHARE = 0.25
_ARTICLES = ("a", "an", "the")


@dataclass(frozen=True)
class Aligner:
    lexicon: Lexicon

    def links(
        self, words: Sequence[Word], target: Sequence[Word], language: Language
    ) -> list[list[int]]:
        """For each word, the target's words that it is linked to.

        Every word of either side takes the nearest word that may translate it, as the thesis joins
        sure and possible links.
        """
        said, written = ([bare(word.text) for word in side] for side in (words, target))
        possible = sorted(
            (abs((i + 0.5) / len(said) - (j + 0.5) / len(written)), i, j)
            for (i, word), (j, other) in itertools.product(enumerate(said), enumerate(written))
            if self._translates(*((word, other) if language == "en" else (other, word)))
        )
        links: list[list[int]] = [[] for _ in words]
        taken = set()
        for distance, i, j in possible:
            is_free = (not links[i], j not in taken)
            if all(is_free) or (any(is_free) and distance < _NEAR_SHARE):
                links[i].append(j)
                taken.add(j)
        return links

    def _translates(self, english: str, czech: str) -> bool:
        return english not in _ARTICLES and (
            english == czech or self.lexicon.linked(english, czech)
        )

    def uncrossed_cuts(
        self, words: Sequence[Word], translation: str, language: Language
    ) -> list[int]:
        """The least parts whose links do not cross (Ryšlink 2022, 4.4).

        A word without a link, such as an article, waits for the next.
        """
        links = self.links(words, read_annotation(translation)[0], language)
        return [
            at
            for at in range(1, len(words))
            if links[at - 1]
            and max(itertools.chain(*links[:at])) < min(itertools.chain(*links[at:]), default=-1)
        ]

    def clause_cuts(self, words: Sequence[Word], output: str, language: Language) -> set[int]:
        """Where an interpreter must have cut, who began a clause at each unit of meaning."""
        target, marked = read_annotation(output)
        links = self.links(words, target, language)
        cuts = set()
        for clause in marked if SPLIT_SIGN in output.split() else _clause_starts(target):
            before = [sum(j < clause for j in row) for row in links]
            after = [sum(j >= clause for j in row) for row in links]
            crossings, _, at = min(
                (sum(after[:at]) + sum(before[at:]), not is_punctuated(words[at - 1]), at)
                for at in range(1, len(words) + 1)
            )
            # Otherwise the interpreter changed the order of the clauses, and so had waited.
            if at < len(words) and 2 * crossings < min(sum(before), sum(after)):
                cuts.add(at)
        return cuts

    def agreed_cuts(
        self, words: Sequence[Word], outputs: Sequence[str], language: Language
    ) -> list[int]:
        """Those of more than half of the interpreters."""
        votes = Counter(at for text in outputs for at in self.clause_cuts(words, text, language))
        return sorted(at for at, count in votes.items() if 2 * count > len(outputs))


def _clause_starts(words: Sequence[Word]) -> list[int]:
    return [
        at
        for at in range(_LEAST_CLAUSE_WORDS, len(words) - _LEAST_CLAUSE_WORDS + 1)
        if is_punctuated(words[at - 1]) or _CLAUSE_OPENER.fullmatch(bare(words[at].text))
    ]
