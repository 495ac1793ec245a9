"""What a recogniser takes and gives."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from dragoman.audio.samples import Audio, Samples
from dragoman.languages import Language
from dragoman.models.cache import ModelChoice
from dragoman.vad.detector import VoiceDetector
from dragoman.vad.utterances import find_utterances

# Nobody waits on a file's turns, so a hesitant sentence can stay in one piece.
_FILE_PAUSE_S = 2.5


@dataclass(frozen=True)
class Word:
    """Times count from the start of the audio that was recognised."""

    text: str
    start_s: float
    end_s: float
    probability: float
    # How else it might have begun, and how likely that was.
    rivals: tuple[tuple[str, float], ...] = ()

    @property
    def certainty(self) -> float:
        """Its probability, whichever letter case it has."""
        text = self.text.lower()
        same = (p for start, p in self.rivals if start and start.lower() == text.rstrip(".,?!"))
        return self.probability + sum(same)


@dataclass(frozen=True)
class Hypothesis:
    text: str
    log_probability: float


@dataclass(frozen=True)
class NameSpan:
    """`text[start:end]` is a place in its Czech spelling. A `rival` sounded nearly as likely."""

    start: int
    end: int
    rival: str | None = None


@dataclass(frozen=True)
class Transcript:
    """Hypotheses are ranked, and there are none for no speech. The words are those of the first.

    `language_probability` is 0 where the language was given and not heard.
    """

    language: Language
    language_probability: float = 0.0
    hypotheses: tuple[Hypothesis, ...] = ()
    words: tuple[Word, ...] = ()
    confidence: float = 0.0
    confident: bool = False
    names: tuple[NameSpan, ...] = ()
    is_punctuated: bool = True
    # What another model made of the same audio.
    second_opinion: str | None = None

    @property
    def text(self) -> str:
        return self.hypotheses[0].text if self.hypotheses else ""

    def readings(self, unclear: NameSpan) -> Iterator[tuple[str, "Transcript"]]:
        """Each of a span's two places, with the transcript as it is if that one was meant."""
        heard = self.text[unclear.start : unclear.end]
        for place in filter(None, (heard, unclear.rival)):
            text, shift = (
                self.text[: unclear.start] + place + self.text[unclear.end :],
                len(place) - len(heard),
            )
            names = tuple(
                NameSpan(
                    n.start + shift * (n.start > unclear.start),
                    n.end + shift * (n.end >= unclear.end),
                )
                for n in self.names
            )
            yield (
                place,
                replace(self, hypotheses=(replace(self.hypotheses[0], text=text),), names=names),
            )


class Recogniser(Protocol):
    model: ModelChoice

    def recognise(
        self, audio: Audio, language: Language, checkpoint: Callable[[], None] = ...
    ) -> Transcript:
        """Takes up to 30 s. Calls `checkpoint` often, which may raise to abandon the work."""


def transcribe_stream(
    stream: Iterable[Samples], language: Language, recogniser: Recogniser, detector: VoiceDetector
) -> str:
    utterances = find_utterances(stream, detector, _FILE_PAUSE_S)
    texts = (recogniser.recognise(utterance.audio, language).text for utterance in utterances)
    return " ".join(filter(None, texts))
