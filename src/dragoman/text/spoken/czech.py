"""Czech text with its numbers, dates, units and abbreviations written out."""

# ruff: noqa: SIM905

import re
from collections.abc import Callable

from dragoman.text.numbers.czech_words import (
    MONTHS_GENITIVE,
    Case,
    cardinal,
    digit_by_digit,
    ordinal,
)
from dragoman.text.numbers.lexicon import numerals
from dragoman.text.spoken.czech_agreement import CONTEXT_CHARACTERS, Context
from dragoman.text.spoken.czech_numbers import amount, number_in_words, phone_number
from dragoman.text.spoken.czech_units import BY_GENITIVE_PLURAL, DOTTED_UNITS, UNITS
from dragoman.text.spoken.spelling import CODE, spell_code, spell_letters

# One form, or one for each `Case`, divided by commas.
_ABBREVIATIONS = {
    "hl. n.": "hlavní nádraží,hlavního nádraží,hlavnímu nádraží,hlavní nádraží,hlavním nádraží,"
    "hlavním nádražím",
    "č. p.": "číslo popisné",
    "č.": "číslo,čísla,číslu,číslo,čísle,číslem",
    "ul.": "ulice,ulice,ulici,ulici,ulici,ulicí",
    "sv.": "svatého",
    "nám.": "náměstí",
    "nábř.": "nábřeží",
    "nádr.": "nádraží",
    "např.": "například",
    "tzn.": "to znamená",
    "tj.": "to jest",
    "tzv.": "takzvaně",
    "atd.": "a tak dále",
    "apod.": "a podobně",
    "resp.": "respektive",
    "popř.": "popřípadě",
    "max.": "maximálně",
    "vč.": "včetně",
    "tel.": "telefon",
    "str.": "strana",
    "mudr.": "doktor",
    "ing.": "inženýr",
    "cca": "cirka",
}
_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:"
    + "|".join(re.escape(short).replace(r"\ ", " ?") for short in _ABBREVIATIONS)
    + r")(?![^\W\d])",
    re.IGNORECASE,
)
_MAY_END_SENTENCE = ("atd.", "apod.", "hl. n.")
_INITIALS = re.compile(r"\b(?:MHD|ČD|ČR|EU|DPH|SMS|WC|PSČ|SPZ|USB|GPS|EKG|QR|USA|CT|TV)\b")
_ROMAN = "I II III IV V VI VII VIII IX X".split()
_PER = {"den": "den", "noc": "noc", "os": "osobu", "osobu": "osobu", "osoba": "osobu"} | {
    short: UNITS[short].singular[Case.ACC] for short in ("hod", "h", "min", "km", "kg", "l", "ks")
}
_FRACTIONS = {"1/2": "půl", "1/4": "čtvrt", "3/4": "tři čtvrtě", "1/3": "třetina"}

_GROUPED = r"[1-9][0-9]{0,2}(?:[ .][0-9]{3})+(?![0-9])"
_NUMBER = rf"(?:{_GROUPED}|[0-9]+)(?:[,.][0-9]+)?"
_UNIT = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_START = r"(?<![^\W_])(?<![0-9][.,])"
_DAY, _MONTH = "(0?[1-9]|[12][0-9]|3[01])", "(0?[1-9]|1[0-2])"
_HOUR = "([01]?[0-9]|2[0-4])"


def spell_out(text: str) -> str:
    return spell_numbers(_expand_abbreviations(text))


def _expand_abbreviations(text: str) -> str:
    text = _ABBREVIATION.sub(_abbreviation, text)
    text = _INITIALS.sub(lambda match: spell_letters(match[0], "cs"), text)
    text = re.sub(r"(?<![0-9-])(?<![0-9-] )\b(?:Kč|CZK)\b(?! ?[0-9])", "korun", text)
    return re.sub(rf"\b([A-ZČŘŠŽ][a-zá-ž]{{3,}}) ({'|'.join(_ROMAN)})\.", _ruler, text)


