"""The dialogue over a recording, where the engines may take as long as they like."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from dragoman.audio.samples import Audio, Samples
from dragoman.config import Settings
from dragoman.dialogue.dialogue import Answered, Dialogue
from dragoman.dialogue.pipeline import Pipeline
from dragoman.dialogue.prompts import load_prompts
from dragoman.dialogue.work import Request, Result
from dragoman.models.cache import ModelCache
from dragoman.vad.detector import make_detector
from dragoman.vad.utterances import frames_of


@dataclass
class _JobOnDemand:
    """Speculation gains nothing here, so the work is done when its result is asked for."""

    pipeline: Pipeline
    request: Request
    done: Result | None = None

    def result(self) -> Result | None:
        self.done = self.done or self.pipeline.serve(self.request)
        return self.done

    def confirm(self) -> None:
        pass

    def cancel(self) -> None:
        pass


class _NoLoudspeaker:
    def play(self, audio: Audio) -> None:
        pass

    def stop(self) -> None:
        pass


def interpret_recording(
    stream: Iterable[Samples], settings: Settings, pipeline: Pipeline
) -> Iterator[Answered]:
    """Those who speak in a recording can't hear the line, so `pipeline` should have no voices."""
    answers: dict[int, Answered] = {}
    dialogue = Dialogue(
        settings,
        make_detector(settings.turns.vad),
        partial(_JobOnDemand, pipeline),
        load_prompts(settings.calls, {}, ModelCache(settings.cache)),
        _NoLoudspeaker(),
        lambda answered: answers.update({answered.number: answered}),
    )
    for frame in frames_of(stream, 1 + 3 * settings.turns.end_silence_ms / 1000):
        dialogue.hear(frame)
        if answers and dialogue.is_final:
            yield from (answers[number] for number in answers if number <= dialogue.course.turns)
            answers.clear()
    yield from answers.values()
