"""Common medicines in their English and Czech spellings.

Matching is exact. Many medicines are a letter or two apart, and a guess would do harm.
"""

import re
from dataclasses import dataclass
from functools import cache

from dragoman.languages import Language
from dragoman.names.declension import CASES, decline
from dragoman.names.letters import split_words
from dragoman.names.phrase_index import PhraseIndex, spells
from dragoman.names.word_lists import FOLDER, read_list

_MASCULINE_ENDINGS = {"nom": "", "gen": "u", "dat": "u", "acc": "", "loc": "u", "ins": "em"}


@dataclass(frozen=True, slots=True)
class Medicine:
    english: str
    czech: str
    # "generic" or "brand".
    kind: str
    # Other English spellings of the same name; never another name for the same substance.
    variants: tuple[str, ...] = ()

    def form(self, case: str) -> str:
        # The rules for places would take Ozempic for a name like Olomouc, and Aleve like Labe.
        if "-" in self.czech or self.czech.endswith("e"):
            return self.czech
        if re.search(r"(?:[^aeiouyám]|[^u]m)$", self.czech):
            return self.czech + _MASCULINE_ENDINGS[case]
        return decline(self.czech, case)


@dataclass(frozen=True, slots=True)
class MedicineMention:
    start: int
    end: int
    medicine: Medicine


@cache
def all_medicines() -> tuple[Medicine, ...]:
    rows = read_list(FOLDER / "medicines.tsv")
    spelled = ((english.split(";"), czech, kind) for english, czech, kind in rows)
    return tuple(
        Medicine(names[0], czech, kind, tuple(names[1:])) for names, czech, kind in spelled
    )


def find_medicines(text: str, language: Language) -> list[MedicineMention]:
    words = split_words(text)
    mentions: list[MedicineMention] = []
    for at, word in enumerate(words):
        if mentions and word.start < mentions[-1].end:
            continue
        found = (
            MedicineMention(word.start, words[at + length - 1].end, medicine)
            for length, named in _index(language).starting_at(words, at)
            for spelling, medicine in named
            if spells(words[at : at + length], spelling)
        )
        if mention := next(found, None):
            mentions.append(mention)
    return mentions


@cache
def _index(language: Language) -> PhraseIndex[tuple[str, Medicine]]:
    return PhraseIndex(
        (spelling, (spelling, medicine))
        for medicine in all_medicines()
        for spelling in _spellings(medicine, language)
    )


def _spellings(medicine: Medicine, language: Language) -> list[str]:
    """Either side may read the name off the other's box."""
    english = [medicine.english, *medicine.variants]
    czech = [medicine.form(case) for case in CASES] if language == "cs" else [medicine.czech]
    return list(dict.fromkeys(czech + english))
