"""What a translation engine does: one sentence a row, several guesses each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from dragoman.languages import Language

# How a multilingual OPUS-MT or MADLAD model is told which language to write.
TARGET_TAGS: dict[Language, tuple[str, ...]] = {
    "cs": (">>ces<<", ">>cs<<", "<2cs>"),
    "en": (">>eng<<", ">>en<<", "<2en>"),
}


@dataclass(frozen=True)
class Hypothesis:
    text: str
    log_probability: float
    pieces: int


class Engine(Protocol):
    def translate(
        self, texts: Sequence[str], source: Language, beam: int
    ) -> list[list[Hypothesis]]:
        """Up to `beam` hypotheses for each text, the likeliest first."""


def longest_output(source_pieces: int) -> int:
    """Stops a model that has begun to repeat itself."""
    return min(2 * source_pieces + 12, 250)
