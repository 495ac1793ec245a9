"""Starts the three roles, watches them, and stops them in order."""

import asyncio
import gc
import logging
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import filelock

from dragoman.app.status import LineStatus, Report
from dragoman.config import Settings
from dragoman.dialogue.scheduler import Scheduler
from dragoman.errors import DragomanError
from dragoman.network import listen_tcp
from dragoman.processes import configure_logging
from dragoman.service.console import Console
from dragoman.service.line import Line
from dragoman.store.journal import Journal
from dragoman.telephony.server import SipServer, check_port, listening

log = logging.getLogger(__name__)

_WATCH_S = 0.1


def serve(settings: Settings, announce: Callable[[str], None]) -> None:
    # What this process and its children write is people's speech.
    os.umask(0o077)
    configure_logging(settings.monitoring.log_format == "json")
    with ExitStack() as running:
        check_port(settings.sip.listen)
        listener = running.enter_context(listen_tcp(settings.web.listen, "the console"))
        running.enter_context(_sole_user_of(settings.data))
        settings.shared.mkdir(parents=True, exist_ok=True)
        scheduler = running.enter_context(closing(Scheduler(settings)))
        journal = running.enter_context(closing(Journal(settings)))
        status = LineStatus(f"sip:dragoman@{settings.sip.listen}")
        console = running.enter_context(closing(Console(settings, listener, status)))
        ready = scheduler.started.result()
        for model in ready.models:
            log.info("%s", model)
        line = Line(settings, scheduler, ready.prompts, journal)
        if settings.monitoring.metrics:
            line.metrics.publish(settings.monitoring.metrics)
        # Keeps the collection after each call short.
        gc.freeze()
        asyncio.run(_take_calls(line, console, status, announce))


@contextmanager
def _sole_user_of(data: Path) -> Iterator[None]:
    try:
        data.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(data / "serve.lock").acquire(blocking=False)
    except filelock.Timeout:
        raise DragomanError(f"another `dragoman serve` is using {data}") from None
    except OSError as error:
        raise DragomanError(f"can't use the data folder {data}: {error.strerror}") from error
    with lock:
        yield


async def _take_calls(
    line: Line, console: Console, status: LineStatus, announce: Callable[[str], None]
) -> None:
    settings, server = line.settings, SipServer(line.converse)
    deadline = float("inf")

    def stop() -> None:
        nonlocal deadline
        if server.accepting and server.calls:
            log.info("Letting %d call(s) finish; a second signal ends them", len(server.calls))
        deadline = time.monotonic() + (settings.sip.shutdown_grace_s if server.accepting else 0)
        server.accepting = False

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop)
    async with listening(settings.sip, server), console.joined_to(line) as directions:
        status.beat(_report(line, server))
        announce(f"Call {status.sip_uri}\n{directions}")
        while (server.accepting or server.calls) and time.monotonic() < deadline:
            status.beat(_report(line, server))
            console.revive()
            await asyncio.sleep(_WATCH_S)
        status.beat(Report())


def _report(line: Line, server: SipServer) -> Report:
    has_room = server.accepting and len(server.calls) < line.settings.sip.max_calls
    engines = None if line.scheduler.is_ready else "the engines are restarting"
    journal = line.journal
    faults = tuple(filter(None, (engines, server.fault, journal.write_fault, journal.drain_fault)))
    report = Report(has_room and not engines, faults, line.scheduler.models)
    line.metrics.taking_calls.set(report.taking_calls)
    line.metrics.faults.set(len(faults))
    return report
