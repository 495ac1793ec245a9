"""A speaker's turn, and what became of it."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from dragoman.asr.recogniser import Transcript
from dragoman.audio.samples import Audio, joined
from dragoman.dialogue.pipeline import Reading, Unit
from dragoman.languages import Language
from dragoman.vad.utterances import Utterance

_LONGEST_HESITATION_S = 1.5


class Outcome(StrEnum):
    """From worst to best. A turn takes its worst unit's, so it is spoken whole or not at all."""

    FAILED = "failed"
    NOT_ENGLISH = "not_english"
    NOT_HEARD = "not_heard"
    NOT_TRANSLATED = "not_translated"
    WHICH_PLACE = "which_place"
    TRANSLATED = "translated"


@dataclass(frozen=True)
class Turn:
    utterances: tuple[Utterance, ...]
    units: tuple[Unit, ...]

    @property
    def start_s(self) -> float:
        return self.utterances[0].start_s

    @property
    def end_s(self) -> float:
        return self.utterances[-1].end_s

    @property
    def audio(self) -> Audio:
        return joined(utterance.audio for utterance in self.utterances)

    @property
    def outcome(self) -> Outcome | None:
        """None for a noise or a hesitation, which needs no answer."""
        outcomes = set(map(_outcome, self.units))
        parts = zip(self.utterances, self.units, strict=True)
        lost_s = sum(part.end_s - part.start_s for part, unit in parts if _outcome(unit) is None)
        if outcomes != {None} and lost_s > _LONGEST_HESITATION_S:
            outcomes.add(Outcome.NOT_HEARD)
        return next((outcome for outcome in Outcome if outcome in outcomes), None)

    @property
    def is_understood(self) -> bool:
        return self.outcome in (Outcome.NOT_TRANSLATED, Outcome.WHICH_PLACE, Outcome.TRANSLATED)

    @property
    def readings(self) -> tuple[Reading, ...]:
        """Of the first place that is unclear."""
        return next((unit.readings for unit in self.units if unit.readings), ())

    def meaning(self, reading: Reading) -> "Turn":
        units = (reading.unit if reading in unit.readings else unit for unit in self.units)
        return Turn(self.utterances, tuple(units))

    @property
    def transcripts(self) -> list[Transcript]:
        return [unit.transcript for unit in self.units if unit.transcript and unit.transcript.text]

    @property
    def language(self) -> Language:
        return "cs" if any(heard.language == "cs" for heard in self.transcripts) else "en"

    @property
    def heard(self) -> str:
        return " ".join(transcript.text for transcript in self.transcripts)

    @property
    def translation(self) -> str | None:
        """What the line says; None where it asks again."""
        if self.outcome is not Outcome.TRANSLATED:
            return None
        return " ".join(
            u.translation.text for u in self.units if u.translation and u.translation.text
        )

    @property
    def stage_ms(self) -> dict[str, float]:
        total: Counter[str] = Counter()
        for unit in self.units:
            total.update(unit.stage_ms)
        return dict(total)


def _outcome(unit: Unit) -> Outcome | None:
    if unit.failed or unit.transcript is None:
        return Outcome.FAILED
    if not unit.transcript.text:
        return None
    if unit.transcript.language != "en":
        return Outcome.NOT_ENGLISH
    if unit.readings:
        is_worth_asking = any(_outcome(r.unit) is Outcome.TRANSLATED for r in unit.readings)
        return Outcome.WHICH_PLACE if is_worth_asking else Outcome.NOT_TRANSLATED
    if unit.translation is None:
        return Outcome.NOT_HEARD
    if not unit.translation.confident:
        return Outcome.NOT_TRANSLATED
    return Outcome.TRANSLATED if unit.translation.text else None
