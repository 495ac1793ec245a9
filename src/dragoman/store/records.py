"""What is logged of a call and of a turn. Each field is a column of the same name."""

from datetime import datetime

from pydantic import BaseModel

from dragoman.languages import Language

# The ends of calls that got only an announcement.
REFUSALS = ("blocked", "too_many_calls")
# The end of a call, and the outcome of its turns, that came from a table of recordings.
IMPORTED = "imported"


class CallRecord(BaseModel, frozen=True):
    id: str
    started_at: datetime
    caller_hash: str | None = None
    caller_suffix: str | None = None
    ended_at: datetime | None = None
    end_reason: str | None = None
    node: str | None = None
    erased_at: datetime | None = None


class TurnRecord(BaseModel, frozen=True):
    """`heard`, `translation` and `audio_path` are None where what was said may not be kept."""

    number: int
    start_s: float
    end_s: float
    language: Language
    outcome: str
    delay_ms: float
    stage_ms: dict[str, float]
    models: dict[str, str]
    recognition_confidence: float | None = None
    translation_confidence: float | None = None
    heard: str | None = None
    translation: str | None = None
    audio_path: str | None = None
