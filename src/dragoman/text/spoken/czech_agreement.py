"""The case and gender that a Czech number takes from the preposition and the noun around it."""

# ruff: noqa: SIM905

import re
from itertools import takewhile
from typing import NamedTuple

from dragoman.text.numbers.czech_words import MONTHS_GENITIVE, Case, Gender
from dragoman.text.numbers.lexicon import numerals
from dragoman.text.spoken.czech_gender import is_feminine
from dragoman.text.spoken.czech_units import UNITS

NOM, GEN, DAT, ACC, LOC, INS = Case
CONTEXT_CHARACTERS = 60


class Agreement(NamedTuple):
    case: Case
    gender: Gender | None = None


# The cases of each preposition; the first holds where no noun says otherwise.
_PREPOSITIONS = {
    word: cases
    for words, cases in {
        "do od ode z ze bez u kolem okolo během vedle podle kromě včetně": (GEN,),
        "mladší mladším starší starším": (GEN,),
        "k ke ku kvůli proti naproti díky": (DAT,),
        "pro přes mimo": (ACC,),
        "na o v ve": (ACC, LOC),
        "po": (LOC, ACC),
        "při": (LOC,),
        "s se před mezi": (INS,),
        "za nad pod": (ACC, INS),
    }.items()
    for word in words.split()
}
_ANY_CASE = (NOM, ACC, GEN, INS, DAT)
_LINKS = frozenset(("až", "nebo", "či", "a"))
_HEDGES = frozenset(
    """asi cirka zhruba přibližně necelých necelé pouhých dalších další prvních první posledních
    poslední těch těchto těmi těmito těmihle tom té této našich vašich minus""".split()
)
_NO_NOUNS = (
    _PREPOSITIONS.keys()
    | _LINKS
    | set(
        """je jsou byl byla bylo bude není ale i že to tu tam prosím ráno večer dopoledne odpoledne
    by nám jí mi se jede má mám máme si už jen ještě denně navíc""".split()
    )
)
# After these a number is a name, and agrees with nothing: "tramvaj dvacet dva jede".
_LABELS = re.compile(
    r"čísl\w+|pokoj\w?|lin[kc]\w+|tramvaj\w?|autobus\w{0,2}|nástupišt\w+|kolej\w?|sedadl\w+"
    r"|v[oů]z\w?|velikost\w?|prah\w+|praze|terminál\w?|výcho\w+|přepáž\w+|stojan\w?|řad\w"
)
_ADJECTIVE = re.compile(
    r"\w{2,}(?:[ýáé]|(?<!nk)ou|[éí]ho|[éí]mu|[éý]m|ých|[ýí]mi|[nšcčtz]í|[nšč]í(?:m|ch))"
)
_TIMES_OF_DAY = frozenset("v ve do od po před kolem okolo mezi".split())

# For each ending of the singular: its cases in a feminine word, and in any other.
_SINGULAR: dict[str, tuple[tuple[Case, ...], tuple[Case, ...]]] = {
    "ého": ((), (ACC, GEN)),
    "ího": ((), (ACC, GEN)),
    "ému": ((), (DAT,)),
    "ovi": ((), (DAT, LOC)),
    "ém": ((), (LOC,)),
    "ým": ((), (INS,)),
    "ím": ((), (LOC, INS, DAT)),
    "em": ((), (INS, NOM, ACC)),
    "ou": ((ACC, INS), ()),
    "ý": ((), (NOM, ACC)),
    "á": ((NOM,), ()),
    "o": ((), (NOM, ACC)),
    "a": ((NOM,), (ACC, GEN)),
    "u": ((ACC,), (GEN, DAT, LOC)),
    "y": ((GEN,), ()),
    "i": ((ACC, LOC, DAT, GEN), (LOC, DAT)),
    "e": ((NOM, GEN, LOC, DAT), (NOM, GEN, LOC, ACC)),
    "ě": ((NOM, GEN, LOC, DAT), (NOM, GEN, LOC, ACC)),
    "í": ((NOM, INS), (NOM, ACC, GEN, LOC, DAT)),
    "é": ((GEN, LOC, DAT), (NOM, ACC)),
    "": ((ACC, NOM), (NOM, ACC)),
}
_PLURAL = (("mi", INS), ("ách", LOC), ("ech", LOC), ("ích", LOC), ("ům", DAT), ("ám", DAT))


