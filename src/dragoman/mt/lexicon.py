"""What the training text says of single words: how common they are, and what they translate."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Self

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from dragoman.languages import Language
from dragoman.mt.words import WORD, stem
from dragoman.names.letters import fold

FILE_NAME = "lexicon.json"
# The loss of a word that the corpus lacks counts as that of one which is kept nine times in ten.
_UNKNOWN_WEIGHT = 2.3


@dataclass(frozen=True)
class Lexicon:
    word_counts: dict[Language, dict[str, int]]
    stem_counts: dict[Language, dict[str, int]]
    # Words that have capitals in mid-sentence, by their lower-case form.
    capitalised: dict[Language, dict[str, str]]
    # For each English stem, the Czech stems that translate it, between spaces.
    links: dict[str, str]
    # How surprising it is, in nats, that a stem has no linked word on the other side.
    weights: dict[Language, dict[str, float]]

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / FILE_NAME).read_bytes()))

    def save(self, folder: Path) -> None:
        tables = {field.name: getattr(self, field.name) for field in fields(self)}
        text = json.dumps(tables, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
        (folder / FILE_NAME).write_text(text, encoding="utf-8")

    def count(self, word: str, language: Language) -> int:
        """Of all the word's forms."""
        return self.stem_counts[language].get(stem(word, language), 0)

    def linked(self, english: str, czech: str) -> bool:
        return f" {stem(czech, 'cs')} " in self.links.get(stem(english, "en"), "")

    def unmatched(
        self, words: Sequence[str], language: Language, others: Sequence[str]
    ) -> list[tuple[str, float]]:
        """Those of `words` that nothing among `others` translates, each with its weight."""
        return [
            (word, self.weight(word, language))
            for word in words
            if not any(
                self._translates(*((word, other) if language == "en" else (other, word)))
                for other in others
            )
            and not any(_look_alike(word, other) for other in others)
        ]

    def weight(self, word: str, language: Language) -> float:
        return self.weights[language].get(stem(word, language), _UNKNOWN_WEIGHT)

    def _translates(self, english: str, czech: str) -> bool:
        return self.linked(english, czech) or (
            czech[:2] == "ne" and self.linked(english, czech[2:])
        )

    def with_capitals(self, text: str, language: Language) -> str:
        if language == "en":
            text = re.sub(
                r"\b(of|in|until|since|from) may\b|\bmay(?= (?:the )?\{n)", _with_may, text
            )
        return WORD.sub(lambda word: self.capitalised[language].get(word[0], word[0]), text)

    def respelled(self, word: str, language: Language) -> str:
        """The known word that `word` is a slip for, or else `word`.

        One letter is all that parts "shunt" from "shut", so only slips of the pen count.
        """
        counts = self.word_counts[language]
        if word in counts or len(word) < 3:
            return word
        if language == "cs" and word.isascii() and word in self._with_diacritics:
            return self._with_diacritics[word]
        if len(word) < 5 or self.count(word, language):
            return word
        near = process.extract(
            word, self._common[language], scorer=OSA.distance, score_cutoff=1 + len(word) // 9
        )
        slips = [known for known, *_ in near if _is_slip(word, known)]
        return max(slips, key=counts.__getitem__, default=word)

    @cached_property
    def _with_diacritics(self) -> dict[str, str]:
        counts = self.word_counts["cs"]
        return {fold(word): word for word in sorted(counts, key=counts.__getitem__)}

    @cached_property
    def _common(self) -> dict[Language, list[str]]:
        return {
            language: [word for word, count in counts.items() if count >= 5]
            for language, counts in self.word_counts.items()
        }


def _with_may(phrase: re.Match[str]) -> str:
    return phrase[0].replace("may", "May")


def _look_alike(word: str, other: str) -> bool:
    """A borrowed word: "latex" and "latexový"."""
    if word == other:
        return len(word) > 3
    if len(word) < 5 or word[1] != other[1:2]:
        return False
    shared = Prefix.similarity(word, other, processor=lambda text: fold(text).replace("c", "k"))
    return shared >= max(5, min(len(word), len(other)) - 2)


def _is_slip(word: str, known: str) -> bool:
    swapped = sorted(word) == sorted(known) and word[0] == known[0]
    left_out = len(word) >= 7 and len(known) == len(word) + 1 and OSA.distance(word, known) == 1
    return swapped or (left_out and word[:2] == known[:2]) or _sound(word) == _sound(known)


def _sound(word: str) -> str:
    """The consonants, undoubled, and the first vowel, which is seldom misspelled."""
    plain = re.sub(r"c(?=[eiy])|z", "s", word.replace("ph", "f")).replace("c", "k")
    head, tail = re.findall(r"^([^aeiouy]*.?)(.*)", plain)[0]
    return str(re.sub(r"(.)\1+", r"\1", head + re.sub(r"[aeiouy]+(?=.)", "", tail)))
