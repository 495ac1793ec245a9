"""Signs and short forms in words, and dictated addresses in writing."""

import re

from dragoman.languages import Language

_UNITS = {
    "mg": ("milligrams", "miligramů"),
    "mcg": ("micrograms", "mikrogramů"),
    "µg": ("micrograms", "mikrogramů"),
    "g": ("grams", "gramů"),
    "kg": ("kilos", "kilo"),
    "ml": ("millilitres", "mililitrů"),
    "km/h": ("kilometres an hour", "kilometrů za hodinu"),
    "km": ("kilometres", "kilometrů"),
    "cm": ("centimetres", "centimetrů"),
    "mm": ("millimetres", "milimetrů"),
    "m": ("metres", "metrů"),
    "min": ("minutes", "minut"),
    "hod": ("hours", "hodin"),
    "%": ("percent", "procent"),
    "°c": ("degrees", "stupňů"),
    "°": ("degrees", "stupňů"),
    "kč": ("crowns", "korun"),
    "czk": ("crowns", "korun"),
    "€": ("euros", "eur"),
    "eur": ("euros", "eur"),
    "$": ("dollars", "dolarů"),
    "usd": ("dollars", "dolarů"),
    "£": ("pounds", "liber"),
    "gbp": ("pounds", "liber"),
}
_AMOUNT = r"(?<![\w/@.-])(\d+(?:[.,]\d+)*)"
_UNIT_AFTER = re.compile(rf"(?i){_AMOUNT}(?:,-)? ?({'|'.join(map(re.escape, _UNITS))})(?![\w/@-])")
_CURRENCY_BEFORE = re.compile(rf"(?i)([€$£]|\b(?:czk|eur|usd|gbp) ) ?{_AMOUNT}\b")
_SIGNS = [
    (re.compile(pattern), {"en": english, "cs": czech})
    for pattern, english, czech in (
        (
            r"(?<![\w+-])(?<!\d )(\d\d?(?::\d\d)?) ?[-–] ?(\d\d?(?::\d\d)?)(?![\w-]| \d)",
            r"\1 to \2",
            r"\1 až \2",
        ),
        (r"(?<!\S)[-−](?=\d)", "minus ", "minus "),
        (r"(?<=\b\d)[x×](?!\w)", " times", "krát"),
        (r"(?<=\d)(?: 1/2| ?½)(?![\w/])", ".5", ",5"),
        (r"(?<!\S)(?:1/2|½)(?![\w/])", "half", "půl"),
        (r"(?<!\S)(?:1/4|¼)(?![\w/])", "a quarter", "čtvrt"),
        (r" & ", " and ", " a "),
    )
]
_DOTTED = r"\b\w+(?: (?:dot|tečka) \w+)*"
_DICTATED_ADDRESS = re.compile(
    rf"(?i)(?:(?!(?:me|us|it|is|are|them|online|look|book)\b){_DOTTED} (?:at|zavináč) )?"
    rf"{_DOTTED} (?:dot|tečka) (?:com|cz|org|net|eu|uk|de|sk|edu|gov)\b"
)


def in_plain_notation(text: str, language: Language) -> str:
    """The model has learned "500 milligrams" and "20 euros", not "500mg" and "€20"."""

    def spelled(amount: str, unit: str) -> str:
        name = _UNITS[unit.lower().strip()][language == "cs"]
        return f"{amount} {re.sub(r's(?= |$)', '', name) if amount == '1' else name}"

    text = _CURRENCY_BEFORE.sub(lambda match: spelled(match[2], match[1]), text)
    for pattern, words in _SIGNS:
        text = pattern.sub(words[language], text)
    text = _DICTATED_ADDRESS.sub(_written_address, text)
    return _UNIT_AFTER.sub(lambda match: spelled(match[1], match[2]), text)


def _written_address(match: re.Match[str]) -> str:
    return re.sub(" (?:dot|tečka) ", ".", re.sub(" (?:at|zavináč) ", "@", match[0].lower()))
