"""The console's process. It shows nothing that callers said."""

import multiprocessing
import os
import socket
import threading

from flask import Flask, Response, render_template
from waitress.server import create_server

from dragoman.app.status import LineStatus


def create_app(status: LineStatus) -> Flask:
    app = Flask(__name__)

    @app.get("/healthz")
    def health() -> tuple[dict[str, object], int]:
        report = status.read()
        answer = {"taking_calls": report.taking_calls, "faults": report.faults}
        return answer, 200 if report.taking_calls else 503

    @app.get("/")
    def overview() -> str:
        return render_template("overview.html", status=status, report=status.read())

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