def spell_numbers(text: str) -> str:
    if re.search("[0-9]", text):
        for pattern, rule in _RULES:
            text = re.sub(pattern, rule, text)
    return re.sub(r"(?i)(?<![\w'])([vszk])(e?) (?=(\w+))", _vocalised, text)


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - CONTEXT_CHARACTERS) : match.start()]


def _after(match: re.Match[str]) -> str:
    return match.string[match.end() : match.end() + CONTEXT_CHARACTERS]


def _full_stop(match: re.Match[str]) -> str:
    """The dot of a date or an abbreviation, if it also ends the sentence."""
    after = _after(match).lstrip()
    return "." if match[0].endswith(".") and (not after or after[0].isupper()) else ""


def _abbreviation(match: re.Match[str]) -> str:
    short = re.sub(r"\. ?(?=\w)", ". ", match[0].lower())
    # "Nám." and "Max." are also words that may end a sentence.
    if short in ("nám.", "max.") and not re.match(r" ?[\w]", _after(match)):
        return match[0]
    context = Context(_before(match), "")
    if short == "nám." and context.previous and context.cases[0] in (Case.DAT, Case.NOM):
        return match[0]
    forms = _ABBREVIATIONS[short].split(",")
    case = Case.LOC if context.previous in ("v", "ve") else context.cases[0]
    words = forms[case % len(forms)]
    words = words.capitalize() if match[0][0].isupper() else words
    stop = _full_stop(match) if short in _MAY_END_SENTENCE else ""
    return words + stop + " " * _after(match)[:1].isdecimal()


def _ruler(match: re.Match[str]) -> str:
    endings = {"em": Case.INS, "ovi": Case.DAT, "u": Case.DAT, "a": Case.GEN, "e": Case.GEN}
    case = next((case for ending, case in endings.items() if match[1].endswith(ending)), Case.NOM)
    return f"{match[1]} {ordinal(_ROMAN.index(match[2]) + 1, case)}{_full_stop(match)}"


def _vocalised(match: re.Match[str]) -> str:
    """A preposition takes an "e" before a hard run of consonants: "ve dvě", but "v pět"."""
    letter, word = match[1].lower(), match[3].lower()
    if word not in numerals("cs"):
        return match[0]
    openings = ("dv", "dr", "tř", "čt", "st", *(("s", "š") if letter in "sz" else ()))
    if word.startswith(openings):
        return f"{match[1]}{match[2] or 'e'} "
    # "Se" may be the reflexive pronoun, unless an instrumental follows.
    return match[0] if letter == "s" and not word.endswith(("i", "ím", "ou")) else f"{match[1]} "


def _value(written: str) -> str:
    grouped = re.match(_GROUPED, written)
    end = grouped.end() if grouped else 0
    return re.sub("[ .]", "", written[:end]) + written[end:].replace(",", ".")


def _date(match: re.Match[str]) -> str:
    month = MONTHS_GENITIVE[int(match[2]) - 1]
    return f"{int(match[1])}. {month}" + (f" {match[3]}" if match[3] else _full_stop(match))


def _time(match: re.Match[str]) -> str:
    words = number_in_words(f"{match[1]}:{match[2]}", _before(match), _after(match))
    return words + _full_stop(match)


def _ordinal(match: re.Match[str]) -> str:
    after = _after(match)
    word = re.match(r" ?([^\W\d_]+)", after)
    if word and word[1].istitle() and word[1].lower() not in MONTHS_GENITIVE:
        return match[0]
    if not word and not re.match(r",| až ", after):
        return match[0]
    return (
        number_in_words(match[1], _before(match), after, is_ordinal=True) + " " * after[0].isalpha()
    )


def _amount(match: re.Match[str]) -> str:
    short, per = match["unit"], match["per"]
    words = amount(_value(match["number"]), UNITS[short], _before(match))
    if match["dot"] and (per or short) not in DOTTED_UNITS:
        return words + f" za {_PER.get(per)}" * bool(per) + "."
    return words + f" za {_PER.get(per)}" * bool(per) + _full_stop(match)


def _few_of(match: re.Match[str]) -> str:
    """Mends a noun that was written for a larger number: "2 korun" is "dvě koruny"."""
    noun = BY_GENITIVE_PLURAL.get(match[2])
    return amount(match[1], noun, _before(match)) if noun else match[0]


