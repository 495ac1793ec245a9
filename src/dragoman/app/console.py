"""The console's process. It shows nothing that callers said."""

import multiprocessing
import os
import socket
import threading
import time
from dataclasses import dataclass, field
from multiprocessing.sharedctypes import Synchronized

from flask import Flask, Response, render_template
from waitress.server import create_server

from dragoman.models.cache import ModelChoice
from dragoman.processes import SPAWN

_STALE_AFTER_S = 3


@dataclass(frozen=True)
class LineStatus:
    """Shared between processes. The line beats while it can take a call, so a hung one shows."""

    sip_uri: str
    models: tuple[ModelChoice, ...]
    _open_until: "Synchronized[float]" = field(default_factory=lambda: SPAWN.RawValue("d", 0))

    def beat(self, is_open: bool) -> None:
        self._open_until.value = time.time() + _STALE_AFTER_S if is_open else 0

    @property
    def is_open(self) -> bool:
        return time.time() < self._open_until.value


def create_app(status: LineStatus) -> Flask:
    app = Flask(__name__)

    @app.get("/healthz")
    def health() -> tuple[dict[str, bool], int]:
        is_open = status.is_open
        return {"taking_calls": is_open}, 200 if is_open else 503

    @app.get("/")
    def overview() -> str:
        return render_template("overview.html", status=status)

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = "default-src 'self'; frame-ancestors 'none'"
        return response

    return app


def run_console(listener: socket.socket, status: LineStatus) -> None:
    os.nice(10)
    server = create_server(create_app(status), sockets=[listener])
    threading.Thread(target=server.run, daemon=True).start()
    if line := multiprocessing.parent_process():
        line.join()
