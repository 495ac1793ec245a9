"""Whether what a person says may be kept."""

import math
from collections.abc import Mapping
from typing import Literal

from dragoman.dialogue.turn import Turn
from dragoman.languages import LANGUAGES, Language

# Each person has the notice in their own language, so it matters which of them spoke.
_LEAST_LANGUAGE_PROBABILITY = 0.9


class Consent:
    def __init__(self, mode: Literal["on", "opt-in", "off"]) -> None:
        self.is_recording = mode == "on"
        self.may_opt_in = mode == "opt-in"

    def notice(self, language: Language) -> str:
        if self.may_opt_in and language == "en":
            return "may_we_record"
        return "recorded" if self.is_recording else "not_recorded"

    def decide(self, is_recording: bool) -> None:
        """For the rest of the call."""
        self.is_recording, self.may_opt_in = is_recording, False

    def covers(self, turn: Turn, said_at_s: Mapping[tuple[str | None, Language], float]) -> bool:
        told = {
            language
            for language in LANGUAGES
            if said_at_s.get(("recorded", language), math.inf) <= turn.start_s
        }
        speaker_was_told = all(
            (heard := result.transcript)
            and heard.language in told
            and heard.language_probability >= _LEAST_LANGUAGE_PROBABILITY
            for result in turn.results
        )
        return self.is_recording and (speaker_was_told or len(told) == len(LANGUAGES))
