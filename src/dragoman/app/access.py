"""Signing in and out. Whatever is not named here needs a sign-in."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import ParamSpec, TypeVar

from flask import Blueprint, Flask, abort, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import DBAPIError

from dragoman.app.context import context, done, store
from dragoman.errors import DragomanError
from dragoman.store import people
from dragoman.store.database import Record

pages = Blueprint("access", __name__)

_OPEN = ("health", "static", "access.sign_in", "access.sign_in_by_link")

P = ParamSpec("P")
R = TypeVar("R")


@pages.before_app_request
def require_sign_in() -> ResponseReturnValue | None:
    if request.endpoint in _OPEN:
        return None
    g.user = _signed_in()
    if not g.user:
        wanted = request.full_path.rstrip("?") if request.method == "GET" else None
        return redirect(url_for("access.sign_in", next=wanted))
    g.is_administrator = g.user.role == people.ADMINISTRATOR
    return None


def for_administrators(view: Callable[P, R]) -> Callable[P, R]:
    @wraps(view)
    def guarded(*arguments: P.args, **options: P.kwargs) -> R:
        if not g.is_administrator:
            abort(403, "Only an administrator may do that.")
        return view(*arguments, **options)

    return guarded


def caller_on_socket(app: Flask, headers: Mapping[str, str]) -> str | None:
    """A browser sends its cookie along for any site's script, but it names that site."""
    with app.test_request_context(headers={"Cookie": headers.get("cookie", "")}):
        host = headers.get("host")
        ours = (context().settings.web.origin, f"http://{host}", f"https://{host}")
        try:
            user = _signed_in() if headers.get("origin") in ours else None
        except (DragomanError, DBAPIError):
            return None
        return user.name if user else None


@pages.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("sign_in.html", has_people=bool(people.everybody(store())))
    try:
        token = _check(request.form["name"], request.form["password"])
        fault, code = "the name or the password is wrong", 401
    except people.TooManyAttempts as refusal:
        token, fault, code = None, str(refusal), 429
    if not token:
        return render_template("sign_in.html", fault=fault, has_people=True), code
    _begin(token)
    # Only a path of this site: a browser reads "//host" and "/\host" as another.
    wanted = request.args.get("next", "")
    is_ours = wanted[:1] == "/" and wanted[1:2].isalnum() and wanted.isprintable()
    return redirect(wanted if is_ours else "/", 303)


@pages.get("/sign-in/<token>")
def sign_in_by_link(token: str) -> ResponseReturnValue:
    if not (token := people.sign_in_by_link(store(), token) or ""):
        abort(403, "This link is used or too old. `dragoman users link NAME` prints a new one.")
    _begin(token)
    return done("You are signed in. Choose a password under your name.", url_for("overview.try_it"))


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    people.sign_out(store(), session["token"])
    session.clear()
    return redirect(url_for(".sign_in"), 303)


@pages.route("/account", methods=["GET", "POST"])
def account() -> ResponseReturnValue:
    needs_old = g.user.kind != people.LINK_SESSION
    if request.method != "POST":
        return render_template("account.html", needs_old=needs_old, least=people.SHORTEST_PASSWORD)
    if needs_old and not _check(g.user.name, request.form["old"]):
        raise DragomanError("the present password is wrong")
    password = people.set_password(store(), g.user.name, request.form["new"])
    _begin(_check(g.user.name, password) or "")
    return done("The password is changed, and your other sessions are ended.", url_for(".account"))


def _check(name: str, password: str) -> str | None:
    return people.sign_in(store(), name, password, request.remote_addr or "")


def _begin(token: str) -> None:
    session.clear()
    session["token"] = token


def _signed_in() -> Record | None:
    return people.signed_in(store(), session["token"]) if "token" in session else None
