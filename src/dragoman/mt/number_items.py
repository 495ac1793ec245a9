"""Numbers, times and codes as items."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from dragoman.languages import Language, other_language
from dragoman.mt.items import Item, fixed
from dragoman.text.numbers import Number, find_numbers
from dragoman.text.spoken import number_in_words

_ADDRESS = re.compile(
    r"(?<![\w.+-])(?:[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?:https?://|www\.)\S*[\w/]"
    r"|[\w-]+(?:\.[\w-]+)*\.(?:cz|com|org|net|eu|info|io|uk|de|sk|gov|edu)\b(?:/\S*[\w/])?)"
)
_DIGIT_GROUPS = re.compile(
    r"(?<![\w.,:])(?:\+|\((?=\d+\)))?\d+(?:(?:[ /-]|\) ?| \()\d+)*(?![\w:]|[.,]\d)"
)
_DATE = re.compile(r"\b\d\d?(?:/\d\d?/|\.\d\d?\.)\d{2,4}\b")
_SPELLED = re.compile(
    r"(?<![\w'-])(?:\w(?:-\w){2,}|[A-Z](?: [A-Z]){2,}|[A-Z]{2,}-[A-Z]+)(?![\w'-])"
)
_MIXED = re.compile(r"(?<![\w/-])(?=[\w/-]*\d)(?=[\w/-]*[^\W\d])\w+(?:[/-]\w+)*")
_NUMBER_WITH_WORD = re.compile(r"(?i)\d+(?:st|nd|rd|th|[ap]m|x|krát|(?:-?[^\W\d]{3,})+)")
_LETTERED = re.compile(
    r"\b(?i:line|gate|zone|hall|sector|vitamin|hepatitis|group|type|size|exit|platform|row"
    r"|link[auy]|lince|trasa|pásm[ou]|sektoru?|vitam[ií]n|skupin[au]|velikost) ([A-HJ-Z]|X+[LS])\b"
)
_MERIDIEM = re.compile(
    r"(?i) ?([ap])(?:m\b|\.m\b(?:\.(?=.))?)(?: in the (?:morning|afternoon|evening))?"
)
_MONTH = (
    r"\b(?:May|(?i:january|february|march|april|june|july|august|september|october|november"
    r"|december))\b"
)
_PHONE_DIGITS = 7


def find_codes(text: str) -> Iterator[Item]:
    """What is copied letter for letter."""
    for match in itertools.chain(
        _ADDRESS.finditer(text), _DATE.finditer(text), _SPELLED.finditer(text)
    ):
        yield Item(*match.span(), "code", fixed(match[0]))
    for match in _MIXED.finditer(text):
        if not _NUMBER_WITH_WORD.fullmatch(match[0]):
            kind = "n" if re.fullmatch(r"\d{1,3}\w", match[0]) else "code"
            yield Item(*match.span(), kind, fixed(match[0]))
    for match in _DIGIT_GROUPS.finditer(text):
        is_long = sum(map(str.isdigit, match[0])) >= _PHONE_DIGITS and not match[0].endswith("000")
        if is_long or re.fullmatch(r"\+.+|0\d{2,}.*|\d{2,}/\d+", match[0]):
            yield Item(*match.span(), "code", fixed(match[0]))
    for match in _LETTERED.finditer(text):
        yield Item(*match.span(1), "n", fixed(match[1]))


def find_number_items(text: str, language: Language) -> Iterator[Item]:
    numbers = find_numbers(text, language)
    for run in _dictated_runs(text, numbers):
        yield Item(run[0].start, run[-1].end, "code", fixed(" ".join(n.value for n in run)))
    for number in numbers:
        if item := _as_item(text, number, language):
            in_words = item.end == number.end and not text[item.start].isdigit()
            yield replace(item, spell=partial(_spell, number, language)) if in_words else item


def _spell(number: Number, language: Language, before: str, after: str) -> str:
    return number_in_words(number.value, other_language(language), before, after, number.kind)


def _dictated_runs(text: str, numbers: Sequence[Number]) -> list[list[Number]]:
    runs: list[list[Number]] = []
    for number in numbers:
        if number.kind == "cardinal" and number.value.isdigit():
            if not runs or text[runs[-1][-1].end : number.start] not in (" ", "-", ", "):
                runs.append([])
            runs[-1].append(number)
    return [
        run
        for run in runs
        if len(run) > 3 or (len(run) == 3 and "," not in text[run[0].end : run[2].start])
    ]


def _as_item(text: str, number: Number, language: Language) -> Item | None:
    start, end, target = number.start, number.end, other_language(language)
    written = text[start:end]
    in_digits = written[0].isdigit()
    if language == "en" and (meridiem := _MERIDIEM.match(text, end)):
        hour = re.match(r"\d+", number.value)
        if hour and int(hour[0]) <= 12:
            time = f"{number.value} {_part_of_day(int(hour[0]), meridiem[1].lower())}"
            return Item(start, meridiem.end(), "time", fixed(time))
    if number.kind == "time":
        words = None if in_digits else written
        return Item(
            start, end, "time", fixed(number.value), words=words, prefers_words=not in_digits
        )
    is_day = (
        language == "en"
        and re.fullmatch(r"[0-3]?[0-9]", written)
        and (re.match(rf" (?:of )?{_MONTH}", text[end:]) or re.search(rf"{_MONTH} $", text[:start]))
    )
    if number.kind == "ordinal" or is_day:
        return _ordinal(text, number, language)
    digits = _in_digits(number.value, written, target)
    if not in_digits:
        # "Twice", "half" and "devítka" say more than their value.
        is_plain = float(number.value) >= 5 and not re.search(
            r"(?:krát|dozen|k[auy]|kou|ce)$", written
        )
        return (
            Item(start, end, "n", fixed(digits), words=written, prefers_words=True)
            if is_plain
            else None
        )
    words = number_in_words(number.value, language, text[:start], text[end:])
    # The Czech noun after a slot has the form that follows five and more.
    is_small = number.value in ("1", "2", "3", "4") or text[end:].startswith("krát")
    return Item(start, end, "n", fixed(digits), words=words, prefers_words=is_small)


def _ordinal(text: str, number: Number, language: Language) -> Item:
    words = written = text[number.start : number.end]
    if written[0].isdigit():
        before, after = text[: number.start], text[number.end :]
        words = number_in_words(number.value, language, before, after, "ordinal")
    value = int(float(number.value))
    suffix = "th" if 11 <= value % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    rendered = f"{value}." if language == "en" else f"{value}{suffix}"
    return Item(number.start, number.end, "n", fixed(rendered), words=words, prefers_words=True)


def _in_digits(value: str, written: str, target: Language) -> str:
    whole, _, fraction = value.partition(".")
    if cents := re.search(r"[.,](\d\d)$", written):
        fraction = cents[1]
    return f"{whole}{',' if target == 'cs' else '.'}{fraction}" if fraction else whole


def _part_of_day(hour: int, half: str) -> str:
    if half == "a":
        return "v noci" if hour % 12 < 4 else "ráno" if hour < 10 else "dopoledne"
    return "v poledne" if hour == 12 else "odpoledne" if hour < 6 else "večer"
