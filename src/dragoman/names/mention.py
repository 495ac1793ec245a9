"""A place named in a text, and the signs of a name that English and Czech share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from dragoman.names.declension import Direction
from dragoman.names.letters import Word
from dragoman.names.place import Place

_BEFORE_A_PERSON = re.compile(
    r"(?:^| )(?:mr|mrs|ms|miss|dr|name is|name s|pan|pana|panu|pane|panem|pani|slecna"
    r"|jmenuj[iu] se|se jmenuj[iu]|jmeno je)$"
)
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    place: Place
    # Set where the span begins with a Czech preposition.
    role: Direction | None


def names_a_person(words: Sequence[Word], at: int) -> bool:
    """Karolina, Miroslav and Pavlov are places too."""
    return bool(_BEFORE_A_PERSON.search(" ".join(w.folded for w in words[max(0, at - 2) : at])))


def capital_marks_a_name(words: Sequence[Word], start: int, end: int) -> bool:
    """A capital says nothing at the start of a sentence, or in a text written all in capitals."""
    return any(w.text.istitle() and not w.opens_sentence for w in words[start:end])


def written_as(words: Sequence[Word], spelling: str) -> bool:
    """With the same diacritics."""
    return [word.text.lower() for word in words] == _WORD.findall(spelling.lower())
