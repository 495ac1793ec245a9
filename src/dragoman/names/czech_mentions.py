"""Places in Czech text, in any case form, told apart from the words that share their names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dragoman.names.declension import CASES, PREPOSITIONS, Direction, preposition_family
from dragoman.names.letters import Word
from dragoman.names.mention import Mention, capital_marks_a_name, names_a_person, written_as
from dragoman.names.paradigms import is_adjective
from dragoman.names.phrase_index import PhraseIndex, spells
from dragoman.names.place import Place
from dragoman.names.word_lists import are_ordinary

# All of these are matched against words without diacritics.
_WITHOUT_VOWEL = {"ve": "v", "ze": "z", "ke": "k", "ku": "k", "ode": "od"}
_OTHER_PREPOSITIONS = re.compile(r"u|k|od|pres|za|pred|kolem|okolo|pod|nad|mezi|blizko|pobliz|smer")
_CARRIER_NOUN = re.compile(r"zastav[kc][aeuy]|stanic[ei]|smer(?:em)?|ulic[ei]|ob(?:ec|c[ei])")
_TRAVEL = re.compile(
    r"(?:po|do|od|pri)?(?:jed(?:u|e|es|eme|ete|ou|te)|jet|jel[aiy]?|jezdi\w*)"
    r"|vlak\w*|rychlik\w*|autobus\w*|tramvaj\w*|metr(?:o|em)|jizdenk\w+|(?:vy|pre)stup\w*|spoj(?:e|eni)?"
)
_MOTION = re.compile(
    r"(?:pu|do|pri|za)?jd(?:u|e|es|eme|ete|ou|ete)|jit|sel|sla|sli|dosta\w+|ved(?:e|ou)|cest[auy]"
    rf"|(?:od|do|za)vez\w*|bezte|zpatky|zpet|{_TRAVEL.pattern}"
)
# Names that describe something in many a town. In lower case they mean the nearest one.
_DESCRIPTIONS = re.compile(
    r"Muzeum|Orloj|(?:Hlavní|Horní|Dolní|Centrální autobusové) nádraží|Terminál \d|Nové Město"
)
# Czech villages whose names far more often mean Vienna, Munich, Venice, Genoa and so on.
_FAMOUS_NAMESAKES = ("Vídeň", "Mnichov", "Benátky", "Janov", "Krakov", "Čechy", "Amerika", "Řím")
_DISTINCTIVE_LETTERS = 9


@dataclass(frozen=True)
class _Reading:
    place: Place
    cases: frozenset[str]
    exact: bool
    role: Direction | None


class CzechFinder:
    def __init__(self, places: Sequence[Place]) -> None:
        self._index = PhraseIndex(((place.name, place) for place in places), inflected=True)

    def mention_at(self, words: Sequence[Word], at: int) -> Mention | None:
        found = self._name_at(words, at)
        if found is None or found.place.own_preposition is None:
            return found
        # "na Kampě" is on the island; only "Na Kampě" in mid-sentence is the street.
        if capital_marks_a_name(words, at, at + 1):
            return found
        inner = self._name_at(words, at + 1)
        if inner is not None and inner.end >= found.end:
            return inner
        stands_alone = not at or not _is_placed(words, at)
        is_where = stands_alone and found.place.own_preposition in ("na", "u", "v", "ve")
        return Mention(found.start, found.end, found.place, "in") if is_where else found

    def _name_at(self, words: Sequence[Word], at: int) -> Mention | None:
        for length, places in self._index.starting_at(words, at):
            end = at + length
            readings = sorted(_readings(words, at, end, places), key=_likelihood, reverse=True)
            for reading in readings:
                if _means_the_place(words, at, end, reading):
                    start = words[at - 1 if reading.role else at].start
                    return Mention(start, words[end - 1].end, reading.place, reading.role)
        return None


def _readings(
    words: Sequence[Word], start: int, end: int, places: Sequence[Place]
) -> Iterator[_Reading]:
    span = words[start:end]
    for place in places:
        if place.name[0].isascii() and place.name[0].lower() != span[0].folded[0]:
            continue
        forms = {c: form for c, form in zip(CASES, place.forms, strict=True) if spells(span, form)}
        if forms:
            exact = any(written_as(span, form) for form in forms.values())
            cases = frozenset(forms)
            yield _Reading(place, cases, exact, _role(words, start, place, cases))


def _likelihood(reading: _Reading) -> tuple[bool, bool, int, bool]:
    return reading.exact, reading.role is not None, reading.place.fame, "nom" in reading.cases


def _previous(words: Sequence[Word], at: int) -> str:
    if not at or words[at - 1].ends_clause:
        return ""
    # "že" is no preposition, so diacritics count here.
    word = words[at - 1].text.lower()
    return _WITHOUT_VOWEL.get(word, words[at - 1].folded)


def _is_placed(words: Sequence[Word], at: int) -> bool:
    previous = _previous(words, at)
    return previous in ("do", "na", "v", "z") or bool(
        _OTHER_PREPOSITIONS.fullmatch(previous) or _CARRIER_NOUN.fullmatch(previous)
    )


def _role(words: Sequence[Word], at: int, place: Place, cases: frozenset[str]) -> Direction | None:
    """ "U Brna" is near Brno, not in it, so u, k and od count only for places that take them."""
    previous = _previous(words, at)
    roles = {
        role
        for family, uses in PREPOSITIONS.items()
        for role, (preposition, case) in uses.items()
        if preposition == previous and case in cases and family in ("v", "na", place.family)
    }
    if len(roles) > 1:
        # "na náměstí Míru" looks the same either way; the verb decides.
        return "to" if _nearby(_MOTION, words, at) else "in"
    return roles.pop() if roles else None


def _nearby(pattern: re.Pattern[str], words: Sequence[Word], at: int) -> bool:
    return any(pattern.fullmatch(word.folded) for word in words[max(0, at - 6) : at + 6])


def _means_the_place(words: Sequence[Word], start: int, end: int, reading: _Reading) -> bool:
    span, place = words[start:end], reading.place
    ordinary = are_ordinary(span, "cs")
    if names_a_person(words, start) or _describes_next_word(words, start, end, place):
        return False
    # "Do Polska" is not the street Polská typed without its accent.
    if (
        not reading.exact
        and reading.cases == {"nom"}
        and _previous(words, start) in ("do", "z", "u")
    ):
        return False
    if place.name in _FAMOUS_NAMESAKES:
        return _follows_carrier(words, start)
    if place.fame == 0 and place.own_preposition:
        # Any phrase is a street somewhere: "V Americe", "K Parku".
        after_a_noun = _follows_carrier(words, start) and _previous(words, start) != "smerem"
        return after_a_noun or capital_marks_a_name(words, start, start + 1)
    if capital_marks_a_name(words, start, end):
        if not reading.exact and ordinary and not span[0].text.isascii():
            return False
        # An obscure village's name is more often somebody's surname.
        return (
            place.fame >= 1
            or len(span) > 1
            or _is_placed(words, start)
            or _is_unmistakable(span, place)
        )
    if not reading.exact and not all(word.text.isascii() for word in span):
        return False
    if not ordinary:
        if place.fame >= 2 or (len(span) > 1 and place.fame >= 1):
            return True
        return (
            reading.role is not None
            or _follows_carrier(words, start)
            or _is_unmistakable(span, place)
        )
    if _follows_carrier(words, start):
        return "nom" in reading.cases and (place.fame >= 2 or span[-1].ends_clause)
    if _DESCRIPTIONS.fullmatch(place.name):
        return False
    if len(span) > 1 and place.fame == 3:
        return True
    return place.fame >= 2 and _is_travelled_to(words, start, reading)


def _is_unmistakable(span: Sequence[Word], place: Place) -> bool:
    """Long, and not one of the streets that are just an adjective, such as Švestková."""
    if len(span) == 1 and is_adjective(place.name):
        return False
    return sum(len(word.text) for word in span) >= _DISTINCTIVE_LETTERS


def _follows_carrier(words: Sequence[Word], at: int) -> bool:
    return bool(_CARRIER_NOUN.fullmatch(_previous(words, at)))


def _is_travelled_to(words: Sequence[Word], at: int, reading: _Reading) -> bool:
    """ "Vlak do mostu" is the town, for a bridge would take "na"; "jedu na most" is the bridge."""
    place = reading.place
    if reading.role is None or not _nearby(_TRAVEL, words, at):
        return False
    preposition = PREPOSITIONS[place.family][reading.role][0]
    as_a_word = preposition_family(place.name.lower())
    fits_the_word = as_a_word != "v" and PREPOSITIONS[as_a_word][reading.role][0] == preposition
    return preposition == _previous(words, at) and not fits_the_word


def _describes_next_word(words: Sequence[Word], start: int, end: int, place: Place) -> bool:
    """Česká is a street, but not in "v České republice"."""
    if (
        end - start > 1
        or not place.name.endswith(("á", "é", "ý", "ní"))
        or words[start].ends_clause
    ):
        return False
    noun = words[end].folded
    agreeing = {"a": "aeui", "e": "eyio", "u": "uiy"}.get(words[start].folded[-1], "aeiouy")
    is_verb = bool(_MOTION.fullmatch(noun)) or noun.endswith(
        ("te", "me", "uje", "uji", "neni", "jsou")
    )
    return (
        (place.kind in ("street", "place") or are_ordinary([words[start]], "cs"))
        and len(noun) > 3
        and noun[-1] in agreeing
        and not (is_verb or _CARRIER_NOUN.fullmatch(noun))
    )
