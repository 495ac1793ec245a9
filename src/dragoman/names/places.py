"""All the places that the line knows, and where a text names them."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self

from dragoman.languages import Language
from dragoman.names.base_forms import base_form
from dragoman.names.czech_mentions import CzechFinder
from dragoman.names.english_mentions import EnglishFinder
from dragoman.names.letters import split_words
from dragoman.names.lists import GEONAMES, read_places, read_travel_places
from dragoman.names.mention import Mention
from dragoman.names.place import Place

__all__ = ["Gazetteer", "Mention", "Place", "base_form"]


class Gazetteer:
    def __init__(self, places: Iterable[Place]) -> None:
        """Of two places with one name, the first is kept."""
        self._by_name: dict[str, Place] = {}
        for place in places:
            self._by_name.setdefault(place.name.lower(), place)
        self.places = tuple(self._by_name.values())

    @classmethod
    def load(cls, extra: Path | None = None) -> Self:
        """The shipped places, and those of `extra` once an import has made that file."""
        own = read_places(extra) if extra is not None and extra.exists() else []
        towns = {place.name: place for place in read_places(GEONAMES)}
        # An operator's entry replaces one of GeoNames, unless that would lower its fame.
        own = [p for p in own if p.name not in towns or p.fame >= towns[p.name].fame]
        return cls([*read_travel_places(), *own, *towns.values()])

    def get(self, name: str) -> Place | None:
        return self._by_name.get(name.lower())

    def find(self, text: str, language: Language) -> list[Mention]:
        finder = self._english if language == "en" else self._czech
        words = split_words(text)
        mentions: list[Mention] = []
        for at, word in enumerate(words):
            taken = mentions[-1].end if mentions else 0
            if word.start >= taken and (mention := finder.mention_at(words, at)):
                if mention.start < taken:
                    mention = Mention(word.start, mention.end, mention.place, None)
                mentions.append(mention)
        return mentions

    @cached_property
    def _english(self) -> EnglishFinder:
        return EnglishFinder(self.places)

    @cached_property
    def _czech(self) -> CzechFinder:
        return CzechFinder(self.places)
