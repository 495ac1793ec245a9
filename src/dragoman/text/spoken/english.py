"""English numbers, prices and codes in words."""

import re

from dragoman.text.numbers.english_words import MONTHS, cardinal, digit_by_digit, in_pairs, ordinal
from dragoman.text.spoken.spelling import CODE, spell_code

_UNITS = {
    "kč": "crown",
    "czk": "crown",
    "€": "euro",
    "eur": "euro",
    "$": "dollar",
    "usd": "dollar",
    "£": "pound",
    "gbp": "pound",
    "%": "percent",
    "°c": "degree Celsius",
    "°f": "degree Fahrenheit",
    "°": "degree",
    "km/h": "kilometre an hour",
    "km": "kilometre",
    "cm": "centimetre",
    "mm": "millimetre",
    "m": "metre",
    "kg": "kilogram",
    "mg": "milligram",
    "g": "gram",
    "ml": "millilitre",
    "l": "litre",
    "min": "minute",
}
_FRACTIONS = {"1/2": "half", "1/4": "a quarter", "3/4": "three quarters"}
_UNIT = "|".join(re.escape(unit).replace("kč", "(?i:kč)") for unit in _UNITS) + "|CZK|EUR|USD|GBP"
_AMOUNT = r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?"
# Only from the start of a word that holds a digit: trying every position would be slow.
_NUMERIC = re.compile(
    r"(?<![^\W_])(?=[-−+$€£0-9]|[A-Za-z]+-?[0-9]|(?:CZK|EUR|Kč) [0-9])(?:"
    r"(?P<phone>\+[0-9][0-9 -]{6,}[0-9]|[0-9]{3,4}(?:[ -][0-9]{3,4}){2,}(?![0-9]))"
    r"|(?P<hour>[01]?[0-9]|2[0-4])(?::|\.(?=[0-9]{2} ?[aApP]\.?[mM]\b))"
    r"(?P<minute>[0-5][0-9])(?![0-9])"
    r"|(?P<ordinal>[0-9]{1,9})(?i:st|nd|rd|th)\b"
    r"|(?P<decade>(?:1[0-9]|20)?[1-9]0)'?s\b"
    r"|(?P<fraction>1/2|[13]/4)(?![0-9/])"
    rf"|(?P<sign>(?<!\S)[-−])?(?:(?P<currency>[$€£]|(?:CZK|EUR|Kč) ?))?(?P<amount>{_AMOUNT})"
    rf"(?:(?P<scale> (?:thousand|million|billion))|\s?(?P<unit>°[CF]|{_UNIT})(?![\w'])"
    r"|(?P<range>[-–](?=[0-9]))|(?=[aApP]\.?[mM]\b)|(?![^\W_]))"
    rf"|(?P<code>{CODE}))"
    r"|(?P<rest>[0-9]+)"
)
_BEFORE_YEAR = re.compile(rf"\b(?:in|since|until|year|of|{'|'.join(MONTHS)})(?: \w+,)? $", re.I)
_BEFORE_CODE = re.compile(r"\b(?:pin|code|number|reference)(?: is|:)? $", re.IGNORECASE)
_CONTEXT_CHARACTERS = 24


def spell_out(text: str) -> str:
    """eSpeak knows English abbreviations, but takes "7 am" for a verb and "A" for an article."""
    text = spell_numbers(re.sub(r"(?i)(?<=[0-9]) ?am\b", " AM", text))
    text = re.sub(r"\b(?:Kč|CZK)\b", "crowns", text)
    if text.isupper():
        return text
    return re.sub(r"(?<=[a-zA-Z] )A\b(?![.'])|\bA(?= [A-Z]\b)", "eigh", text)


def spell_numbers(text: str) -> str:
    return _NUMERIC.sub(_spaced, text)


def _spaced(match: re.Match[str]) -> str:
    text, (start, end) = match.string, match.span()
    words = _in_words(match, text[max(0, start - _CONTEXT_CHARACTERS) : start], text[end : end + 9])
    return " " * text[start - 1 : start].isalnum() + words + " " * text[end : end + 1].isalnum()


def _in_words(match: re.Match[str], before: str, after: str) -> str:
    if match["amount"]:
        return _amount(match, before, after)
    if match["hour"]:
        return number_in_words(f"{match['hour']}:{match['minute']}", before, after)
    if match["ordinal"]:
        return ordinal(int(match["ordinal"]))
    if match["decade"]:
        words = number_in_words(match["decade"], "in ")
        return words[:-1] + "ies" if words.endswith("y") else words + "s"
    if match["phone"]:
        groups = ", ".join(map(digit_by_digit, re.findall("[0-9]+", match[0])))
        return "plus " * match[0].startswith("+") + groups
    if match["code"]:
        return spell_code(match[0], "en")
    return _FRACTIONS.get(match[0]) or digit_by_digit(match[0])


def _amount(match: re.Match[str], before: str, after: str) -> str:
    value, scale = match["amount"].replace(",", ""), match["scale"] or ""
    unit = _UNITS.get((match["currency"] or match["unit"] or "").strip().lower())
    if not unit:
        words = _decimal(value) if "," in match[0] else number_in_words(value, before, after)
        return "minus " * bool(match["sign"]) + words + scale + " to" * bool(match["range"])
    whole, _, decimals = value.partition(".")
    cents = ""
    if unit in ("crown", "euro", "dollar", "pound") and len(decimals) == 2 and not scale:
        value, cents = whole, f" {cardinal(int(decimals))}" * (decimals != "00")
    if (value != "1" or scale) and unit != "percent":
        unit = re.sub(r"^\w+", r"\g<0>s", unit)
    words = f"{_decimal(value)}{scale} {unit}{cents}"
    return "minus " * bool(match["sign"]) + words + " to" * bool(match["range"])


def number_in_words(value: str, before: str = "", after: str = "", is_ordinal: bool = False) -> str:
    hour, colon, minute = value.partition(":")
    if colon:
        if int(minute):
            return in_pairs(int(hour), int(minute))
        says_hour = after.lower().replace(".", "").split()[:1] in (["am"], ["pm"], ["o'clock"])
        return cardinal(int(hour)) + " o'clock" * (not says_hour)
    if is_ordinal:
        return ordinal(int(value))
    if len(value) >= 4 and value.isdecimal():
        if (len(value) > 4 and not value.endswith("00")) or _BEFORE_CODE.search(before):
            return digit_by_digit(value)
        if len(value) == 4 and "1100" < value < "2100" and _BEFORE_YEAR.search(before):
            century, year = divmod(int(value), 100)
            if century < 20 or year >= 10:
                return in_pairs(century, year) if year else f"{cardinal(century)} hundred"
    return _decimal(value)


def _decimal(value: str) -> str:
    whole, point, decimals = value.partition(".")
    is_quantity = len(whole) <= 12 and (whole == "0" or whole[0] != "0")
    words = cardinal(int(whole)) if is_quantity else digit_by_digit(whole)
    return f"{words} point {digit_by_digit(decimals)}" if point else words
