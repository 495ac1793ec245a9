"""Places in English text, told apart from the words and people that share their names."""

import re
from collections.abc import Iterator, Sequence

from dragoman.names.letters import Word
from dragoman.names.mention import Mention, capital_marks_a_name, names_a_person, written_as
from dragoman.names.phrase_index import PhraseIndex, spells
from dragoman.names.place import Place
from dragoman.names.word_lists import are_ordinary

_PREPOSITIONS = re.compile(r"to|from|in|at|for|via|near|towards?|through|past|visit(?:ing)?|of")
_AFTER_A_DESTINATION = re.compile(
    r"please|today|tomorrow|tonight|now|and|or|by|at|on|from|to|via|for|with|leaves?|departs?|costs?"
)
_TRAVEL = re.compile(
    r"tickets?|trains?|bus|buses|coach|connection|taxi|single|return|road|far|platform"
    r"|(?:go|get|driv|travel|liv|stay|chang)(?:e|t?ing)?"
)
_ARTICLES = ("the", "a", "an", "my", "your", "this", "that")
# English names that describe something in many a town. In lower case they mean the nearest one.
_DESCRIPTIONS = re.compile(
    r"(?:main|central)(?: railway| train)? station|(?:old|new) (?:town|city)(?: hall)?|terminal \d"
    r"|(?:botanical|flower|royal) garden|(?:military|army|brewery) \w+|\w+ (?:market|library)"
    r"|(?:railway|castle) \w+|(?:little|upper|lower) square|hot spring|(?:exhibition|congress) \w+"
    r"|highlands|metronome|new (?:world|stage)|mirror maze|small fortress|singing fountain"
)
_SPELLING_VARIANTS = (("St. ", "Saint "), ("'s", "s"), ("'s", ""), ("tre", "ter"))
# A word this long that no ordinary sentence has shown is a name, even of an obscure place.
_DISTINCTIVE_LETTERS = 8


class EnglishFinder:
    def __init__(self, places: Sequence[Place]) -> None:
        self._index = PhraseIndex(
            (spelling, (spelling, place)) for place in places for spelling in _spellings(place)
        )

    def mention_at(self, words: Sequence[Word], at: int) -> Mention | None:
        for length, named in self._index.starting_at(words, at):
            span = words[at : at + length]
            spelled = [(written_as(span, s), place) for s, place in named if spells(span, s)]
            if not spelled:
                continue
            _, place = max(spelled, key=lambda found: (found[0], found[1].fame))
            if _means_the_place(words, at, at + length, place):
                # In "the Brno train" the article belongs to the train.
                owns_article = place.kind != "town" or span[-1].ends_clause
                first = at - 1 if owns_article and _previous(words, at) == "the" else at
                return Mention(words[first].start, span[-1].end, place, None)
        return None


def _spellings(place: Place) -> Iterator[str]:
    yield place.name
    for name in place.english:
        variants = [name]
        for usual, other in _SPELLING_VARIANTS:
            variants += [variant.replace(usual, other) for variant in variants if usual in variant]
        yield from variants


def _previous(words: Sequence[Word], at: int) -> str:
    return words[at - 1].folded if at and not words[at - 1].ends_clause else ""


def _means_the_place(words: Sequence[Word], start: int, end: int, place: Place) -> bool:
    span = words[start:end]
    if names_a_person(words, start):
        return False
    previous = _previous(words, start)
    placed = bool(_PREPOSITIONS.fullmatch(previous))
    capitalised = capital_marks_a_name(words, start, end)
    phrase = " ".join(word.folded for word in span)
    if not are_ordinary(span, "en"):
        distinctive = len(phrase) >= _DISTINCTIVE_LETTERS or not span[0].text.isascii()
        return distinctive or placed or place.fame >= 2 or (capitalised and place.fame >= 1)
    if len(span) > 1:
        return capitalised or (bool(place.english) and not _DESCRIPTIONS.fullmatch(phrase))
    if capitalised and previous not in _ARTICLES:
        return placed or place.fame >= 2
    # "A ticket to most" is the town; "to most people" and "I go to police" are not.
    return (
        placed
        and place.kind == "town"
        and place.fame >= 1
        and (span[-1].ends_clause or bool(_AFTER_A_DESTINATION.fullmatch(words[end].folded)))
        and any(_TRAVEL.fullmatch(word.folded) for word in words[max(0, start - 6) : start])
    )
