"""The engine worker's process: holds the models once, and serves the most urgent request first."""

import logging
import os
import threading
import time
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection

from dragoman.audio.samples import Audio
from dragoman.config import Settings
from dragoman.dialogue.pipeline import Pipeline, Unit, load_pipeline
from dragoman.dialogue.prompts import Prompts, load_prompts
from dragoman.errors import DragomanError
from dragoman.models.cache import ModelCache, ModelChoice
from dragoman.tts.loading import load_synthesiser

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Submit:
    job: int
    audio: Audio


@dataclass(frozen=True)
class Confirm:
    job: int


@dataclass(frozen=True)
class Cancel:
    job: int


@dataclass(frozen=True)
class Ready:
    models: tuple[ModelChoice, ...]
    prompts: Prompts


@dataclass(frozen=True)
class Done:
    job: int
    unit: Unit


class Abandoned(Exception):
    pass


class Backlog:
    """Confirmed turns go before speculation, and within each the oldest goes first."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._jobs: dict[int, tuple[Audio, float]] = {}
        self._confirmed: set[int] = set()

    def apply(self, request: Submit | Confirm | Cancel) -> None:
        with self._changed:
            match request:
                case Submit(job, audio):
                    self._jobs[job] = (audio, time.perf_counter())
                case Confirm(job) if job in self._jobs:
                    self._confirmed.add(job)
                case Cancel(job):
                    self._jobs.pop(job, None)
                    self._confirmed.discard(job)
            self._changed.notify()

    def most_urgent(self) -> tuple[int, Audio, float]:
        """The job, its audio and how many milliseconds it has waited. It stays until cancelled."""
        with self._changed:
            self._changed.wait_for(lambda: self._jobs)
            job = min(self._confirmed or self._jobs)
            audio, arrived = self._jobs[job]
            return job, audio, (time.perf_counter() - arrived) * 1000

    def check_wanted(self, job: int) -> None:
        if job not in self._jobs:
            raise Abandoned


def run_worker(settings: Settings, line: Connection) -> None:
    backlog = Backlog()
    threading.Thread(target=_take_requests, args=(line, backlog), daemon=True).start()
    try:
        pipeline, ready = prepare_engines(settings)
    except (DragomanError, OSError) as error:
        line.send(DragomanError(str(error)))
        return
    line.send(ready)
    while True:
        _serve_one(pipeline, backlog, line)


def prepare_engines(settings: Settings) -> tuple[Pipeline, Ready]:
    pipeline = load_pipeline(settings)
    english = load_synthesiser(settings, "en")
    prompts = load_prompts(english, ModelCache(settings.cache))
    # The first run of each engine is slow, and no caller should be the one to wait for it.
    pipeline.interpret(prompts["introduction"])
    pipeline.translator.translate(["Is the blue train to Brno late again?"], "en")
    if pipeline.synthesiser:
        pipeline.synthesiser.speak("Dobrý den.")
    return pipeline, Ready((*pipeline.models, english.model), prompts)


def _serve_one(pipeline: Pipeline, backlog: Backlog, line: Connection) -> None:
    job, audio, waited_ms = backlog.most_urgent()
    try:
        unit = pipeline.interpret(audio, lambda: backlog.check_wanted(job))
    except Abandoned:
        return
    except Exception as error:
        # Only the kind of error is logged: a library's message may quote what the caller said.
        log.error(
            "An engine failed: %s", error if isinstance(error, DragomanError) else type(error)
        )
        unit = Unit(failed=True)
    backlog.apply(Cancel(job))
    line.send(Done(job, replace(unit, stage_ms={"queue": waited_ms, **unit.stage_ms})))


def _take_requests(line: Connection, backlog: Backlog) -> None:
    try:
        while True:
            backlog.apply(line.recv())
    except (EOFError, OSError):
        # The line is gone, whether it stopped or was killed, and there is nothing here to save.
        os._exit(0)
