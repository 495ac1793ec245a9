"""Czech units and other much-counted nouns, declined."""

from typing import NamedTuple

from dragoman.text.numbers.czech_words import Gender


class Noun(NamedTuple):
    gender: Gender
    singular: list[str]
    plural: list[str]


def _declined(gender: Gender, stem: str, singular: str, plural: str, tail: str = "") -> Noun:
    """Endings in the order of `Case`; "-" is none."""
    one, many = (
        [stem + ending.strip("-") + tail for ending in row.split()] for row in (singular, plural)
    )
    return Noun(gender, one, many)


def _masculine(stem: str, tail: str = "") -> Noun:
    return _declined("masculine", stem, "- u u - u em", "y ů ům y ech y", tail)


def _feminine(stem: str) -> Noun:
    return _declined("feminine", stem, "a y ě u ě ou", "y - ám y ách ami")


def _neuter(stem: str) -> Noun:
    return _declined("neuter", stem, "o a u o u em", "a - ům a ech y")


def _degree(tail: str = "") -> Noun:
    return _declined("masculine", "stup", "eň ně ni eň ni něm", "ně ňů ňům ně ních ni", tail)


CROWN, HOUR = _feminine("korun"), _feminine("hodin")
_EURO, _DOLLAR, _METRE = _neuter("eur"), _masculine("dolar"), _masculine("metr")
_POUND = _declined("feminine", "lib", "ra ry ře ru ře rou", "ry er rám ry rách rami")
_SQUARE_METRE = Noun(
    "masculine",
    [
        f"{word} čtvereční{end}"
        for word, end in zip(_METRE.singular, ("", "ho", "mu", "", "m", "m"), strict=True)
    ],
    [
        f"{word} čtvereční{end}"
        for word, end in zip(_METRE.plural, ("", "ch", "m", "", "ch", "mi"), strict=True)
    ],
)
CURRENCIES = {
    "Kč": CROWN,
    "kč": CROWN,
    "KČ": CROWN,
    "CZK": CROWN,
    "€": _EURO,
    "EUR": _EURO,
    "$": _DOLLAR,
    "USD": _DOLLAR,
    "£": _POUND,
    "GBP": _POUND,
}
UNITS = CURRENCIES | {
    "%": _neuter("procent"),
    "°C": _degree(" Celsia"),
    "° C": _degree(" Celsia"),
    "°F": _degree(" Fahrenheita"),
    "°": _degree(),
    "km/h": _masculine("kilometr", " za hodinu"),
    "km": _masculine("kilometr"),
    "m2": _SQUARE_METRE,
    "m": _METRE,
    "cm": _masculine("centimetr"),
    "mm": _masculine("milimetr"),
    "kg": _masculine("kilogram"),
    "dkg": _masculine("dekagram"),
    "g": _masculine("gram"),
    "mg": _masculine("miligram"),
    "μg": _masculine("mikrogram"),
    "l": _masculine("litr"),
    "dl": _masculine("decilitr"),
    "dcl": _masculine("decilitr"),
    "cl": _masculine("centilitr"),
    "ml": _masculine("mililitr"),
    "V": _masculine("volt"),
    "GB": _masculine("gigabajt"),
    "MB": _masculine("megabajt"),
    "ks": _masculine("kus"),
    "tbl": _feminine("tablet"),
    "os": _feminine("osob"),
    "hod": HOUR,
    "h": HOUR,
    "min": _feminine("minut"),
    "sek": _feminine("sekund"),
    "tis": _declined("masculine", "tisíc", "- e i - i em", "e - ům e ích i"),
    "mil": _masculine("milion"),
}
# These are written with a full stop that need not end the sentence.
DOTTED_UNITS = frozenset(("tbl", "os", "hod", "h", "min", "sek", "tis", "mil"))

_OTHER_NOUNS = (
    _declined("masculine", "d", "en ne ni en ni nem", "ny ní nům ny nech ny"),
    _declined("masculine", "týd", "en ne nu en nu nem", "ny nů nům ny nech ny"),
    _declined("masculine", "měsíc", "- e i - i em", "e ů ům e ích i"),
    _declined("masculine", "", "rok roku roku rok roce rokem", "roky let letům roky letech lety"),
    _declined("masculine", "líst", "ek ku ku ek ku kem", "ky ků kům ky cích ky"),
    _declined("feminine", "noc", "- i i - i í", "i í ím i ích emi"),
    _declined("feminine", "jízden", "ka ky ce ku ce kou", "ky ek kám ky kách kami"),
    _declined("feminine", "vstupen", "ka ky ce ku ce kou", "ky ek kám ky kách kami"),
    _declined("feminine", "zastáv", "ka ky ce ku ce kou", "ky ek kám ky kách kami"),
)
BY_GENITIVE_PLURAL = {noun.plural[1]: noun for noun in (*UNITS.values(), *_OTHER_NOUNS)}
