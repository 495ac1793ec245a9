"""The engine worker's process: holds the models once, and serves the most urgent request first."""

import logging
import math
import os
import threading
import time
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.connection import Connection

from dragoman.config import Settings
from dragoman.dialogue.prompts import Prompts
from dragoman.dialogue.work import Request, Result
from dragoman.errors import DragomanError
from dragoman.models.cache import ModelChoice

log = logging.getLogger(__name__)

# With this many other turns waiting, the quick recogniser's word is taken more often.
_HURRIED_FROM = 1
_HURRY_LOGGED_EVERY_S = 60
_NICENESS = 2


@dataclass(frozen=True)
class Submit:
    job: int
    request: Request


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
    result: Result


class Abandoned(Exception):
    pass


class Backlog:
    """Confirmed turns go before speculation, and within each the oldest goes first."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._jobs: dict[int, tuple[Request, float]] = {}
        self._confirmed: set[int] = set()

    @property
    def is_long(self) -> bool:
        return len(self._confirmed) > _HURRIED_FROM

    def apply(self, message: Submit | Confirm | Cancel) -> None:
        with self._changed:
            match message:
                case Submit(job, request):
                    self._jobs[job] = (request, time.perf_counter())
                case Confirm(job) if job in self._jobs:
                    self._confirmed.add(job)
                case Cancel(job):
                    self._jobs.pop(job, None)
                    self._confirmed.discard(job)
            self._changed.notify()

    def most_urgent(self) -> tuple[int, Request, float]:
        """The job, its request and its wait in milliseconds. It stays until cancelled."""
        with self._changed:
            self._changed.wait_for(lambda: self._jobs)
            job = min(self._confirmed or self._jobs)
            request, arrived = self._jobs[job]
            return job, request, (time.perf_counter() - arrived) * 1000

    def check_wanted(self, job: int) -> None:
        if job not in self._jobs:
            raise Abandoned


def run_worker(settings: Settings, line: Connection) -> None:
    # Audio must leave on time, however busy the engines are.
    os.nice(_NICENESS)
    # Imported here, so that the line's process, which only passes results around, stays small.
    from dragoman.dialogue.engines import Engines

    backlog, sending = Backlog(), threading.Lock()

    def send(message: Ready | Done | DragomanError) -> None:
        with sending:
            line.send(message)

    threading.Thread(target=_take_requests, args=(line, backlog), daemon=True).start()
    try:
        engines = Engines(settings)
    except (DragomanError, OSError) as error:
        return send(DragomanError(str(error)))
    engines.follow_operators(lambda: send(Ready(engines.pipeline.models, engines.prompts)))
    hurry_logged = -math.inf
    while True:
        job, request, waited_ms = backlog.most_urgent()
        if (hurried := backlog.is_long) and time.monotonic() > hurry_logged + _HURRY_LOGGED_EVERY_S:
            hurry_logged = time.monotonic()
            log.warning(
                "Turns are queueing: stepping down to the quick recogniser where it will do"
            )
        try:
            result = engines.pipeline.serve(request, partial(backlog.check_wanted, job), hurried)
        except Abandoned:
            continue
        except Exception as error:
            # Only the kind of error is logged: a library's message may quote what the caller said.
            cause = error if isinstance(error, DragomanError) else type(error)
            log.error("An engine failed: %s", cause)
            result = Result(failed=True)
        backlog.apply(Cancel(job))
        send(Done(job, replace(result, stage_ms={"queue": waited_ms, **result.stage_ms})))


def _take_requests(line: Connection, backlog: Backlog) -> None:
    try:
        while True:
            backlog.apply(line.recv())
    except (EOFError, OSError):
        # The line is gone, whether it stopped or was killed, and there is nothing here to save.
        os._exit(0)