def _compound(match: re.Match[str]) -> str:
    """ "3denní" is "třídenní"."""
    value = int(match[1])
    prefix = {1: "jedno", 100: "sto"}.get(value) or cardinal(value, Case.GEN).replace(" ", "")
    return prefix + match[2]


def _number(match: re.Match[str]) -> str:
    value = _value(match[0])
    words = number_in_words(value, _before(match), _after(match))
    return " " * _before(match)[-1:].isalpha() + words + " " * _after(match)[:1].isalpha()


# In order: each rule sees what the earlier ones left.
_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (rf"\b([0-9]{{4}})-{_MONTH}-{_DAY}\b", r"\3. \2. \1"),
    (rf"{_START}{_DAY}/{_MONTH}/([0-9]{{4}})\b", _date),
    (
        rf"(?<!\b[vV] )(?<!\b[vV]e ){_START}{_DAY}\. ?{_MONTH}\.(?: ?([0-9]{{4}})\b|(?![0-9]))",
        _date,
    ),
    (
        r"\+([0-9]{1,3})((?:[ -]?[0-9]){6,})",
        lambda m: f"plus {phone_number(m[1])}, {phone_number(re.sub('[ -]', '', m[2]))}",
    ),
    (
        rf"{_START}(?<![0-9] )[0-9]{{3}}(?:[ -](?!000 000)[0-9]{{3}}){{2,}}"
        rf"(?! ?(?:[0-9]|{_UNIT}|korun)\b)",
        lambda match: phone_number(re.sub("[ -]", "", match[0])),
    ),
    (
        rf"{_START}[0-9]+(?:-[0-9]+){{2,}}",
        lambda m: ", ".join(map(digit_by_digit, m[0].split("-"))),
    ),
    (r"(?:(?<=[0-9])|(?<=[0-9]\.))(?:[-–]| – )(?=[0-9])", " až "),
    (r"(?<![^\s(])[-−](?=[0-9])", "minus "),
    (r"(?<![^\s(])\+(?=[0-9])|(?<=[0-9])\+(?=[0-9])", " plus "),
    (rf"([$€£]|\bCZK|\bEUR) ?({_NUMBER})", r"\2 \1"),
    (r"(?<=[0-9]),[-–](?: ?(?:Kč|CZK|korun\w*))?", " Kč"),
    (
        rf"{_START}{_HOUR}(?::|\.(?!.. ?(?:(?!h)(?:{_UNIT})(?!\w)|korun|eur)))"
        r"([0-5][0-9])(?![0-9])(?: ?(?:hodin\w?|hod|h)\b(?:(?<=[dh])\.)?)?",
        _time,
    ),
    (r"(?<![0-9/])(?:1/[234]|3/4)(?![0-9/])", lambda match: _FRACTIONS[match[0]]),
    (rf"{_START}([0-9]{{1,3}})\.(?![0-9])", _ordinal),
    (r"(?<=[0-9]) ?[x×] ?(?=[0-9])", " krát "),
    (
        rf"{_START}([0-9]{{1,3}})(?: ?[x×](?!\w)|-?krát)",
        lambda m: "jednou" if int(m[1]) == 1 else f"{cardinal(int(m[1]))}krát",
    ),
    (
        rf"{_START}(?P<number>{_NUMBER}) ?(?P<unit>{_UNIT})"
        rf"(?:/(?P<per>{'|'.join(_PER)}))?(?!\w)(?P<dot>\.)?",
        _amount,
    ),
    (rf"{_START}(?<![0-9] )([1-4]) (\w+)", _few_of),
    (
        rf"{_START}([1-9][0-9]{{0,2}})(?:ti|mi)?-?([a-zá-ž]{{3,}}(?:[ýáéí]\w{{0,2}}|ou))\b",
        _compound,
    ),
    (CODE, lambda match: spell_code(match[0], "cs")),
    (r"(?<=[0-9])/(?=[0-9])", " lomeno "),
    (r"(?<=[0-9]):(?=[0-9])", " ku "),
    (_NUMBER, _number),
]
