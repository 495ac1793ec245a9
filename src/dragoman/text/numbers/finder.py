"""Finding the numbers of a sentence."""

# ruff: noqa: SIM905

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from dragoman.languages import Language
from dragoman.text.numbers.clock import TIME_PREPOSITIONS, read_clock
from dragoman.text.numbers.czech_words import MONTHS_GENITIVE
from dragoman.text.numbers.lexicon import Form
from dragoman.text.numbers.tokens import Tokens

Kind = Literal["cardinal", "ordinal", "time"]


@dataclass(frozen=True)
class Number:
    """`value` is the same in both languages: "250", "2.5", "6:30".

    The span leaves out signs, units, "o'clock" and "pm", which are translated as words, so
    "7 pm" is the cardinal 7 and "6.30 pm" the time 6:30.
    """

    start: int
    end: int
    value: str
    kind: Kind


class Found(NamedTuple):
    """A number by token positions."""

    start: int
    end: int
    value: str
    form: Form | Literal["time"] = "cardinal"


_OPENERS = frozenset(("a", "half", "quarter", "double", "triple", "oh", "o", "za", "point"))
_DETERMINERS = frozenset(
    "the this that which another no any some every each my your his her our their a an".split()
)
_PRONOUNS = frozenset("i you he she it we they the you've you're it's we've we're i'm".split())
_VAGUE_CZECH = frozenset(("desítky", "stovky", "tisíce", "miliony", "miliardy"))
_LABELLED = frozenset(
    "number platform track gate room line tram bus terminal floor level zone is and or".split()
)
_AFTER_FIRST = frozenset("aid name of and then to go take turn".split())
_BEFORE_YEAR = frozenset(("in", "since", "year", "of"))


def find_numbers(text: str, language: Language) -> list[Number]:
    tokens = Tokens(text, language)
    return [
        Number(
            tokens.spans[found.start][0],
            tokens.spans[found.end - 1][1],
            found.value,
            "time"
            if found.form == "time"
            else "ordinal"
            if found.form == "ordinal"
            else "cardinal",
        )
        for found in scan(tokens)
        if not only_looks_like_number(tokens, found)
    ]


def scan(tokens: Tokens) -> Iterator[Found]:
    at = 0
    while at < len(tokens):
        may_open = tokens.numeral(at) or tokens.in_digits(at) or tokens[at] in _OPENERS
        found = _read(tokens, at) if may_open or tokens.fraction(at) else []
        yield from found
        at = found[-1].end if found else at + 1


def _read(tokens: Tokens, at: int) -> list[Found]:
    if tokens.language == "en" and (found := _english_year(tokens, at) or _dictated(tokens, at)):
        return [found]
    if clock := read_clock(tokens, at):
        return [Found(at, clock.end, f"{clock.hour}:{clock.minute:02}", "time")]
    quantity = tokens.quantity(at)
    if not quantity:
        return []
    if tokens.language == "cs" and tokens[at].isdecimal() and _is_ordinal_dot(tokens, at + 1):
        return [Found(at, at + 2, canonical(quantity.value), "ordinal")]
    keeps_zeros = quantity.end == at + 1 and re.fullmatch("0[0-9]+", tokens[at])
    value = tokens[at] if keeps_zeros else canonical(quantity.value)
    return [Found(at, quantity.end, value, quantity.form)]


def canonical(value: Decimal) -> str:
    text = f"{value:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _is_ordinal_dot(tokens: Tokens, at: int) -> bool:
    """Tells "ve 2. patře" and "3. 5." from the full stop in "Jsme 2. Platím já."."""
    if tokens[at] != "." or tokens.gap_before(at) or len(tokens[at - 1]) > 3:
        return False
    if tokens[at - 2] == "." and tokens[at - 3].isdecimal():
        return int(tokens[at - 1]) <= 12
    if tokens.in_digits(at + 1):
        return tokens[at + 2] == "."
    if not tokens[at + 1].isalpha():
        return tokens[at + 1] in (",", "-", "–")
    start, end = tokens.spans[at + 1]
    return not tokens.text[start:end].istitle() or tokens[at + 1] in MONTHS_GENITIVE


def _english_year(tokens: Tokens, at: int) -> Found | None:
    century = tokens.numeral(at)
    if not century or century.form != "cardinal" or not 10 <= century.value <= 20:
        return None
    oh = tokens.oh(at + 1) is not None
    year = tokens.below_hundred(at + 1 + oh)
    if not year or year.form != "cardinal" or (year.value < 10) != oh or tokens.unit(year.end):
        return None
    in_a_run = tokens.numeral(at - 1) or tokens.numeral(year.end)
    if in_a_run or (year.value < 60 and tokens[at - 1] not in _BEFORE_YEAR):
        return None
    return Found(at, year.end, str(century.value * 100 + year.value))


def _dictated(tokens: Tokens, at: int) -> Found | None:
    """The "oh", "double five" and "point five" of numbers read aloud."""

    def digit(position: int) -> str | None:
        numeral = tokens.numeral(position)
        if numeral and numeral.value < 10 and numeral.form == "cardinal":
            return str(numeral.value)
        return "0" if tokens.oh(position) else None

    following = digit(at + 1)
    if tokens[at] in ("double", "triple") and following and tokens.gap_before(at + 2) != "-":
        return Found(at, at + 2, following * (2 if tokens[at] == "double" else 3))
    if tokens.oh(at) and (tokens.numeral(at - 1) or (following and digit(at + 2))):
        return Found(at, at + 1, "0")
    if tokens[at] == "point" and following and tokens.unit(at + 2):
        return Found(at, at + 2, f"0.{following}")
    return None


def only_looks_like_number(tokens: Tokens, found: Found) -> bool:
    """The "one" of "this one", the "second" of "wait a second", and their like."""
    at = found.start
    if found.end > at + 1:
        return False
    before, after = tokens[at - 1], tokens[at + 1]
    if tokens.language == "cs":
        indifferent = before in ("to", "mi", "je", "nám") and not after.isalpha()
        vague = tokens[at] in _VAGUE_CZECH and before not in TIME_PREPOSITIONS["cs"]
        return vague or (tokens[at] == "jedno" and indifferent)
    match tokens[at]:
        case "one":
            if tokens.unit(at + 1) or tokens.numeral(at + 1) or tokens.gap_before(at + 1) == "-":
                return False
            if (tokens[at - 2], before) == ("one", "by"):
                return True
            labelled = before in TIME_PREPOSITIONS["en"] or before in _LABELLED
            described = tokens[at - 2] in _DETERMINERS and before.isalpha() and not labelled
            return before in _DETERMINERS or described or after == "another"
        case "ones" | "tens" | "hundreds" | "thousands" | "millions" | "billions":
            return True
        case "once":
            return before == "at" or after in _PRONOUNS or after == "upon"
        case "first":
            return before not in _DETERMINERS and (
                before == "at" or not after.isalpha() or after in _PRONOUNS or after in _AFTER_FIRST
            )
        case "second":
            timed = before in ("a", "one", "per") and (not after.isalpha() or after == "please")
            return timed or after == "hand"
    return False
