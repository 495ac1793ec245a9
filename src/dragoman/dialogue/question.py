"""Asking which of two places was meant."""

import re
from dataclasses import dataclass

from dragoman.audio.samples import Audio, joined
from dragoman.dialogue.prompts import Prompts
from dragoman.dialogue.turn import Turn

# A lone "two" is often written as one of its homophones.
_ANSWERS = (
    re.compile(r"(the )?(first|1st|former)( one)?|(number )?(1|one|won)"),
    re.compile(r"(the )?(second|2nd|latter|last)( one)?|(number )?(2|two|to|too)"),
)
_FILLERS = re.compile(r"\b(uh|um|yes|please|i meant?|it s)\b|\W")


@dataclass(frozen=True)
class PlaceQuestion:
    turn: Turn

    def spoken(self, prompts: Prompts) -> Audio:
        first, second = (reading.spoken_place for reading in self.turn.readings)
        parts = (prompts["did_you_mean"], first, prompts["or"], second, prompts["which_place"])
        return joined(part for part in parts if part)

    def settled_by(self, answer: str) -> Turn | None:
        """The turn as it was meant, if these words or this key answer the question."""
        words = " ".join(_FILLERS.sub(" ", answer.lower().replace("'", " ")).split())
        for pattern, reading in zip(_ANSWERS, self.turn.readings, strict=True):
            if pattern.fullmatch(words):
                return self.turn.meaning(reading)
        return None
