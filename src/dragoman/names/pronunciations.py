"""The ways in which a visitor may say a place, as CMUdict phones and as English spellings."""

import re
from collections.abc import Iterator
from functools import lru_cache

from dragoman.names.czech_phones import Phones, czech_phones, english_phones
from dragoman.names.english_reading import read_aloud, read_text, spoken_words
from dragoman.names.place import Place
from dragoman.text.numbers.czech_words import Case, ordinal

# The phones of each word.
Pronunciation = tuple[Phones, ...]

VOWELS = frozenset("AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split())  # noqa: SIM905
_ABBREVIATIONS = {"nám": "náměstí", "nábř": "nábřeží", "tř": "třída", "žel": "železniční"}
_ABBREVIATIONS |= {"i": "í", "f": "ef", **{initial: initial + "é" for initial in "bcdgjptv"}}
# Guidebooks teach č, š and ž. Few visitors get as far as ř, c, ch and the soft d, t and n.
_HALF_LEARNED = [
    (re.compile(letters), instead)
    for letters, instead in (
        ("c(?=[eiyěí])", "s"),
        ("ch?", "k"),
        ("ř", "r"),
        ("ď", "d"),
        ("ť", "t"),
        ("ě", "e"),
        ("i", "y"),
        ("í", "ý"),
        ("ou", "ú"),
        ("^h(?=[rl])", ""),
    )
]
_SPELLINGS = dict(
    entry.split("=")
    for entry in (  # noqa: SIM905
        "AA=a AE=a AH=a AO=o AW=ow AY=y EH=e ER=er EY=ay IH=i IY=ee OW=o OY=oy UH=u UW=oo "
        "DH=th HH=h JH=j"
    ).split()
)
_FINAL_SPELLINGS = {"EH": "eh", "IH": "y", "UH": "oo"}


def pronunciations(place: Place) -> list[Pronunciation]:
    """Careful Czech, a guidebook's Czech, an English reader's guess, then the English names."""
    ways = [*_czech_ways(place), *(_read(name) for name in place.english)]
    return [way for way in dict.fromkeys(ways) if way]


def lexicon_entries(place: Place) -> Iterator[str]:
    """As in CMUdict: `BRNO  B ER1 N AO0`, and `BRNO(1)  ...` for the next pronunciation."""
    headword = "_".join(place.name.upper().split())
    for number, way in enumerate(pronunciations(place)):
        phones = " ".join(phone for word in way for phone in _stressed(word))
        yield f"{headword}{f'({number})' if number else ''}  {phones}"


def respellings(place: Place) -> list[str]:
    """What a recogniser that knows only English might write, in lower-case a to z and spaces."""
    sounded = [" ".join(map(_spelled, way)) for way in _czech_ways(place)[:2]]
    names = [" ".join(_words(place.name)), *(n.replace("St. ", "Saint ") for n in place.english)]
    written = [" ".join(spoken_words(name.replace("'", ""))) for name in names]
    return [spelling for spelling in dict.fromkeys(map(_tidy, sounded + written)) if spelling]


def _czech_ways(place: Place) -> list[Pronunciation]:
    by_word = [_czech_word(word) for word in _words(place.name)]
    return [tuple(filter(None, way)) for way in zip(*by_word, strict=True)]


def _words(name: str) -> list[str]:
    # Streets are named for dates: "28. října" is "dvacátého osmého října".
    spoken = re.sub(r"\b([1-9][0-9]?)\.", lambda day: ordinal(int(day[1]), Case.GEN) + " ", name)
    spoken = re.sub(r"\b(\w+)\.", lambda m: _ABBREVIATIONS.get(m[1], m[1]) + " ", spoken.lower())
    return re.findall(r"[^\W_]+", spoken.replace("'", ""))


@lru_cache(maxsize=32768)
def _czech_word(word: str) -> tuple[Phones, Phones, Phones]:
    guess = read_text(word)
    if not word.isalpha():
        return guess, guess, guess
    half_learned = word
    for letters, instead in _HALF_LEARNED:
        half_learned = letters.sub(instead, half_learned)
    careful, guidebook = czech_phones(word), czech_phones(half_learned, voiced_end=True)
    return english_phones(careful), english_phones(guidebook), guess


def _read(name: str) -> Pronunciation:
    return tuple(filter(None, map(read_aloud, spoken_words(name))))


def _stressed(word: Phones) -> Iterator[str]:
    """Czech stresses the first syllable, and so does English more often than not."""
    stress = "1"
    for phone in word:
        yield phone + stress if phone in VOWELS else phone
        stress = "0" if phone in VOWELS else stress


def _spelled(word: Phones) -> str:
    letters = [_SPELLINGS.get(phone, phone.lower()) for phone in word]
    letters[-1] = _FINAL_SPELLINGS.get(word[-1], letters[-1])
    return re.sub("(?<=[aiou])(?<!oo)f$", "ff", "".join(letters))


def _tidy(spelling: str) -> str:
    return " ".join(re.sub("[^a-z ]", "", spelling).split())
