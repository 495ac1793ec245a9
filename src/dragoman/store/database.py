"""Opens the database, and brings it up to date."""

from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from dragoman.config import Settings
from dragoman.errors import DragomanError

DATABASE_FILE = "dragoman.sqlite"

_MIGRATION_LOCK = text("SELECT pg_advisory_xact_lock(hashtext('dragoman migration'))")


class DatabaseUnavailable(DragomanError):
    """It may be there again later."""


def has_database(settings: Settings) -> bool:
    return bool(settings.store.url) or (settings.data / DATABASE_FILE).exists()


def open_database(settings: Settings) -> Engine:
    engine = _engine(settings)
    path = engine.url if settings.store.url else engine.url.database
    config = Config()
    config.set_main_option("script_location", "dragoman.store:migrations")
    try:
        with engine.begin() as connection:
            if settings.store.url:
                connection.execute(_MIGRATION_LOCK)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except CommandError as error:
        raise DragomanError(f"{path} was written by a later Dragoman: {error}") from error
    except DBAPIError as error:
        raise DatabaseUnavailable(f"can't open {path}: {error.orig}") from error
    return engine


def _engine(settings: Settings) -> Engine:
    # Errors get logged, and a statement's parameters are what callers said.
    if not settings.store.url:
        file = URL.create("sqlite", database=str(settings.data / DATABASE_FILE))
        engine = create_engine(file, hide_parameters=True)
        event.listen(engine, "connect", _configure)
        event.listen(engine, "begin", _begin)
        return engine
    try:
        url = make_url(settings.store.url.get_secret_value())
    except (ArgumentError, ValueError):
        url = URL.create("none")
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise DragomanError("bad setting store.url: it is not postgresql://USER@HOST/DATABASE")
    return create_engine(
        url.set(drivername="postgresql+psycopg"),
        hide_parameters=True,
        pool_pre_ping=True,
        connect_args={"connect_timeout": 3},
    )


def _configure(connection: Any, _: object) -> None:
    # Python's driver would commit before each change of schema, so a migration could stop halfway.
    connection.isolation_level = None
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN")
