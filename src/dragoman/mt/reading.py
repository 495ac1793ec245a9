"""A source sentence made ready for any model: respelled, with its items found."""

from collections.abc import Sequence
from dataclasses import dataclass

from dragoman.languages import Language
from dragoman.mt.items import Item, without_overlaps
from dragoman.mt.lexicon import Lexicon
from dragoman.mt.name_items import find_listed_names, find_marked_places, find_other_names
from dragoman.mt.notation import in_plain_notation
from dragoman.mt.number_items import find_codes, find_number_items
from dragoman.mt.slots import Slotted
from dragoman.mt.words import WORD
from dragoman.names.places import Gazetteer


@dataclass(frozen=True)
class Sentence:
    text: str
    language: Language
    items: list[Item]

    def slotted(self, *, in_words: bool | None = None) -> Slotted:
        """With every number that can be `in_words` or not, or else each as it prefers."""
        return Slotted.of(
            self.text, self.items, lambda item: item.prefers_words if in_words is None else in_words
        )


@dataclass(frozen=True)
class Reader:
    gazetteer: Gazetteer
    lexicon: Lexicon

    def read(
        self, text: str, language: Language, *, respell: bool, places: Sequence[str] = ()
    ) -> Sentence:
        text = in_plain_notation(text, language)
        items = self._items(text, language, places)
        if respell and (respelled := self._respelled(text, language, items)) != text:
            text, items = respelled, self._items(respelled, language, places)
        return Sentence(text, language, items)

    def _items(self, text: str, language: Language, places: Sequence[str]) -> list[Item]:
        listed = list(find_listed_names(text, language, self.gazetteer))
        others = list(find_other_names(text, language, self.lexicon))
        # Horní Lhotka is not the listed Lhotka, nor is Jan Zlín a town.
        longer = [
            other
            for other in others
            for item in listed
            if item.kind == "place" and other.start < item.start < item.end == other.end
            if not self._is_common(text[other.start : item.start], language)
        ]
        return without_overlaps(
            [
                *find_marked_places(text, language, places, self.gazetteer),
                *find_codes(text),
                *longer,
                *listed,
                *find_number_items(text, language),
                *others,
            ]
        )

    def _is_common(self, text: str, language: Language) -> bool:
        return all(self.lexicon.count(word, language) > 20 for word in WORD.findall(text.lower()))

    def _respelled(self, text: str, language: Language, items: list[Item]) -> str:
        for word in reversed(list(WORD.finditer(text))):
            spelling = self.lexicon.respelled(word[0].lower(), language)
            is_item = any(item.start <= word.start() < item.end for item in items)
            if spelling != word[0].lower() and not is_item:
                text = text[: word.start()] + spelling + text[word.end() :]
        return text
