"""One number in Czech words, agreeing with the text around it."""

import re

from dragoman.text.numbers.czech_words import (
    MONTHS_GENITIVE,
    Case,
    Gender,
    cardinal,
    counted_form,
    digit_by_digit,
    ordinal,
)
from dragoman.text.spoken.czech_agreement import CONTEXT_CHARACTERS, Context
from dragoman.text.spoken.czech_gender import is_feminine
from dragoman.text.spoken.czech_units import BY_GENITIVE_PLURAL, CURRENCIES, HOUR, Noun

_MOST_DIGITS = 12
_BEFORE_YEAR = frozenset(("rok", "roku", "roce", "rokem", *MONTHS_GENITIVE))
_BEFORE_CODE = re.compile(r"\b(?:pin|kód\w*|heslo|rezervace|čísl\w+)(?: je|:)?\s*$", re.IGNORECASE)


def number_in_words(value: str, before: str, after: str, is_ordinal: bool = False) -> str:
    context = Context(before, after)
    if ":" in value:
        hour, minute = value.split(":")
        return _clock(int(hour), int(minute), context)
    whole, point, decimals = value.partition(".")
    if len(whole) > _MOST_DIGITS or (whole.startswith("0") and whole != "0" and not is_ordinal):
        return digit_by_digit(whole) + f" čárka {digit_by_digit(decimals)}" * bool(point)
    if point:
        return _decimal(int(whole), decimals, context)
    if is_ordinal:
        case, gender = context.of_singular()
        return ordinal(int(value), case, gender or "masculine")
    counts = context.unit or context.noun in BY_GENITIVE_PLURAL
    if len(value) >= 4 and not counts:
        if len(value) == 4 and "1100" <= value < "2000" and context.previous in _BEFORE_YEAR:
            century, year = divmod(int(value), 100)
            return f"{cardinal(century)} set" + f" {cardinal(year)}" * bool(year)
        is_long = len(value) > 4 and not value.endswith("00") and not context.noun.endswith("ů")
        if is_long or _BEFORE_CODE.search(before[-CONTEXT_CHARACTERS:]):
            return phone_number(value) if len(value) == 9 else digit_by_digit(value)
    return cardinal(int(value), *context.of_count(int(value)))


def amount(value: str, unit: Noun, before: str) -> str:
    """A number with its unit: "dvě koruny", "do pěti minut", "dva a půl mililitru"."""
    whole, _, decimals = value.partition(".")
    if unit in CURRENCIES.values() and decimals and len(decimals) <= 2:
        cents = int(decimals.ljust(2, "0"))
        return amount(whole, unit, before) + f" {cardinal(cents)}" * bool(cents)
    context = Context(before, "")
    context.unit = unit
    if len(whole) > _MOST_DIGITS:
        return f"{number_in_words(value, '', '')} {unit.plural[Case.GEN]}"
    if decimals.strip("0"):
        return f"{_decimal(int(whole), decimals, context)} {unit.singular[Case.GEN]}"
    case, gender = context.of_count(int(whole))
    noun = counted_form(int(whole), case, unit.singular, unit.plural)
    return f"{cardinal(int(whole), case, gender)} {noun}"


def phone_number(digits: str) -> str:
    """In groups of three, each a number: "šest set dva, nula osmnáct"."""
    groups = []
    for group in re.findall("[0-9]{1,3}", digits):
        significant = group.lstrip("0")
        zeros = ["nula"] * (len(group) - len(significant))
        groups.append(" ".join([*zeros, cardinal(int(group))] if significant else zeros))
    return ", ".join(groups)


def _decimal(whole: int, decimals: str, context: Context) -> str:
    if decimals.rstrip("0") == "5" and (context.unit or context.phrase):
        if whole == 0:
            return "půl"
        # The noun is in the genitive singular: "dva a půl litru", "dvě a půl hodiny".
        gender: Gender = "feminine" if is_feminine(context.noun) else "masculine"
        gender = context.unit.gender if context.unit else gender
        return f"{cardinal(whole, context.cases[0], gender if whole < 5 else None)} a půl"
    point = "celá" if whole < 2 else "celé" if whole < 5 else "celých"
    is_short = len(decimals) <= 2 and decimals[0] != "0"
    fraction = cardinal(int(decimals)) if is_short else digit_by_digit(decimals)
    return f"{cardinal(whole, gender='feminine' if whole < 5 else None)} {point} {fraction}"


def _clock(hour: int, minute: int, context: Context) -> str:
    case = context.cases[0]
    words = cardinal(hour, case, "feminine" if hour < 5 else None)
    if minute == 0:
        says_hours = context.noun.startswith("hodin")
        return words if says_hours else f"{words} {counted_form(hour, case, *HOUR[1:])}"
    return f"{words} {'nula ' * (minute < 10)}{cardinal(minute, case)}"
