"""Everything that the graph can hear, with its spelling in the acoustic model's letters."""

import math
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from dragoman.asr.domain import MEDICINE, PERSON, PLACE
from dragoman.asr.terms import Term
from dragoman.names.english_reading import spoken_words
from dragoman.names.letters import fold
from dragoman.names.medicines import all_medicines
from dragoman.names.place import Place
from dragoman.names.pronunciations import respellings

# Two letters that the acoustic model lacks. The search gives them scores of its own: one stands
# for a place that was found by its sound, the other for whatever letters a person's name has.
SOME_PLACE, SOME_PERSON = "@", "*"

# How much likelier a place is to be named, by its fame.
_FAME_WEIGHTS = (1, 10, 50, 250)
_RESPELLING_COST = 1.0
_SPELLABLE = re.compile("[a-z']*[a-z][a-z']*")


class Entry(NamedTuple):
    """A word of the language model, or a member of one of its classes, such as `<place>`."""

    text: str
    spelling: str
    word_class: str = ""
    # Less the natural logarithm of its share of the class.
    cost: float = 0.0


def lexicon(words: Iterable[str], places: Sequence[Place]) -> list[Entry]:
    plain = [Entry(word, fold(word)) for word in words if _SPELLABLE.fullmatch(fold(word))]
    unspelled = [Entry("", SOME_PLACE, PLACE), Entry("", SOME_PERSON, PERSON)]
    return [*plain, *_places(places), *medicine_entries(), *unspelled]


def respelled(terms: Iterable[Term], plain: Container[str]) -> Iterator[Entry]:
    """Further entries for words of the model, as the acoustic model has been seen to spell them."""
    for term in terms:
        if (word := term.text.lower()) in plain:
            yield from (Entry(word, spelling, "", _RESPELLING_COST) for spelling in term.spellings)


def _places(places: Sequence[Place]) -> Iterator[Entry]:
    total = sum(_FAME_WEIGHTS[place.fame] for place in places)
    for place in places:
        cost = math.log(total / _FAME_WEIGHTS[place.fame])
        yield from (Entry(place.name, spelling, PLACE, cost) for spelling in respellings(place))


def medicine_entries() -> Iterator[Entry]:
    """All cost the same, so that only the sound chooses between two of them."""
    cost = math.log(len(all_medicines()))
    for medicine in all_medicines():
        for name in (medicine.english, *medicine.variants):
            yield Entry(medicine.english, " ".join(spoken_words(name)), MEDICINE, cost)
