"""Every word form that names a number, with its value."""

# ruff: noqa: SIM905

from functools import cache
from typing import Literal, NamedTuple

from dragoman.languages import Language
from dragoman.text.numbers import czech_words, english_words
from dragoman.text.numbers.czech_words import GENDERS, Case

# "times" is "twice" or "pětkrát"; a "label" is a noun such as "devítka" or "fifties".
Form = Literal["cardinal", "ordinal", "times", "label"]


class Numeral(NamedTuple):
    value: int
    form: Form = "cardinal"


_CZECH_VARIANTS = {
    0: "nulu",
    1: "jedny jedněch jedněm jedněmi",
    2: "dvoje dvojí dvojích dvojím dvojími dvouch dvoum",
    3: "troje trojí trojích třema",
    4: "čtvery čtyry čtyřma",
    5: "patery",
    7: "sedum",
    8: "osum",
    10: "desíti",
    20: "dvacíti",
    100: "stě stu stem",
    10**6: "milión miliónu milióny miliónů",
}
_CZECH_LABELS = dict(
    enumerate("jednič dvoj troj čtyř pět šest sedmič osmič devít desít".split(), start=1)
) | {20: "dvacít", 30: "třicít", 40: "čtyřicít", 100: "stov", 1000: "tisícov"}
_LABEL_ENDINGS = "ka ky ce ku kou kám kách kami ek".split()


@cache
def numerals(language: Language) -> dict[str, Numeral]:
    return _english() if language == "en" else _czech()


def _english() -> dict[str, Numeral]:
    words = {"once": Numeral(1, "times"), "twice": Numeral(2, "times"), "nought": Numeral(0)}
    for value, word in english_words.CARDINALS.items():
        words[word] = Numeral(value)
        words[english_words.ordinal(value).split()[-1]] = Numeral(value, "ordinal")
        plural = "sixes" if value == 6 else word.replace("ty", "tie") + "s"
        words[plural] = Numeral(value, "label")
    return words | {"thrice": Numeral(3, "times")}


def _czech() -> dict[str, Numeral]:
    words: dict[str, Numeral] = {}
    for value in (*czech_words.CARDINALS, 100, 1000):
        words |= _czech_forms(value)
    # "pětadvacet": the units first, in one word.
    for word, (tens, form) in list(words.items()):
        if 20 <= tens < 100:
            for units in range(1, 10):
                joined = "jedna" if units == 1 else czech_words.CARDINALS[units] + "a"
                words[joined + word] = Numeral(tens + units, form)
    for hundreds in range(2, 10):
        count = czech_words.cardinal(hundreds, Case.GEN)
        words[czech_words.cardinal(hundreds * 100).replace(" ", "")] = Numeral(hundreds * 100)
        for ending in _LABEL_ENDINGS:
            words[f"{count}stov{ending}"] = Numeral(hundreds * 100, "label")
            words[f"{count}tisícov{ending}"] = Numeral(hundreds * 1000, "label")
    for scale, (singular, plural, _) in czech_words.SCALES.items():
        words |= dict.fromkeys(f"{singular} {plural}".split(), Numeral(scale))
    for value, variants in _CZECH_VARIANTS.items():
        words |= dict.fromkeys(variants.split(), Numeral(value))
    del words["čtvrtí"]  # Far more often a district than "the fourth ones".
    return words | {"jedenkrát": Numeral(1, "times")}


def _czech_forms(value: int) -> dict[str, Numeral]:
    plain = czech_words.cardinal(value)
    words = {plain + "krát": Numeral(value, "times")}
    if value:
        stem = _CZECH_LABELS.get(value, plain)
        words |= {stem + ending: Numeral(value, "label") for ending in _LABEL_ENDINGS}
    for gender in GENDERS:
        for case in Case:
            words[czech_words.ordinal(value, case, gender)] = Numeral(value, "ordinal")
            words[czech_words.cardinal(value, case, gender)] = Numeral(value)
    ordinal = czech_words.ORDINALS[value]
    return words | dict.fromkeys(
        (ordinal + "ch", ordinal + "mi", ordinal[:-1] + "í"), Numeral(value, "ordinal")
    )
