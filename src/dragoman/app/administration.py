"""People, erasure by number, and the log of who heard what."""

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from dragoman.app.access import for_administrators
from dragoman.app.context import PAGE_SIZE, done, log_access, skipped, store
from dragoman.errors import DragomanError
from dragoman.store import people
from dragoman.store.callers import CallerKey
from dragoman.store.erasure import erase_caller

pages = Blueprint("administration", __name__)


@pages.get("/administration")
@for_administrators
def index() -> str:
    return render_template(
        "administration.html",
        people=people.everybody(store()),
        accesses=people.accesses(store(), skipped(), PAGE_SIZE),
        skip=skipped(),
    )


@pages.post("/administration/erase")
@for_administrators
def erase_number() -> Response:
    if not (caller_hash := CallerKey(store().shared).of_typed(request.form["number"])):
        raise DragomanError("give a number with its country code, or a SIP address")
    if not (count := erase_caller(store(), caller_hash)):
        raise DragomanError("no call from that number is stored; is its country code there?")
    log_access(f"erased the {count} call(s) of a number")
    return done(f"Erased {count} call(s).", url_for(".index"))
