"""Cutting between sentences, which nearly every method does before it looks inside them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from dragoman.languages import Language
from dragoman.mt.sentences import split_sentences
from dragoman.segmenter.stream import Word, text_of, units_of

# The cuts inside one sentence.
Rule = Callable[[Sequence[Word], Language], Iterable[int]]


def sentence_cuts(words: Sequence[Word], language: Language) -> list[int]:
    text = text_of(words)
    cuts, position, spaces = [], 0, 0
    for sentence in split_sentences(text, language)[:-1]:
        end = text.index(sentence, position) + len(sentence)
        position, spaces = end, spaces + text.count(" ", position, end)
        # "here.Next" is two sentences but one word.
        if text[end] == " ":
            cuts.append(spaces + 1)
    return cuts


@dataclass(frozen=True)
class WithinSentences:
    rule: Rule
    lookahead: int | None

    def cuts(self, words: Sequence[Word], language: Language) -> list[int]:
        cuts, start = [], 0
        for sentence in units_of(words, sentence_cuts(words, language)):
            # Once the end of the sentence is in sight, a cut gains nothing (Ryšlink, 5.3.1).
            unseen = self.lookahead + (sentence[-1].text[-1] in ".?!") if self.lookahead else 1
            inner = {at for at in self.rule(sentence, language) if 0 < at <= len(sentence) - unseen}
            cuts += [start + at for at in sorted(inner)]
            start += len(sentence)
            cuts.append(start)
        return cuts[:-1]
