"""The console's process. The line imports this module, so the rest is imported only here."""

import multiprocessing
import os
import shutil
import socket
import threading
from collections.abc import Callable
from pathlib import Path

from dragoman.app.status import LineStatus
from dragoman.config import Settings


def run_console(
    settings: Settings, listener: socket.socket, status: LineStatus, line_socket: Path
) -> None:
    end_with_parent(lambda: shutil.rmtree(line_socket.parent, ignore_errors=True))
    from dragoman.app.server import make_server

    server = make_server(settings, status, line_socket)
    # Not sooner, or /healthz would be slow to come on a busy machine.
    os.nice(10)
    # On the main thread uvicorn would take over the signals, and stop while calls finish.
    serving = threading.Thread(target=server.run, args=([listener],))
    serving.start()
    serving.join()


def end_with_parent(clean_up: Callable[[], None] = lambda: None) -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            clean_up()
            os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
