"""Czech numerals in every case and gender, and writing a number with them."""

# ruff: noqa: SIM905

from enum import IntEnum
from typing import Literal


class Case(IntEnum):
    """The position of a form in each row of forms below."""

    NOM = 0
    GEN = 1
    DAT = 2
    ACC = 3
    LOC = 4
    INS = 5


Gender = Literal["masculine", "animate", "feminine", "neuter"]
GENDERS: tuple[Gender, ...] = ("masculine", "animate", "feminine", "neuter")

BELOW_TWENTY = """nula jedna dva tři čtyři pět šest sedm osm devět deset jedenáct dvanáct třináct
    čtrnáct patnáct šestnáct sedmnáct osmnáct devatenáct""".split()
_TENS = "dvacet třicet čtyřicet padesát šedesát sedmdesát osmdesát devadesát".split()
CARDINALS = dict(enumerate(BELOW_TWENTY)) | dict(zip(range(20, 100, 10), _TENS, strict=True))
MONTHS_GENITIVE = """ledna února března dubna května června července srpna září října listopadu
    prosince""".split()

_ONE: dict[Gender, str] = {
    "masculine": "jeden jednoho jednomu jeden jednom jedním",
    "animate": "jeden jednoho jednomu jednoho jednom jedním",
    "feminine": "jedna jedné jedné jednu jedné jednou",
    "neuter": "jedno jednoho jednomu jedno jednom jedním",
}
_DECLINED = {
    0: "nula nuly nule nula nule nulou",
    2: "dva dvou dvěma dva dvou dvěma",
    3: "tři tří třem tři třech třemi",
    4: "čtyři čtyř čtyřem čtyři čtyřech čtyřmi",
    9: "devět devíti devíti devět devíti devíti",
}
# The singular, the plural, and the gender of the count before them.
SCALES: dict[int, tuple[str, str, Gender]] = {
    10**9: (
        "miliarda miliardy miliardě miliardu miliardě miliardou",
        "miliardy miliard miliardám miliardy miliardách miliardami",
        "feminine",
    ),
    10**6: (
        "milion milionu milionu milion milionu milionem",
        "miliony milionů milionům miliony milionech miliony",
        "masculine",
    ),
    1000: (
        "tisíc tisíce tisíci tisíc tisíci tisícem",
        "tisíce tisíc tisícům tisíce tisících tisíci",
        "masculine",
    ),
    100: ("sto sta sto sto sto sto", "sta set stům sta stech sty", "neuter"),
}

ORDINALS = (
    dict(enumerate("nultý první druhý třetí čtvrtý pátý šestý sedmý osmý devátý desátý".split()))
    | {value: word + "ý" for value, word in CARDINALS.items() if value > 10}
    | {20: "dvacátý", 30: "třicátý", 40: "čtyřicátý", 100: "stý", 1000: "tisící"}
)
_HARD_ENDINGS: dict[Gender, str] = {
    "masculine": "ý ého ému ý ém ým",
    "animate": "ý ého ému ého ém ým",
    "feminine": "á é é ou é ou",
    "neuter": "é ého ému é ém ým",
}
_SOFT_ENDINGS: dict[Gender, str] = {
    "masculine": "í ího ímu í ím ím",
    "animate": "í ího ímu ího ím ím",
    "feminine": "í í í í í í",
    "neuter": "í ího ímu í ím ím",
}


def cardinal(value: int, case: Case = Case.NOM, gender: Gender | None = None) -> str:
    """Without a gender, the forms used in counting: "jedna", "dva"."""
    for scale in SCALES:
        if value >= scale:
            count, rest = divmod(value, scale)
            if not rest:
                return _multiple(count, scale, case)
            # A lone "sto" or "tisíc" that leads a number is not declined: "do sto dvaceti".
            head = _multiple(count, scale, case if count > 1 else Case.NOM)
            return f"{head} {cardinal(rest, case, gender)}"
    if value not in CARDINALS:
        tens = cardinal(value // 10 * 10, case)
        if value % 10 == 1 and case not in (Case.NOM, Case.ACC):
            return f"jedna{tens}"
        return f"{tens} {cardinal(value % 10, case, gender)}"
    direct = case in (Case.NOM, Case.ACC)
    if value == 1:
        return "jedna" if direct and not gender else _ONE[gender or "feminine"].split()[case]
    if value == 2 and direct and gender in ("feminine", "neuter"):
        return "dvě"
    if value in _DECLINED:
        return _DECLINED[value].split()[case]
    return CARDINALS[value] + ("" if direct else "i")


def _multiple(count: int, scale: int, case: Case) -> str:
    singular, plural, gender = SCALES[scale]
    name = counted_form(count, case, singular.split(), plural.split())
    if count == 1:
        return name
    if (count, name) == (2, "sta"):
        name = "stě"
    return f"{cardinal(count, case, gender if count < 5 else None)} {name}"


def counted_form(count: int, case: Case, singular: list[str], plural: list[str]) -> str:
    """The form that a count asks of its noun: jedna koruna, dvě koruny, pět korun."""
    if count == 1:
        return singular[case]
    governs_genitive = count % 1000 == 0 or (count > 4 and case in (Case.NOM, Case.ACC))
    return plural[Case.GEN if governs_genitive else case]


def ordinal(value: int, case: Case = Case.NOM, gender: Gender = "masculine") -> str:
    if value in ORDINALS:
        word = ORDINALS[value]
        endings = _SOFT_ENDINGS if word.endswith("í") else _HARD_ENDINGS
        return word[:-1] + endings[gender].split()[case]
    if value < 100:
        return f"{ordinal(value // 10 * 10, case, gender)} {ordinal(value % 10, case, gender)}"
    if value % 100:
        return f"{cardinal(value // 100 * 100)} {ordinal(value % 100, case, gender)}"
    if value < 1000:
        return cardinal(value // 100, Case.GEN) + ordinal(100, case, gender)
    return cardinal(value, case)


def digit_by_digit(digits: str) -> str:
    return " ".join(BELOW_TWENTY[int(digit)] for digit in digits)
