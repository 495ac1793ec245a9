"""Starts the three roles, watches them, and stops them in order."""

import asyncio
import logging
import os
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import filelock

from dragoman.app.console import LineStatus, run_console
from dragoman.config import Settings
from dragoman.dialogue.scheduler import Scheduler
from dragoman.errors import DragomanError
from dragoman.network import listen_tcp
from dragoman.processes import start_child, stop_child
from dragoman.service.line import Line
from dragoman.store.call_log import CallLog
from dragoman.store.callers import CallerKey
from dragoman.store.journal import Journal
from dragoman.telephony.server import SipServer, check_port, listening

log = logging.getLogger(__name__)

_WATCH_S = 0.1


class _Console:
    def __init__(self, listener: socket.socket, status: LineStatus) -> None:
        self.status = status
        self._listener = listener
        self._process = start_child(run_console, listener, status)

    def revive(self) -> None:
        if not self._process.is_alive():
            log.error("Restarting the console")
            self._process = start_child(run_console, self._listener, self.status)

    def close(self) -> None:
        stop_child(self._process)


def serve(settings: Settings, announce: Callable[[str], None]) -> None:
    # What this process and its children write is people's speech.
    os.umask(0o077)
    with ExitStack() as running:
        check_port(settings.sip.listen)
        listener = running.enter_context(listen_tcp(settings.web.listen, "the console"))
        running.enter_context(_sole_user_of(settings.data))
        scheduler = running.enter_context(closing(Scheduler(settings)))
        journal = running.enter_context(closing(Journal(CallLog(settings.data))))
        ready = scheduler.started.result()
        for model in ready.models:
            log.info("%s", model)
        status = LineStatus(f"sip:dragoman@{settings.sip.listen}", ready.models)
        console = running.enter_context(closing(_Console(listener, status)))
        line = Line(settings, scheduler, ready.prompts, journal, CallerKey(settings.data))
        asyncio.run(_take_calls(line, console, announce))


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


async def _take_calls(line: Line, console: _Console, announce: Callable[[str], None]) -> None:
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
    async with listening(settings.sip, server):
        console.status.beat(True)
        announce(f"Call {console.status.sip_uri}\nConsole: http://{settings.web.listen}/")
        while (server.accepting or server.calls) and time.monotonic() < deadline:
            has_room = len(server.calls) < settings.sip.max_calls
            console.status.beat(server.accepting and has_room and line.scheduler.is_ready)
            console.revive()
            await asyncio.sleep(_WATCH_S)
        console.status.beat(False)
