"""Words of a text, and their spelling without diacritics or capitals."""

import re
import unicodedata
from dataclasses import dataclass

_WORD = r"(?:[^\W_][\u0300-\u036f]*)+"
# A town inside an e-mail or web address is part of the address.
_ADDRESS = r"[\w.+-]{1,64}@[\w.-]+|[\w.-]{1,64}\.(?:cz|com|eu|net|org)\b\S*"
_TOKEN = re.compile(rf"{_ADDRESS}|{_WORD}")
_MARKS = re.compile(r"[\u0300-\u036f]")
_NOT_A_LETTER = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    folded: str
    start: int
    end: int
    # The spaces and punctuation on either side.
    before: str
    after: str

    @property
    def opens_sentence(self) -> bool:
        return len(self.before) == self.start or any(mark in self.before for mark in '.!?:\n„“"')

    @property
    def ends_clause(self) -> bool:
        return not self.after or any(mark in self.after for mark in ".,;:!?)\n")


def fold(text: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFD", text.lower()))


def folded_words(text: str) -> list[str]:
    return _NOT_A_LETTER.sub(" ", fold(text)).split()


def split_words(text: str) -> list[Word]:
    tokens = list(_TOKEN.finditer(text))
    previous_ends = [0, *(token.end() for token in tokens)]
    next_starts = [*(token.start() for token in tokens[1:]), len(text.rstrip(" "))]
    return [
        Word(
            text=unicodedata.normalize("NFC", token[0]),
            folded=fold(token[0]),
            start=token.start(),
            end=token.end(),
            before=text[previous_end : token.start()],
            after=text[token.end() : next_start],
        )
        for token, previous_end, next_start in zip(tokens, previous_ends, next_starts, strict=False)
    ]