class Context:
    """The words that matter on each side of a number; those of a range serve both its ends."""

    def __init__(self, before: str, after: str) -> None:
        left = re.findall(r"\w+|\S", before[-CONTEXT_CHARACTERS:].lower())
        while left and (left[-1] in _HEDGES or _ends_in_range(left)):
            link = left.pop() in _LINKS
            while link and left and (_is_number(left[-1]) or left[-1] == "."):
                left.pop()
        self.previous = left[-1] if left else ""
        after = re.sub(
            r"^\s*(?:až|nebo|či|a|do)\s+[0-9][0-9,:]*\.?", "", after[:CONTEXT_CHARACTERS]
        )
        right = re.findall(r"°C|[\w/]+|\S", after)[:3]
        self.gender_alone: Gender | None = "masculine" if right[:1] in (["z"], ["ze"]) else None
        self.unit = UNITS.get(right[0]) if right else None
        lowered = (word.lower() for word in right)
        self.phrase = list(
            takewhile(lambda word: word.isalpha() and word not in _NO_NOUNS, lowered)
        )
        self.cases = _PREPOSITIONS.get(self.previous, _ANY_CASE)
        instrumental = self.unit or self.noun.endswith(("mi", "y", "i", "em", "ou", "ím", "ým"))
        reflexive = len(left) > 1 and left[-2].startswith(("vejd", "veš", "prodal"))
        if self.previous == "se" and (reflexive or not instrumental):
            self.cases = _ANY_CASE

    @property
    def noun(self) -> str:
        """The first word after the adjectives, or the first of all where that is all there is."""
        nouns = (word for word in self.phrase if not _ADJECTIVE.fullmatch(word))
        return next(nouns, self.phrase[0] if self.phrase else "")

    def of_count(self, count: int) -> Agreement:
        if self.unit:
            return Agreement(self.cases[0], self.unit.gender if count < 5 else None)
        if not self.phrase or (
            _LABELS.fullmatch(self.previous) and self.phrase[0].endswith(("í", "á"))
        ):
            is_hour = self.previous in _TIMES_OF_DAY and count < 5
            return Agreement(self.cases[0], "feminine" if is_hour else self.gender_alone)
        if count == 1:
            return self.of_singular()
        case = self._plural_case()
        # "Dvacet dva korun" is the rule, but a writer's "22 koruny" is "dvacet dvě koruny".
        if count > 4 and not (count % 10 == 2 and self.noun.endswith(("y", "e", "a"))):
            return Agreement(case)
        if self.phrase[0].endswith("á") or self.noun.endswith(("a", "iště", "vejce", "děti")):
            return Agreement(case, "neuter")
        if self.noun.endswith("í"):
            return Agreement(
                case, "neuter" if self.noun.endswith(("ení", "ání", "tí", "ží")) else "animate"
            )
        animate = self.noun.endswith(
            ("lé", "ové", "idé", "lidi", "ci", "ři")
        ) and self.noun not in ("noci", "věci")
        feminine = is_feminine(self.noun) and not animate
        return Agreement(case, "feminine" if feminine else "masculine")

    def _plural_case(self) -> Case:
        for ending, case in _PLURAL:
            if case in self.cases and self.noun.endswith(ending):
                return case
        return self.cases[0]

    def of_singular(self) -> Agreement:
        """For an ordinal or the number one."""
        if not self.phrase:
            is_hour = self.previous in _TIMES_OF_DAY or self.previous == "půl"
            case = GEN if self.previous == "půl" else self.cases[0]
            return Agreement(case, "feminine" if is_hour else "masculine")
        if self.phrase[0] in MONTHS_GENITIVE:
            return Agreement(DAT if self.cases == (DAT,) else GEN, "masculine")
        first = self.phrase[0]
        word = self.noun if first.endswith("í") else first
        ending = next(ending for ending in _SINGULAR if word.endswith(ending))
        feminine_cases, other_cases = _SINGULAR[ending]
        if word.endswith("iště"):
            other_cases = (NOM, ACC, GEN)
        elif word in ("dne", "týdne"):
            feminine_cases, other_cases = (), (GEN,)
        if not ending and not self.previous:
            feminine_cases = (NOM,)
        other: Gender = "masculine"
        if ending in ("a", "ého", "ího"):
            other = "animate"
        elif ending in ("o", "e", "ě", "í", "é"):
            other = "neuter"
        options = [
            [Agreement(case, "feminine") for case in feminine_cases],
            [Agreement(case, other) for case in other_cases],
        ]
        if not is_feminine(self.noun):
            options.reverse()
        fitting = [each for row in options for each in row if each.case in self.cases]
        if self.previous in ("v", "ve", "po") or (self.previous == "na" and word.endswith("ji")):
            fitting.sort(key=lambda each: each.case != LOC)
        return fitting[0] if fitting else Agreement(self.cases[0], "masculine")


def _is_number(word: str) -> bool:
    return word.isdecimal() or word in numerals("cs")


def _ends_in_range(words: list[str]) -> bool:
    return len(words) > 1 and words[-1] in _LINKS and (_is_number(words[-2]) or words[-2] == ".")
