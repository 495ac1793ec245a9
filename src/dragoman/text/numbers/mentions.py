"""Each number of a sentence with all the values that a faithful translation may give it."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from dragoman.languages import Language
from dragoman.text.numbers import czech_words, english_words
from dragoman.text.numbers.clock import MERIDIEM, TIME_PREPOSITIONS
from dragoman.text.numbers.czech_words import Case
from dragoman.text.numbers.finder import Found, canonical, only_looks_like_number, scan
from dragoman.text.numbers.tokens import Tokens
from dragoman.text.numbers.units import SMALLER_UNIT


class Need(Enum):
    REQUIRED = auto()
    # "One", "druhý": may go untranslated, but may not turn into another such word.
    WEAK = auto()
    # "Both", "dvoudenní": no number in itself, but it can answer for one.
    HINT = auto()


class Reading(NamedTuple):
    value: str
    unit: str | None = None


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    readings: frozenset[Reading]
    need: Need
    unit: str | None = None
    is_time: bool = False
    # What it adds to a number dictated in parts, if it directly follows the mention before it.
    digits: str = ""
    continues: bool = False


_HINTS: dict[Language, dict[str, str]] = {
    "en": {
        "0": "nil|freezing|o",
        "1": "single",
        "2": "both|double|doubled|dual|couple|pair|twins?|either",
        "3": "triple|thirds",
        "0.25": "quarters?",
        "0.5": "halves|halfway|halved?|mid|middle",
        "2 14": "fortnight|fortnightly",
        "10": "decades?",
        "12": "dozens?|noon|midday|midnight",
        "100": "century",
    },
    "cs": {
        "0": r"nulov\w+",
        "1": r"jedin\w+|jedno\w+|poprvé|zaprvé|nejdřív\w?|nejprve|napřed",
        "2": r"ob[aě]|obou|oběma|oboj\w+|dvoj\w+|dvou\w+|vedví|podruhé|zadruhé",
        "3": r"troj\w+|potřetí|zatřetí|třetin\w*",
        "4": r"čtvrtin\w*|čtveřic\w+|počtvrté",
        "0.25": r"čtvrt(in|hod|k)\w*",
        "0.5": r"(roz|pře)?půl(?!noc)\w+|polo\w+|napůl|způli",
        "5": r"pětin\w*|popáté",
        "10": r"desetin\w*",
        "12": r"tucet|tuct\w+|poledne|půlnoc\w*",
        "20": r"dvac[kc]\w+",
        "100": r"sto(korun|let|procent|metr|gram|eur|dolar)\w+",
    },
}
_DAY_PARTS = MERIDIEM | {
    "morning": "am",
    "afternoon": "pm",
    "evening": "pm",
    "tonight": "pm",
    "ráno": "am",
    "dopoledne": "am",
    "odpoledne": "pm",
    "večer": "pm",
}
_BEFORE_DAY_PART = frozenset(("in", "the", "this", "o'clock", "hodin", "hodiny", "hodinu"))
_BELOW_ZERO = ("below zero", "below", "pod nulou", "mrazu")


def find_mentions(text: str, language: Language) -> list[Mention]:
    tokens = Tokens(text, language)
    mentions: list[Mention] = []
    at = 0
    for found in (*scan(tokens), Found(len(tokens), len(tokens), "")):
        for position in range(at, found.start):
            if readings := _hinted(tokens, position, follows_number=position == at > 0):
                mentions.append(Mention(position, position + 1, readings, Need.HINT))
        if found.value:
            mention = _mention(tokens, found)
            between = tokens.words[at : found.start]
            continues = bool(mentions) and mentions[-1].end == at and set(between) <= set(",-–/")
            mentions.append(replace(mention, continues=continues))
        at = found.end
    return mentions


def _mention(tokens: Tokens, found: Found) -> Mention:
    value, unit = found.value, _unit(tokens, found)
    values = {value} | _clock_values(tokens, found, unit)
    if found.form == "time" and all(map(tokens.numeral, range(found.start, found.end))):
        values.add(value.replace(":", ""))  # "Two fifty" may be a price, a year or a room.
    if re.fullmatch(r"[0-9]+\.[0-9][0-9]", word := tokens[found.start]):
        values |= {word.replace(".", ":"), canonical(Decimal(word))}
    if value == "0.5" and tokens[found.start - 1] in ("and", "a"):
        values.add("1.5")  # "An hour and a half".
    if tokens[found.start - 1] in (".", "/") or found.form == "ordinal":
        values.add(f"month {value.lstrip('0')}")
    if _is_negative(tokens, found):
        values = {f"-{value}"}
    readings = {Reading(each, unit) for each in values}
    if value == "1" and unit:
        readings.add(Reading("a", unit))  # "One hour" may be "an hour", or just "hodinu".
    if unit in SMALLER_UNIT:
        factor, smaller = SMALLER_UNIT[unit]
        readings.add(Reading(canonical(Decimal(value) * factor), smaller))
    return Mention(
        found.start,
        found.end,
        frozenset(readings),
        _need(tokens, found, unit),
        unit,
        is_time=_is_time(tokens, found, unit),
        digits=value.replace(":", "") if "." not in value else "",
    )


def _unit(tokens: Tokens, found: Found) -> str | None:
    if found.form == "times":
        return "times"
    at = found.end
    while tokens[at] in _BEFORE_DAY_PART:
        at += 1
    if tokens[at] in _DAY_PARTS and found.form != "label":
        return _DAY_PARTS[tokens[at]]
    if found.form != "cardinal":
        return None
    if tokens[found.start - 1] in ("€", "$", "£"):
        return tokens.unit(found.start - 1)
    return tokens.unit(found.end + (tokens[found.end] in ("a", "an") and found.value == "0.5"))


def _is_time(tokens: Tokens, found: Found, unit: str | None) -> bool:
    introduced = tokens[found.start - 1] in TIME_PREPOSITIONS[tokens.language]
    return found.form == "time" or unit in ("am", "pm") or (introduced and unit in (None, "hour"))


def _clock_values(tokens: Tokens, found: Found, unit: str | None) -> set[str]:
    hour, _, minute = found.value.partition(":")
    if len(hour) > 2 or not hour.isdecimal() or unit not in (None, "hour", "am", "pm"):
        return set()
    readings = {f"{hour}:{minute or '00'}"}
    if int(hour) <= 12 and _is_time(tokens, found, unit) and unit != "am":
        readings.add(f"{(int(hour) + 12) % 24}:{minute or '00'}")
    return readings


def _is_negative(tokens: Tokens, found: Found) -> bool:
    sign = tokens[found.start - 1]
    if sign in ("-", "−"):
        return not tokens.gap_before(found.start) and tokens.gap_before(found.start - 1) != ""
    if found.form != "cardinal":
        return False
    after = found.end + (tokens.unit(found.end) == "degree")
    return sign in ("minus", "mínus") or tokens.skip(after, *_BELOW_ZERO) is not None


def _need(tokens: Tokens, found: Found, unit: str | None) -> Need:
    if only_looks_like_number(tokens, found):
        return Need.WEAK if tokens[found.start] == "first" else Need.HINT
    word = tokens[found.start]
    if found.value == "0" and tokens[found.start - 1] in ("below", "above", "pod", "nad"):
        return Need.HINT
    dictated = tokens.numeral(found.start - 1) or tokens.numeral(found.end)
    if (
        found.end > found.start + 1
        or tokens.in_digits(found.start)
        or (dictated and found.form == "cardinal")
    ):
        return Need.REQUIRED
    if found.value == "1":
        return Need.REQUIRED if unit not in (None, "times", "day", "child") else Need.WEAK
    return Need.WEAK if word.startswith(("druh", "second")) else Need.REQUIRED


def _hinted(tokens: Tokens, at: int, follows_number: bool) -> frozenset[Reading]:
    word = tokens[at]
    values = {
        value
        for values, pattern in _HINTS[tokens.language].items()
        if re.fullmatch(pattern, word)
        for value in values.split()
    }
    months = english_words.MONTHS if tokens.language == "en" else czech_words.MONTHS_GENITIVE
    if word in months:
        values.add(f"month {months.index(word) + 1}")
    if tokens.language == "cs" and (compound := _compound_value(word)):
        values.add(compound)
    readings = {Reading(value) for value in values}
    if (unit := tokens.unit(at)) and not follows_number and not _is_plural(tokens, at):
        readings.add(Reading("a", unit))
        if unit in SMALLER_UNIT:
            factor, smaller = SMALLER_UNIT[unit]
            readings.add(Reading(str(factor), smaller))
    return frozenset(readings)


def _is_plural(tokens: Tokens, at: int) -> bool:
    if tokens.language == "en":
        return tokens[at].endswith("s")
    genitive = tokens[at - 1] in ("do", "od", "z", "kolem", "během")
    return tokens[at].endswith(("ů", "ch", "mi")) or (tokens[at].endswith("y") and not genitive)


def _compound_value(word: str) -> str | None:
    """The number that opens a Czech word such as "pětiletý"."""
    stems = _compound_stems()
    for length in range(min(len(word) - 1, 20), 2, -1):
        if word[:length] in stems:
            return str(stems[word[:length]])
    return None


@cache
def _compound_stems() -> dict[str, int]:
    stems = {}
    for value in (*range(3, 100), *range(200, 1000, 100), *range(1000, 6000, 1000)):
        words = czech_words.cardinal(value, Case.GEN).split()
        stems["".join(words).removesuffix("e")] = value
        if value < 100 and len(words) == 2:
            stems[f"{czech_words.CARDINALS[value % 10]}a{words[0]}"] = value
    return stems
