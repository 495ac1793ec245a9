"""The console's process, as the service sees it."""

import asyncio
import logging
import shutil
import socket
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy.exc import SQLAlchemyError

from dragoman.app.process import run_console
from dragoman.app.status import LineStatus
from dragoman.config import Settings
from dragoman.processes import start_child, stop_child
from dragoman.service.browser_calls import taking_browser_calls
from dragoman.service.line import Line
from dragoman.store import people

log = logging.getLogger(__name__)


class Console:
    def __init__(self, settings: Settings, listener: socket.socket, status: LineStatus) -> None:
        self._settings = settings
        # A socket's path has about 100 bytes, which the data folder or TMPDIR may use up.
        self._line_socket = Path(tempfile.mkdtemp(prefix="dragoman-", dir="/tmp"), "line")
        self._arguments = (settings, listener, status, self._line_socket)
        self._process = start_child(run_console, *self._arguments)

    @asynccontextmanager
    async def joined_to(self, line: Line) -> AsyncIterator[str]:
        """Gives what to tell the operator about reaching it."""
        async with taking_browser_calls(line, self._line_socket):
            welcome = await asyncio.to_thread(_welcome, line)
            yield f"Console: {self._settings.web.origin}/\n{welcome}"

    def revive(self) -> None:
        if not self._process.is_alive():
            log.error("Restarting the console")
            self._process = start_child(run_console, *self._arguments)

    def close(self) -> None:
        stop_child(self._process)
        shutil.rmtree(self._line_socket.parent, ignore_errors=True)


def _welcome(line: Line) -> str:
    try:
        link = (store := line.journal.call_log) and people.first_link(store)
    except SQLAlchemyError:
        link = None
    if link:
        return f"Sign in as {people.FIRST_USER} and try the line (the link works once): {link}"
    return "For a link that signs you in: dragoman users link NAME"
