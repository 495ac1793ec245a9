"""Clock times, in digits or as each language says them."""

# ruff: noqa: SIM905

import re
from typing import NamedTuple

from dragoman.text.numbers.tokens import Tokens

TIME_PREPOSITIONS = {
    "en": frozenset("at until till by from to before after around about between past".split()),
    "cs": frozenset("v ve do od na po před kolem okolo mezi".split()),
}
MERIDIEM = {"am": "am", "a.m": "am", "a.m.": "am", "pm": "pm", "p.m": "pm", "p.m.": "pm"}
_BEFORE_HOURS = ("v", "ve", "je", "jsou")
_MINUTES = ("minutes", "minute", "minut", "minuty", "minutu")


class Clock(NamedTuple):
    hour: int
    minute: int
    end: int


class _Whole(NamedTuple):
    value: int
    end: int


def read_clock(tokens: Tokens, at: int) -> Clock | None:
    idiom = _english_idiom if tokens.language == "en" else _czech_idiom
    return _in_digits(tokens, at) or idiom(tokens, at) or _hour_then_minutes(tokens, at)


def _in_digits(tokens: Tokens, at: int) -> Clock | None:
    match = re.fullmatch(r"([01]?[0-9]|2[0-4])([:.])([0-5][0-9])", tokens[at])
    if not match:
        return None
    if match[2] == ".":
        introduced = tokens[at - 1] in TIME_PREPOSITIONS[tokens.language]
        # Czech writes decimals with a comma, so a dot there is a time, or else a date: "3.10."
        czech = tokens.language == "cs" and (tokens[at + 1] != "." or int(match[3]) > 12)
        if tokens.unit(at + 1) not in (None, "hour") or tokens[at - 1] in ("€", "$", "£"):
            return None
        if not (czech or introduced or tokens[at + 1] in MERIDIEM):
            return None
    return Clock(int(match[1]), int(match[3]), at + 1)


def _whole(tokens: Tokens, at: int, low: int, high: int, ordinal: bool = False) -> _Whole | None:
    quantity = tokens.quantity(at)
    if not quantity or not low <= quantity.value <= high or quantity.value % 1:
        return None
    # One o'clock is the only hour that Czech does not name with an ordinal: "půl jedné".
    form = "ordinal" if ordinal and tokens[at] != "jedné" else "cardinal"
    fits = quantity.form == form or tokens.in_digits(at)
    return _Whole(int(quantity.value), quantity.end) if fits else None


def _counts_something(tokens: Tokens, at: int) -> bool:
    return tokens.unit(at) not in (None, "hour") or tokens.gap_before(at) == "-"


def _before(hour: _Whole, minutes: int) -> Clock:
    return Clock(hour.value - 1 or 12, 60 - minutes, hour.end)


def _english_idiom(tokens: Tokens, at: int) -> Clock | None:
    if tokens[at] == "half" and (
        hour := _whole(tokens, at + 1 + (tokens[at + 1] == "past"), 1, 12)
    ):
        is_time = tokens[at + 1] == "past" or not tokens.unit(hour.end)
        return Clock(hour.value, 30, hour.end) if is_time else None
    if end := tokens.skip(at, "half past midnight"):
        return Clock(12, 30, end)
    quarter = tokens.skip(at, "a quarter", "quarter")
    minutes = _Whole(15, quarter) if quarter else _whole(tokens, at, 1, 29)
    if not minutes:
        return None
    link_at = tokens.skip(minutes.end, *_MINUTES) or minutes.end
    hour = _whole(tokens, link_at + 1, 1, 12)
    if not hour or _counts_something(tokens, hour.end) or tokens[hour.end] == "hours":
        return None
    if tokens[link_at] == "past" or (tokens[link_at] == "after" and quarter):
        return Clock(hour.value, minutes.value, hour.end)
    # "At ten to six" is a time, "open ten to six" and "five to six people" are ranges.
    round_minutes = minutes.value in (5, 10, 20, 25) and (
        minutes.value > 12 or tokens[at - 1] in ("", "at", "it's", "until", "till", "by", "already")
    )
    if tokens[link_at] == "to" and (quarter or link_at > minutes.end or round_minutes):
        return _before(hour, minutes.value)
    return None


def _czech_quarters(tokens: Tokens, at: int) -> Clock | None:
    """Czech counts towards the coming hour: "půl sedmé" is 6:30, "čtvrt na osm" 7:15."""
    if tokens[at] == "půl" and (hour := _whole(tokens, at + 1, 1, 12, ordinal=True)):
        is_hour = tokens[at + 1].endswith(("é", "í", "ou")) or tokens.in_digits(at + 1)
        return _before(hour, 30) if is_hour else None
    for phrase, minutes in (("čtvrt na", 45), ("tři čtvrtě na", 15), ("třičtvrtě na", 15)):
        if (end := tokens.skip(at, phrase)) and (hour := _whole(tokens, end, 1, 12)):
            return _before(hour, minutes)
    return None


def _czech_idiom(tokens: Tokens, at: int) -> Clock | None:
    if clock := _czech_quarters(tokens, at):
        return clock
    short_of = tokens[at] == "za"
    count = _whole(tokens, at + short_of, 1, 29)
    if not count:
        return None
    end = tokens.skip(count.end, *_MINUTES) or count.end
    if short_of:  # "za pět minut šest", "za pět minut půl sedmé"
        if (clock := _czech_quarters(tokens, end)) and count.value < 15:
            return clock._replace(minute=clock.minute - count.value)
        hour = _whole(tokens, end, 1, 12)
        if hour and not tokens.unit(hour.end) and (end > count.end or count.value in (5, 10)):
            return _before(hour, count.value)
        return None
    if end > count.end and tokens[end] == "po":  # "deset minut po šesté"
        if hour := _whole(tokens, end + 1, 1, 12, ordinal=True):
            return Clock(hour.value, count.value, hour.end)
    elif tokens[at - 1] in _BEFORE_HOURS and tokens.unit(end) == "hour":  # "v šest hodin pět minut"
        minutes = _whole(tokens, end + 1 + (tokens[end + 1] == "a"), 1, 59)
        if minutes and count.value <= 24:
            last = tokens.skip(minutes.end, *_MINUTES)
            if last or not _counts_something(tokens, minutes.end):
                return Clock(count.value, minutes.value, last or minutes.end)
    return None


def _hour_then_minutes(tokens: Tokens, at: int) -> Clock | None:
    hour = None if tokens.in_digits(at) else _whole(tokens, at, 0, 24)
    if not hour or tokens.in_digits(hour.end):
        return None
    introduced = tokens[at - 1] in TIME_PREPOSITIONS[tokens.language]
    leading_zero = tokens[hour.end] in ("oh", "o", "zero", "nula")
    if leading_zero:
        minutes = _whole(tokens, hour.end + 1, 0, 9)
    else:
        minutes = _whole(tokens, hour.end, 10, 59)
    if not minutes or _counts_something(tokens, minutes.end):
        return None
    # "Six oh two" and "twelve fifteen forty" are more often parts of a phone number.
    in_a_run = tokens.numeral(at - 1) or tokens.numeral(minutes.end)
    if (leading_zero or in_a_run) and not (introduced or tokens[minutes.end] in MERIDIEM):
        return None
    return Clock(hour.value, minutes.value, minutes.end)
