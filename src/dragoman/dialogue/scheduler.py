"""The line's side of the engine worker: sends it work without waiting, and restarts it."""

import itertools
import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection

from dragoman.config import Settings
from dragoman.dialogue.work import Request, Result
from dragoman.dialogue.worker import Cancel, Confirm, Done, Ready, Submit, run_worker
from dragoman.errors import DragomanError
from dragoman.models.cache import ModelChoice
from dragoman.processes import SPAWN, start_child, stop_child

log = logging.getLogger(__name__)

_RESTART_PAUSE_S = 1
# Just under the time after which a dialogue gives up on a job and cancels it.
_HUNG_AFTER_S = 25


class WorkerJob:
    def __init__(self, scheduler: "Scheduler", number: int) -> None:
        self._scheduler = scheduler
        self._number = number
        self.submitted = time.monotonic()
        self.done: Result | None = None

    def result(self) -> Result | None:
        return self.done

    def confirm(self) -> None:
        self._scheduler.send(Confirm(self._number))

    def cancel(self) -> None:
        self._scheduler.send(Cancel(self._number))


class Scheduler:
    """`started` gives the first worker's models and prompts, or the reason that it has none."""

    def __init__(self, settings: Settings) -> None:
        self.started: Future[Ready] = Future()
        self.is_ready = False
        self.models: tuple[ModelChoice, ...] = ()
        self._settings = settings
        self._numbers = itertools.count()
        self._jobs: dict[int, WorkerJob] = {}
        self._last_heard = 0.0
        self._lock = threading.Lock()
        self._closing = threading.Event()
        # A long utterance fills the pipe, so sending has a thread of its own.
        self._sender = ThreadPoolExecutor(1)
        self._start_worker()
        self._supervisor = threading.Thread(target=self._supervise, daemon=True)
        self._supervisor.start()

    @property
    def worker_pid(self) -> int | None:
        return self._worker.pid

    def submit(self, request: Request) -> WorkerJob:
        number = next(self._numbers)
        job = WorkerJob(self, number)
        with self._lock:
            self._jobs[number] = job
            self._sender.submit(self._pipe.send, Submit(number, request))
        return job

    def send(self, request: Confirm | Cancel) -> None:
        with self._lock:
            job = self._jobs.pop(request.job, None) if isinstance(request, Cancel) else None
            if (
                job
                and self.is_ready
                and time.monotonic() - max(job.submitted, self._last_heard) > _HUNG_AFTER_S
            ):
                self._worker.kill()
            self._sender.submit(self._pipe.send, request)

    def close(self) -> None:
        with self._lock:
            self._closing.set()
            self._worker.kill()
        self._supervisor.join()
        self._sender.shutdown()

    def _start_worker(self) -> None:
        self._pipe, far_end = SPAWN.Pipe()
        with far_end:
            self._worker = start_child(run_worker, self._settings, far_end)

    def _supervise(self) -> None:
        while True:
            fault = self._listen(self._pipe)
            self.is_ready = False
            stop_child(self._worker)
            if not self.started.done():
                self.started.set_exception(fault)
                return
            self._fail_jobs()
            if self._closing.wait(_RESTART_PAUSE_S):
                return
            log.error("Restarting the engines: %s", fault)
            with self._lock:
                if self._closing.is_set():
                    return
                self._sender.submit(self._pipe.close)
                self._fail_jobs()
                self._start_worker()

    def _listen(self, pipe: Connection) -> DragomanError:
        with suppress(EOFError, OSError):
            while True:
                message, self._last_heard = pipe.recv(), time.monotonic()
                match message:
                    case Done(number, result):
                        if job := self._jobs.pop(number, None):
                            job.done = result
                    case Ready() as ready:
                        self.is_ready, self.models = True, ready.models
                        if not self.started.done():
                            self.started.set_result(ready)
                    case DragomanError() as error:
                        return error
        return DragomanError("the engine worker ended unexpectedly")

    def _fail_jobs(self) -> None:
        with suppress(KeyError):
            while True:
                self._jobs.popitem()[1].done = Result(failed=True)
