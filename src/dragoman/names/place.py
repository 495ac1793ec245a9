"""One place, and how Czech says to, in and from it."""

from dataclasses import dataclass
from typing import Self, cast

from dragoman.names.declension import (
    CASES,
    LINKING_WORDS,
    PREPOSITIONS,
    Direction,
    Family,
    all_forms,
    preposition_family,
    with_preposition,
)
from dragoman.names.paradigms import Forms

KINDS = ("town", "district", "street", "stop", "sight", "nature", "place")
# "na Na Knížecí" is not Czech: such a name needs a noun to hang on.
_CARRIER_NOUNS: dict[str, tuple[str, Family]] = {
    "stop": ("zastávka", "na"),
    "street": ("ulice", "v"),
}


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    # One of KINDS; "place" where nobody has said.
    kind: str = "place"
    # From 0, a village or an imported name, to 3, known to every visitor.
    fame: int = 0
    english: tuple[str, ...] = ()
    listed_forms: Forms | None = None
    listed_family: Family | None = None

    @classmethod
    def by_rule(cls, name: str) -> Self:
        return cls(" ".join(name.split()))

    @property
    def forms(self) -> Forms:
        return self.listed_forms or all_forms(self.name)

    @property
    def family(self) -> Family:
        # A stop named for its town is in it: "do Berouna, nádraží".
        is_city_stop = self.kind == "stop" and "," not in self.name
        return self.listed_family or ("na" if is_city_stop else preposition_family(self.name))

    @property
    def own_preposition(self) -> str | None:
        """The one that opens a name such as "Na Příkopě"."""
        first, _, rest = self.name.lower().partition(" ")
        return first if rest and first in LINKING_WORDS else None

    def form(self, role: str) -> str:
        """A bare case, or for "to", "in" and "from" the name with its preposition."""
        if role in CASES:
            return self.forms[CASES.index(role)]
        if role == "in" and self.own_preposition in ("na", "u", "v", "ve"):
            return self.name
        if self.own_preposition and self.kind in _CARRIER_NOUNS:
            noun, family = _CARRIER_NOUNS[self.kind]
            return f"{Place(noun, listed_family=family).form(role)} {self.name}"
        preposition, case = PREPOSITIONS[self.family][cast(Direction, role)]
        return with_preposition(preposition, self.form(case))
