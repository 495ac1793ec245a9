"""What a number counts, under one name for both languages."""

import re
from functools import cache, lru_cache

from dragoman.languages import Language

_UNITS = {
    "times": ("times|x", "krát|x"),
    "second": ("seconds", r"sekund\w{0,3}|vteřin\w{0,3}"),
    "minute": ("minutes?|mins?", r"minut\w{0,3}|min"),
    "hour": ("hours?|hrs?|o'clock", r"hodin\w{0,3}|hod|h"),
    "day": ("days?|nights?", r"den|dn[yůíeiu]|dnech|dnem|dnům|noc\w{0,3}"),
    "week": ("weeks?", r"týden|týdn\w{1,3}"),
    "month": ("months?", r"měsíc\w{0,3}"),
    "year": ("years?", r"rok\w{0,2}|roce|let|lety|letech|letům"),
    "crown": ("crowns?|korun[ay]?|czk|kč", r"korun\w{0,3}|kč|czk"),
    "euro": ("euros?|eur|€", r"eur\w{0,3}|€"),
    "dollar": (r"dollars?|usd|\$", r"dolar\w{0,3}|usd|\$"),
    "pound": ("pounds?|gbp|£", r"liber|lib[rř]\w{1,3}|gbp|£"),
    "percent": ("percent|%", r"procent\w{0,3}|%"),
    "degree": ("degrees?|°", r"stupeň|stup[nň]\w{1,3}|°"),
    "kilometre": ("kilomet(re|er)s?|km", r"kilometr\w{0,3}|km"),
    "metre": ("met(re|er)s?|m", r"metr(|y|ů|ech|em|ům)|m"),
    "centimetre": ("centimet(re|er)s?|cm", r"centimetr\w{0,3}|cm"),
    "mile": ("miles?", "míle|míli|mil"),
    "kilogram": ("kilo(gram)?s?|kg", r"kil(o|a|ech|y)?|kilogram\w{0,3}|kg"),
    "decagram": ("decagrams?", "deka|dkg"),
    "gram": ("grams?|g", r"gram\w{0,3}|g"),
    "milligram": ("milligrams?|mg", r"miligram\w{0,3}|mg"),
    "litre": ("lit(re|er)s?|l", r"litr\w{0,3}|l"),
    "millilitre": ("millilit(re|er)s?|ml", r"mililitr\w{0,3}|ml"),
    "tablet": ("tablets?|pills?", r"tablet\w{0,4}|prášk\w{1,3}|prášek|pilul\w{2,4}"),
    "adult": ("adults?", r"dospěl\w{1,3}"),
    "child": ("child|children|kids?", r"dítě\w{0,3}|dět(i|í|em|ech|mi)"),
}

# Fair conversions: half an hour is "třicet minut", two weeks are "čtrnáct dní".
SMALLER_UNIT = {
    "minute": (60, "second"),
    "hour": (60, "minute"),
    "day": (24, "hour"),
    "week": (7, "day"),
    "year": (12, "month"),
    "kilometre": (1000, "metre"),
    "metre": (100, "centimetre"),
    "kilogram": (1000, "gram"),
    "decagram": (10, "gram"),
    "litre": (1000, "millilitre"),
}


@cache
def _pattern(language: Language) -> re.Pattern[str]:
    column = 0 if language == "en" else 1
    return re.compile("|".join(f"(?P<{name}>{forms[column]})" for name, forms in _UNITS.items()))


@lru_cache(maxsize=4096)
def unit_of(word: str, language: Language) -> str | None:
    match = _pattern(language).fullmatch(word)
    return match.lastgroup if match else None
