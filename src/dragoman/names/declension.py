"""Czech case forms and prepositions of a whole name, by rule."""

import re
from functools import lru_cache
from typing import Literal, get_args

from dragoman.names.paradigms import (
    Forms,
    Gender,
    adjective_forms,
    gender_of,
    is_adjective,
    noun_forms,
    unchanged,
)

Case = Literal["nom", "gen", "dat", "acc", "loc", "ins"]
Direction = Literal["to", "in", "from"]
Family = Literal["v", "na", "u"]
CASES: tuple[Case, ...] = get_args(Case)
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)

PREPOSITIONS: dict[Family, dict[Direction, tuple[str, Case]]] = {
    "v": {"to": ("do", "gen"), "in": ("v", "loc"), "from": ("z", "gen")},
    "na": {"to": ("na", "acc"), "in": ("na", "loc"), "from": ("z", "gen")},
    "u": {"to": ("k", "dat"), "in": ("u", "gen"), "from": ("od", "gen")},
}
# A name's tail from one of these on never changes: "Ústí nad Labem", "Na Knížecí".
LINKING_WORDS = {
    "k",
    "ke",
    "mezi",
    "na",
    "nad",
    "pod",
    "před",
    "při",
    "u",
    "v",
    "ve",
    "z",
    "ze",
    "za",
}

# One stands on these, and beside those; one is in everything else.
_NOUNS_WITH_NA = re.compile(
    r"náměstí|nádraží|nábřeží|třída|letiště|sídliště|výstaviště|přístaviště|tržiště|trh|most|lávka"
    r"|schody|hrad|zámek|hřbitovy?|ostrov|vrch|vršek|hora|louka|sedlo|bouda|přehrada|stadion|cesta"
    r"|stezka|rozhledna|kolonáda|terminál|univerzita|vyhlídka|okruh|koupaliště|zastávka|pošta|náves"
)
_NOUNS_WITH_U = re.compile(
    r"věž|brána|zeď|pomník|socha|sloup|fontána|kašna|orloj|vodopád|pramen|jezero|rybník|propast"
    r"|vozovna|poliklinika|škola|vodárna|továrna|krematorium|radnice"
)
# In a foreign name of several words only the last declines: "New Yorku", "San Francisca".
_FOREIGN_FIRST_WORDS = re.compile(
    r"new|san|santa|são|sao|saint|st\.?|los|las|la|le|el|tel|hong|buenos|fort|port|cape|bad|abu|kuala"
)
_ENDS_LIKE_A_NOUN_IN_I = re.compile(
    r"(?:náměst|nádraž|nábřež|úst|dol|říč|hrad|vesel|břez|les|hoř)í$"
)
_IS_A_GENITIVE = re.compile(r"(?:[éií]ho|[ýí]ch|ů|\d\.?|^\w\.)$")


def decline(name: str, case: str) -> str:
    return all_forms(name)[CASES.index(case)]


@lru_cache(maxsize=8192)
def all_forms(name: str) -> Forms:
    # Each half of a double name declines (Frýdek-Místek), unless the first is a bare prefix.
    pieces = re.split(r"(\s[-–]\s|(?<=\w{3})(?<![cs]ko)-(?=\w{4}))", name.partition(",")[0])
    declined = [unchanged(piece) if n % 2 else _phrase(piece) for n, piece in enumerate(pieces)]
    tail = "".join(name.partition(",")[1:])
    return Forms(*("".join(parts) + tail for parts in zip(*declined, strict=True)))


def preposition_family(name: str) -> Family:
    words = name.split()
    if not words or words[0].lower() in LINKING_WORDS:
        return "u" if words and words[0].lower() in ("u", "k", "ke") else "na"
    head = words[_head_position(words)]
    # Capitalised after an adjective, the noun is part of a town's name: "v Kutné Hoře".
    if head.islower() or (head == words[0] and head not in ("Most", "Ostrov", "Sloup", "Radnice")):
        if _NOUNS_WITH_NA.fullmatch(head.lower()):
            return "na"
        if _NOUNS_WITH_U.fullmatch(head.lower()):
            return "u"
    return "v"


def with_preposition(preposition: str, phrase: str) -> str:
    """Adds the vowel that keeps a cluster pronounceable: ve Zlíně, ze Smíchova, ke Karlovu."""
    needs_vowel = {
        "v": r"[vf]|[sšzž][^aáeéěiíoóuúůyý]|tř|dv|mš|mž|čt|hř|kř[^aáeéěiíoóuúůyý]|měst",
        "z": r"[sšzž]|vs|vš|vz|tř|dv|mš|mž|čt|rt|kř[^aáeéěiíoóuúůyý]",
        "k": r"[kg]|[sšzž][^aáeéěiíoóuúůyý]|tř|dv|mš|mž|čt|vš|vs|vz",
    }.get(preposition)
    vowel = "e" if needs_vowel and re.match(needs_vowel, phrase.lower()) else ""
    return f"{preposition}{vowel} {phrase}"


def _phrase(phrase: str) -> Forms:
    words = phrase.split(" ")
    if not all(words) or words[0].lower() in LINKING_WORDS or _is_fixed(words):
        return unchanged(phrase)
    at = _head_position(words)
    adjectives = [] if _leads_unchanged(words) else words[:at]
    # A soft adjective looks the same in every gender.
    telling = next((word for word in adjectives if not word.endswith("í")), "")
    gender = gender_of(words[at], telling)
    forms = [unchanged(word) for word in words]
    forms[: len(adjectives)] = [adjective_forms(word, gender) for word in adjectives]
    forms[at] = _head_forms(words[at], gender, alone=len(words) == 1)
    return Forms(*(" ".join(parts) for parts in zip(*forms, strict=True)))


def _head_forms(head: str, gender: Gender, alone: bool) -> Forms:
    if head.isupper():
        return unchanged(head)
    # Streets drop their noun: "Národní" is short for "Národní ulice".
    if alone and head.endswith(("ní", "cí", "ší")):
        return unchanged(head)
    return noun_forms(head, gender)


def _is_fixed(words: list[str]) -> bool:
    """A name that is a genitive already: "Jiřího z Poděbrad", "Milady Horákové", "28. října"."""
    if _IS_A_GENITIVE.search(words[0]):
        return not _leads_unchanged(words)
    return len(words) == 2 and words[0].endswith("y") and words[1].endswith("é")


def _leads_unchanged(words: list[str]) -> bool:
    """The second word is the one that declines: "Palackého náměstí", "New York"."""
    if len(words) < 2:
        return False
    owner = words[0].endswith("ho") and words[1].islower() and words[1] not in LINKING_WORDS
    return owner or bool(_FOREIGN_FIRST_WORDS.fullmatch(words[0].lower()))


def _head_position(words: list[str]) -> int:
    if _leads_unchanged(words):
        return 1
    at = 0
    while (
        at + 1 < len(words)
        and is_adjective(words[at])
        and not _ENDS_LIKE_A_NOUN_IN_I.search(words[at].lower())
        and words[at + 1].lower() not in LINKING_WORDS
        and words[at + 1][0].isalpha()
    ):
        at += 1
    return at
