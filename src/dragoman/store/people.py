"""Who may use the console: accounts, sign-ins, and the log of what each has heard and done."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cache

from sqlalchemy import Connection, func, select
from sqlalchemy.exc import IntegrityError
from werkzeug.security import check_password_hash, generate_password_hash

from dragoman.errors import DragomanError
from dragoman.store.database import Record, Store
from dragoman.store.schema import access_log, attempts, tokens, users

ADMINISTRATOR, REVIEWER = ROLES = ("administrator", "reviewer")
FIRST_USER = "admin"
SHORTEST_PASSWORD = 12
# A session that began with a link may set a password without knowing the old one.
LINK, SESSION, LINK_SESSION = "link", "session", "link session"

_LASTS = {
    LINK: timedelta(hours=24),
    SESSION: timedelta(hours=12),
    LINK_SESSION: timedelta(hours=12),
}
_ATTEMPT_WINDOW = timedelta(minutes=15)
_MOST_FOR_A_NAME, _MOST_FOR_AN_ADDRESS = 5, 30
_SAME_ACCESS = timedelta(minutes=1)


class TooManyAttempts(DragomanError):
    pass


def everybody(store: Store) -> Sequence[Record]:
    return store.rows(select(users.c.name, users.c.role, users.c.signed_in_at).order_by("name"))


def add(store: Store, name: str, role: str) -> str:
    """Returns the random password."""
    if not re.fullmatch(r"\w[\w.@-]{0,63}", name := name.lower()):
        raise DragomanError("a name has up to 64 letters, digits and . @ - _, and no spaces")
    password = secrets.token_urlsafe(15)
    new = users.insert().values(
        name=name, role=role, password_hash=generate_password_hash(password)
    )
    try:
        with store.writing() as database:
            database.execute(new)
    except IntegrityError:
        raise DragomanError(f"there is a {name} already") from None
    return password


def remove(store: Store, name: str) -> None:
    with store.writing() as database:
        name = _existing(database, name)
        if database.scalars(select(users.c.name).filter_by(role=ADMINISTRATOR)).all() == [name]:
            raise DragomanError(f"{name} is the only administrator; add another first")
        database.execute(users.delete().filter_by(name=name))


def set_password(store: Store, name: str, password: str | None = None) -> str:
    """A random one, unless it is given. It ends all the person's sessions."""
    password = secrets.token_urlsafe(15) if password is None else password
    if len(password) < SHORTEST_PASSWORD:
        raise DragomanError(f"a password needs at least {SHORTEST_PASSWORD} characters")
    password_hash = generate_password_hash(password)
    with store.writing() as database:
        name = _existing(database, name)
        database.execute(users.update().filter_by(name=name).values(password_hash=password_hash))
        database.execute(tokens.delete().filter_by(name=name))
        database.execute(attempts.delete().filter_by(name_digest=_digest(name)))
    return password


def new_link(store: Store, name: str) -> str:
    with store.writing() as database:
        name = _existing(database, name)
        database.execute(tokens.delete().filter_by(name=name, kind=LINK))
        return f"{store.settings.web.origin}/sign-in/{_issue(database, name, LINK)}"


def first_link(store: Store) -> str | None:
    """Makes the first administrator, and gives a link until somebody has signed in."""
    if not (known := everybody(store)):
        add(store, FIRST_USER, ADMINISTRATOR)
    elif [(user.name, user.signed_in_at) for user in known] != [(FIRST_USER, None)]:
        return None
    return new_link(store, FIRST_USER)


def sign_in(store: Store, name: str, password: str, address: str) -> str | None:
    """The token of a new session."""
    name, now = name.strip().lower().replace("\0", ""), datetime.now(UTC)
    # People type their password into the wrong field, so the name is not kept as it is.
    own, near = attempts.c.name_digest == _digest(name), attempts.c.address == address[:64]
    with store.writing() as database:
        database.execute(attempts.delete().where(attempts.c.at < now - _ATTEMPT_WINDOW))
        counts = select(func.count().filter(own), func.count().filter(near)).select_from(attempts)
        for_name, for_address = database.execute(counts).one()
        if for_name >= _MOST_FOR_A_NAME or for_address >= _MOST_FOR_AN_ADDRESS:
            raise TooManyAttempts("too many attempts; try again in 15 minutes")
        attempt = attempts.insert().values(name_digest=_digest(name), address=address[:64], at=now)
        database.execute(attempt)
        stored = database.scalar(select(users.c.password_hash).filter_by(name=name))
    if not check_password_hash(stored or _hash_of_nobody(), password):
        return None
    with store.writing() as database:
        database.execute(attempts.delete().where(own))
        return _begin_session(database, name, SESSION)


def sign_in_by_link(store: Store, token: str) -> str | None:
    link = tokens.delete().filter_by(digest=_digest(token), kind=LINK)
    with store.writing() as database:
        name = database.scalar(
            link.where(tokens.c.expires_at > datetime.now(UTC)).returning(tokens.c.name)
        )
        return _begin_session(database, name, LINK_SESSION) if name else None


def signed_in(store: Store, token: str) -> Record | None:
    return store.row(
        select(users.c.name, users.c.role, tokens.c.kind)
        .join_from(users, tokens)
        .where(tokens.c.digest == _digest(token), tokens.c.kind != LINK)
        .where(tokens.c.expires_at > datetime.now(UTC))
    )


def sign_out(store: Store, token: str) -> None:
    with store.writing() as database:
        database.execute(tokens.delete().filter_by(digest=_digest(token)))


def log_access(store: Store, who: str, action: str, call_id: str | None = None) -> None:
    """A browser fetches one recording in several requests, which count once."""
    entry, now = {"who": who, "action": action, "call_id": call_id}, datetime.now(UTC)
    recent = select(access_log).filter_by(**entry).where(access_log.c.at > now - _SAME_ACCESS)
    if not (call_id and store.row(recent)):
        with store.writing() as database:
            database.execute(access_log.insert().values(at=now, **entry))


def accesses(store: Store, skip: int, count: int, call_id: str | None = None) -> Sequence[Record]:
    latest = select(access_log).order_by(access_log.c.id.desc()).offset(skip).limit(count)
    return store.rows(latest.filter_by(call_id=call_id) if call_id else latest)


def _existing(database: Connection, name: str) -> str:
    if not database.scalar(select(users.c.name).filter_by(name=name.lower())):
        raise DragomanError(f"there is nobody named {name}")
    return name.lower()


def _begin_session(database: Connection, name: str, kind: str) -> str:
    now = datetime.now(UTC)
    database.execute(tokens.delete().where(tokens.c.expires_at < now))
    database.execute(users.update().filter_by(name=name).values(signed_in_at=now))
    database.execute(access_log.insert().values(at=now, who=name, action="signed in"))
    return _issue(database, name, kind)


def _issue(database: Connection, name: str, kind: str) -> str:
    token, expires_at = secrets.token_urlsafe(24), datetime.now(UTC) + _LASTS[kind]
    new = tokens.insert().values(digest=_digest(token), name=name, kind=kind, expires_at=expires_at)
    database.execute(new)
    return token


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def _hash_of_nobody() -> str:
    """An unknown name takes as long to refuse as a wrong password."""
    return generate_password_hash(secrets.token_hex())
