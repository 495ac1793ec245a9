"""A speaker's turn, and what became of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from dragoman.asr.recogniser import Transcript
from dragoman.audio.samples import Audio
from dragoman.dialogue.cues import has_cue
from dragoman.dialogue.work import Reading, Result, Unit
from dragoman.languages import Language
from dragoman.vad.utterances import Utterance, as_one

_LONGEST_HESITATION_S = 1.5


class Outcome(StrEnum):
    """From worst to best. A turn takes its worst part's, so it is spoken whole or not at all."""

    FAILED = "failed"
    NOT_ENGLISH = "not_english"
    NOT_HEARD = "not_heard"
    DENIED = "denied"
    NOT_TRANSLATED = "not_translated"
    WHICH_PLACE = "which_place"
    READ_BACK = "read_back"
    TRANSLATED = "translated"

    @property
    def is_question(self) -> bool:
        return self in (Outcome.WHICH_PLACE, Outcome.READ_BACK)


class Part(NamedTuple):
    utterance: Utterance
    result: Result


@dataclass(frozen=True)
class Turn:
    parts: tuple[Part, ...]
    # The speaker's answer to a read-back.
    is_confirmed: bool | None = None

    @property
    def start_s(self) -> float:
        return self.parts[0].utterance.start_s

    @property
    def end_s(self) -> float:
        return self.parts[-1].utterance.end_s

    @cached_property
    def utterance(self) -> Utterance:
        return as_one([part.utterance for part in self.parts])

    @property
    def audio(self) -> Audio:
        return self.utterance.audio

    @property
    def results(self) -> list[Result]:
        return [part.result for part in self.parts]

    @property
    def transcripts(self) -> list[Transcript]:
        return [heard for result in self.results if (heard := _words_of(result))]

    @property
    def language(self) -> Language:
        return next((heard.language for heard in self.transcripts), "en")

    @property
    def heard(self) -> str:
        return " ".join(transcript.text for transcript in self.transcripts)

    @property
    def tells_of_danger(self) -> bool:
        return has_cue("danger", self.heard, self.language)

    @cached_property
    def units(self) -> list[Unit]:
        units: list[Unit] = []
        for result in self.results:
            result = result.readings[0].result if result.readings else result
            units[len(units) - result.took_carried :] = result.units
        return units

    @cached_property
    def outcome(self) -> Outcome | None:
        """None for a noise or a hesitation, which needs no answer."""
        outcomes = {_outcome(result) for result in self.results}
        wordless = (part.utterance for part in self.parts if _outcome(part.result) is None)
        lost_s = sum(utterance.end_s - utterance.start_s for utterance in wordless)
        if outcomes != {None} and lost_s > _LONGEST_HESITATION_S:
            outcomes.add(Outcome.NOT_HEARD)
        if not all(unit.translation.confident for unit in self.units):
            outcomes.add(Outcome.NOT_TRANSLATED)
        elif not any(unit.translation.text for unit in self.units):
            outcomes -= {Outcome.READ_BACK, Outcome.TRANSLATED}
        if self.is_confirmed or self.tells_of_danger:
            outcomes = {Outcome.TRANSLATED if o is Outcome.READ_BACK else o for o in outcomes}
        if self.is_confirmed is False:
            outcomes.add(Outcome.DENIED)
        return next((outcome for outcome in Outcome if outcome in outcomes), None)

    @property
    def is_understood(self) -> bool:
        return bool(self.transcripts) and all(heard.confident for heard in self.transcripts)

    @property
    def readings(self) -> tuple[Reading, ...]:
        """Of the first place that is unclear."""
        return next((result.readings for result in self.results if result.readings), ())

    def meaning(self, reading: Reading) -> "Turn":
        parts = (
            part._replace(result=replace(reading.result, stage_ms=part.result.stage_ms))
            if reading in part.result.readings
            else part
            for part in self.parts
        )
        return replace(self, parts=tuple(parts))

    @property
    def doubtful_words(self) -> str:
        doubtful = (result.transcript for result in self.results if result.needs_read_back)
        return " ".join(heard.text for heard in doubtful if heard)

    @property
    def best_translation(self) -> str:
        """Spoken or not."""
        text = "\n".join(unit.translation.text for unit in self.units if unit.translation.text)
        return re.sub(r",\n\w", lambda start: start[0].lower(), text).replace("\n", " ")

    @property
    def translation(self) -> str | None:
        """What the line says; None where it asks again."""
        return self.best_translation if self.outcome is Outcome.TRANSLATED else None

    @property
    def stage_ms(self) -> dict[str, float]:
        """Of the last part: the others were worked on while the speaker talked."""
        return self.results[-1].stage_ms


def turns_of(parts: Sequence[Part]) -> list[Turn]:
    """One for each speaker: an answer may come before the line has had its say."""
    turns: list[Turn] = []
    for part in parts:
        heard = _words_of(part.result)
        if not turns or (heard and turns[-1].heard and heard.language != turns[-1].language):
            turns.append(Turn((part,)))
        else:
            turns[-1] = Turn((*turns[-1].parts, part))
    return turns


def _words_of(result: Result) -> Transcript | None:
    return result.transcript if result.transcript and result.transcript.text else None


def _outcome(result: Result) -> Outcome | None:
    if result.failed:
        return Outcome.FAILED
    if not _words_of(result):
        return None
    if result.is_unwanted_language:
        return Outcome.NOT_ENGLISH
    if result.readings:
        return Outcome.WHICH_PLACE
    if not result.units:
        return Outcome.NOT_HEARD
    return Outcome.READ_BACK if result.needs_read_back else Outcome.TRANSLATED
