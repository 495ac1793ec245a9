"""Places, medicines and people as items."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from dragoman.languages import Language
from dragoman.mt.items import Item, fixed
from dragoman.mt.lexicon import Lexicon
from dragoman.names.declension import CASES
from dragoman.names.letters import Word, split_words
from dragoman.names.medicines import Medicine, find_medicines
from dragoman.names.places import Gazetteer, Place, base_form

# Both are matched against the words before, without diacritics.
_INTRODUCTION = re.compile(
    r"(?:^| )(?:mr|mrs|ms|(?:sur)?name (?:is|s)|under the name(?: of)?|pan[aeiu]?|panem|slecna"
    r"|jmenuj[iue] se|se jmenuj[iue]|jmeno je|na jmeno)$"
)
_PLACED = {
    "en": re.compile(r"to|in|from|via|near|towards?|through|at|into"),
    "cs": re.compile(r"do|ve?|ze?|na|pres"),
}
PREPOSITION_ROLES = {"do": "to", "v": "in", "ve": "in", "z": "from", "ze": "from"}
_TITLES = ("mr", "mrs", "ms", "miss", "doctor", "professor", "hotel", "pension", "restaurant")
# Seen this often, a name such as London or Monday is the model's own to translate.
_FAMILIAR = 3
_COMMON = {"en": 60, "cs": _FAMILIAR}


@cache
def _given_names() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("given-names.txt").read_text("utf-8").split())


def find_listed_names(text: str, language: Language, gazetteer: Gazetteer) -> Iterator[Item]:
    for found in find_medicines(text, language):
        yield _medicine(found.start, found.end, found.medicine, language)
    for mention in gazetteer.find(text, language):
        yield _place(mention.start, mention.end, mention.place, language, mention.role)


def find_marked_places(
    text: str, language: Language, names: Sequence[str], gazetteer: Gazetteer
) -> Iterator[Item]:
    for name in names:
        place = gazetteer.get(name) or Place.by_rule(name)
        for found in re.finditer(rf"(?<!\w)(?:[Tt]he )?{re.escape(name)}(?!\w)", text):
            yield _place(found.start(), found.end(), place, language)


def _medicine(start: int, end: int, medicine: Medicine, language: Language) -> Item:
    def in_czech(role: str) -> str:
        return medicine.form(role if role in CASES else "nom")

    return Item(start, end, "med", in_czech if language == "en" else fixed(medicine.english))


def _place(start: int, end: int, place: Place, language: Language, role: str | None = None) -> Item:
    # Signs and timetables say Karlovy Vary and Hradčany, whatever the guidebook says.
    as_signed = place.kind == "town" or (place.kind == "district" and " " not in place.name)
    english = (
        place.english[0]
        if place.english and (place.name == "Praha" or not as_signed)
        else place.name
    )
    return Item(start, end, "place", place.form if language == "en" else fixed(english), role)


def find_other_names(text: str, language: Language, lexicon: Lexicon) -> Iterator[Item]:
    """Names that no list holds, known by their capitals or by the words before them."""
    words = split_words(text)
    at = 0
    while at < len(words):
        before = " ".join(word.folded for word in words[max(0, at - 4) : at])
        introduced = bool(_INTRODUCTION.search(before)) and not re.search("[,?!]", words[at].before)
        end = _end_of_name(words, at, introduced, language, lexicon)
        if end > at:
            item = _name(text, words, at, end, introduced, language)
            name = text[item.start : item.end].lower()
            # The model may have a translation for a name that it has met: Denmark, Dánsko.
            if (
                not introduced
                and name in lexicon.capitalised[language]
                and name not in _given_names()
            ):
                item = replace(item, words=text[item.start : item.end], prefers_words=True)
            yield item
        at = max(end, at + 1)


def _end_of_name(
    words: list[Word], at: int, introduced: bool, language: Language, lexicon: Lexicon
) -> int:
    def count(word: Word) -> int:
        return lexicon.count(word.text.lower(), language)

    def has_capital(word: Word) -> bool:
        return word.text[0].isupper() and word.text != "I" and word.text.isalpha()

    def is_given(word: Word) -> bool:
        return word.text.lower() in _given_names() and (
            count(word) < _FAMILIAR
            or word.text.lower() in lexicon.capitalised[language]
            or (has_capital(word) and not word.opens_sentence)
        )

    def is_foreign(word: Word) -> bool:
        return language == "en" and not word.text.isascii() and not count(word)

    first = words[at]
    if not first.text.isalpha() or first.folded in _TITLES or (at and first.before == "'"):
        return at
    # "My name is misspelled" and "pan doktor" name nobody.
    may_be_name = count(first) < _COMMON[language] and not first.text.endswith(("ed", "ing", "lt"))
    is_person = is_given(first) or (introduced and (has_capital(first) or may_be_name))
    # At the start of a sentence, a capital needs the next word to bear it out.
    is_marked = has_capital(first) and (
        not first.opens_sentence
        or (not count(first) and not first.ends_clause and has_capital(words[at + 1]))
    )
    if not (is_person or is_foreign(first) or is_marked):
        return at
    end = at + 1
    while (
        end < len(words) and (word := words[end]).before in (" ", "-", "'") and word.text.isalpha()
    ):
        is_rare = count(word) < (_COMMON[language] if introduced and word.ends_clause else 1)
        surname = is_person and word.text != "s" and (is_given(word) or is_rare)
        if not (has_capital(word) or is_foreign(word) or (surname and first.text.islower())):
            break
        end += 1
    is_strange = any(count(word) < _FAMILIAR for word in words[at:end])
    is_street = end > at + 1 and words[end - 1].text in ("Street", "Road", "Avenue", "Lane")
    return end if is_person or is_strange or is_street else at


def _nominative(name: str) -> str:
    """Only where the ending leaves no doubt: Svobodovi may be to Mr Svoboda or to Mr Svobod."""
    stem = re.sub("(?:ovi|em|ou|[auyě])$", "", name)
    bases = [base for base in (name, stem, f"{stem}a") if base.lower() in _given_names()]
    if name.endswith(("ou", "y", "ě")):
        bases.reverse()
    return bases[0] if bases else re.sub("(?<=ov)(?:é|ou)$", "á", name)


def _name(
    text: str, words: list[Word], at: int, end: int, introduced: bool, language: Language
) -> Item:
    start, stop = words[at].start, words[end - 1].end
    name = text[start:stop].title() if text[start:stop].islower() else text[start:stop]
    if name.isupper() and len(name) > 1:
        return Item(start, stop, "code", fixed(name))
    preposition = words[at - 1].folded if at and words[at].before == " " else ""
    is_person = introduced or words[at].text.lower() in _given_names()
    if is_person or not _PLACED[language].fullmatch(preposition):
        base = name if language == "en" else " ".join(map(_nominative, name.split()))
        return Item(start, stop, "name", fixed(base))
    if language == "en":
        return _place(start, stop, Place.by_rule(name), language)
    role = PREPOSITION_ROLES.get(preposition)
    place = Place.by_rule(base_form(name, words[at - 1].text))
    return _place(words[at - 1].start if role else start, stop, place, language, role)
