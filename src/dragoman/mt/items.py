"""The parts of a sentence that must come through intact, and are too many for a model to learn."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Item:
    start: int
    end: int
    # One of the model's slot kinds.
    kind: str
    # The item in the other language, given its role there ("nom" where it has none).
    render: Callable[[str], str]
    # The role of a Czech source span that begins with its preposition.
    role: str | None = None
    # The item in source words, where the model can be trusted to try those too.
    words: str | None = None
    prefers_words: bool = False
    # A number that was said in words comes back in words, fitted to the text before and after it.
    spell: Callable[[str, str], str] | None = None


def fixed(text: str) -> Callable[[str], str]:
    return lambda role: text


def without_overlaps(items: Iterable[Item]) -> list[Item]:
    """In the order of the text; of two that overlap, the one that was given first stays."""
    kept: list[Item] = []
    for item in items:
        if all(item.end <= other.start or other.end <= item.start for other in kept):
            kept.append(item)
    return sorted(kept, key=lambda item: item.start)
