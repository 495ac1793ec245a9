"""The console's Flask app."""

import logging
from datetime import datetime

from flask import Flask, Response, g, render_template, request, url_for
from flask_wtf import CSRFProtect
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import DBAPIError
from werkzeug.exceptions import HTTPException
from werkzeug.routing import IntegerConverter

from dragoman.app import access, administration, calls, overview, review, teaching
from dragoman.app.context import PAGE_SIZE, Context
from dragoman.app.status import LineStatus
from dragoman.config import Settings
from dragoman.errors import DragomanError
from dragoman.store.callers import secret_in
from dragoman.store.database import DatabaseUnavailable

log = logging.getLogger(__name__)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_LARGEST_UPLOAD = 20 << 20


class _RowId(IntegerConverter):
    regex = r"\d{1,9}"


def create_app(settings: Settings, status: LineStatus) -> Flask:
    app = Flask(__name__)
    app.config.update(
        SECRET_KEY=secret_in(settings.shared / "console.key"),
        SESSION_COOKIE_NAME="dragoman",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.web.origin.startswith("https:"),
        MAX_CONTENT_LENGTH=_LARGEST_UPLOAD,
        # A token lasts as long as its session, and a proxy may change the host's name.
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_SSL_STRICT=False,
    )
    app.extensions["dragoman"] = Context(settings, status)
    app.url_map.converters["id"] = _RowId
    for part in (access, overview, calls, review, teaching, administration):
        app.register_blueprint(part.pages)
    CSRFProtect(app)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(moment=_moment, clock=_clock, sentence=_sentence)
    app.jinja_env.globals.update(
        settings=settings, status=status, page_size=PAGE_SIZE, this_page=_this_page
    )
    app.after_request(_restrict)
    for kind in (HTTPException, DragomanError, DBAPIError):
        app.register_error_handler(kind, _explain)

    @app.get("/healthz")
    def health() -> tuple[dict[str, object], int]:
        report = status.read()
        answer = {"taking_calls": report.taking_calls, "faults": report.faults}
        return answer, 200 if report.taking_calls else 503

    return app


def _restrict(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response


def _explain(error: Exception) -> tuple[str, int]:
    title, cause, code = "That did not work", str(error), 400
    if isinstance(error, DBAPIError | DatabaseUnavailable):
        # PostgreSQL's further lines may quote a row.
        first_line = str(getattr(error, "orig", error)).partition("\n")[0]
        log.error("The console can't use the database: %s", first_line)
        title, code = "The database can't be used", 503
        cause = f"{first_line}. " if g.get("user") else "It is absent, locked or out of reach. "
        cause += "Calls go on, and are stored when it is back."
    elif isinstance(error, CSRFError):
        cause = "The form is out of date. Go back, reload the page and try again."
    elif isinstance(error, HTTPException):
        title, cause, code = error.name, error.description or "", error.code or 500
    return render_template("fault.html", title=title, cause=cause), code


def _this_page(**changes: object) -> str:
    query = {name: value for name, value in request.args.items() if value and name[0] != "_"}
    query.pop("endpoint", None)
    return url_for(request.endpoint or "", **{**query, **changes})  # type: ignore[arg-type]


def _moment(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M}" if time else ""


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def _sentence(text: str) -> str:
    """Errors are written for the command line, without a capital or a full stop."""
    is_file = "." in text.partition(" ")[0].rstrip(".")
    return (text if is_file else text[:1].upper() + text[1:]).rstrip(".") + "."
