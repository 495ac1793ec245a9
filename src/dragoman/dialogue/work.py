"""What a dialogue asks of the engines, and what comes back."""

from dataclasses import dataclass, field
from typing import Protocol

from dragoman.asr.recogniser import Transcript
from dragoman.audio.samples import Audio
from dragoman.languages import Language
from dragoman.models.cache import ModelChoice
from dragoman.mt.translation import Translation
from dragoman.segmenter.punctuation import Ending
from dragoman.segmenter.stream import Word


@dataclass(frozen=True)
class Carried:
    """The last words before a pause. Only those after it show whether a unit ended there."""

    language: Language
    words: tuple[Word, ...]
    places: tuple[str, ...]


@dataclass(frozen=True)
class Interpret:
    """`czech_expected` is the log odds that it is the local's turn."""

    audio: Audio
    czech_expected: float = 0.0
    english_only: bool = False
    feminine: bool = False
    carried: Carried | None = None


@dataclass(frozen=True)
class Translate:
    """A sentence that was typed."""

    text: str
    language: Language
    feminine: bool = False


@dataclass(frozen=True)
class Say:
    text: str
    language: Language
    slowly: bool = False


Request = Interpret | Translate | Say


@dataclass(frozen=True)
class Unit:
    """Words that are translated together. Only the first of a result comes with its speech."""

    words: tuple[Word, ...]
    translation: Translation
    speech: Audio | None = None


@dataclass(frozen=True)
class Result:
    """There are no units where the words were in doubt. For `Say` there is only `speech`."""

    transcript: Transcript | None = None
    units: tuple[Unit, ...] = ()
    places: tuple[str, ...] = ()
    ending: Ending = Ending.UNSURE
    took_carried: bool = False
    needs_read_back: bool = False
    is_unwanted_language: bool = False
    # Where two places sounded alike: the result with each of them.
    readings: tuple["Reading", ...] = ()
    speech: Audio | None = None
    failed: bool = False
    stage_ms: dict[str, float] = field(default_factory=dict)
    models: tuple[ModelChoice, ...] = ()


@dataclass(frozen=True, eq=False)
class Reading:
    place: str
    result: Result


class Job(Protocol):
    """The engines' work on one request. It is a speculation until it is confirmed."""

    def result(self) -> Result | None:
        """None while the work goes on."""

    def confirm(self) -> None: ...

    def cancel(self) -> None: ...
