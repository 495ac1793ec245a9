"""The console's process, as the service sees it."""

import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from dragoman.app.console import run_console
from dragoman.app.status import LineStatus
from dragoman.config import Settings
from dragoman.processes import start_child, stop_child
from dragoman.service.line import Line

log = logging.getLogger(__name__)


class Console:
    def __init__(self, settings: Settings, listener: socket.socket, status: LineStatus) -> None:
        self._settings = settings
        self._arguments = (listener, status)
        self._process = start_child(run_console, *self._arguments)

    @asynccontextmanager
    async def joined_to(self, line: Line) -> AsyncIterator[str]:
        """Gives what to tell the operator about reaching it."""
        yield f"Console: http://{self._settings.web.listen}/"

    def revive(self) -> None:
        if not self._process.is_alive():
            log.error("Restarting the console")
            self._process = start_child(run_console, *self._arguments)

    def close(self) -> None:
        stop_child(self._process)
