"""The dialogue over a recording, where the engines may take as long as they like."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from dragoman.audio.samples import Audio, Samples
from dragoman.config import Settings
from dragoman.dialogue.dialogue import Answered, Dialogue
from dragoman.dialogue.pipeline import Pipeline, Unit
from dragoman.dialogue.prompts import Prompts
from dragoman.dialogue.turn import Turn
from dragoman.vad.detector import make_detector
from dragoman.vad.utterances import frames_of


@dataclass
class _JobOnDemand:
    """Speculation gains nothing here, so the work is done when it is confirmed."""

    pipeline: Pipeline
    audio: Audio
    unit: Unit | None = None

    def result(self) -> Unit | None:
        return self.unit

    def confirm(self) -> None:
        self.unit = self.pipeline.interpret(self.audio)

    def cancel(self) -> None:
        pass


@dataclass
class _Sink:
    write: Callable[[Audio], None]

    def play(self, audio: Audio) -> None:
        self.write(audio)

    def stop(self) -> None:
        pass


def interpret_recording(
    stream: Iterable[Samples],
    settings: Settings,
    pipeline: Pipeline,
    prompts: Prompts,
    write_reply: Callable[[Audio], None],
) -> Iterator[Turn]:
    answers: list[Answered] = []
    dialogue = Dialogue(
        settings,
        make_detector(settings.turns.vad),
        lambda audio: _JobOnDemand(pipeline, audio),
        prompts,
        _Sink(write_reply),
        answers.append,
    )
    for frame in frames_of(stream, settings.turns.end_silence_ms):
        dialogue.hear(frame)
        yield from (answer.turn for answer in answers)
        answers.clear()
