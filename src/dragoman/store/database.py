"""Opens the database, and brings it up to date."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, Self

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Executable,
    Row,
    create_engine,
    event,
    make_url,
    text,
)
from sqlalchemy.exc import ArgumentError, DBAPIError

from dragoman.config import Settings
from dragoman.errors import DragomanError

DATABASE_FILE = "dragoman.sqlite"

Record = Row[*tuple[Any, ...]]

_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")
_MIGRATION_LOCK = text("SELECT pg_advisory_xact_lock(hashtext('dragoman migration'))")


class DatabaseUnavailable(DragomanError):
    """It may be there again later."""


def has_database(settings: Settings) -> bool:
    return bool(settings.store.url) or (settings.data / DATABASE_FILE).exists()


class Store:
    """The database, and the folder that its paths count from."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.shared = settings.shared
        self.engine = open_database(settings)

    @classmethod
    def existing(cls, settings: Settings) -> Self:
        if not has_database(settings):
            raise DragomanError(f"there is no call log in {settings.data}")
        return cls(settings)

    def writing(self) -> AbstractContextManager[Connection]:
        return _writing(self.engine)

    def rows(self, query: Executable) -> Sequence[Record]:
        with self.engine.connect() as database:
            return database.execute(query).all()

    def row(self, query: Executable) -> Record | None:
        return next(iter(self.rows(query)), None)


def open_database(settings: Settings) -> Engine:
    engine = _engine(settings)
    path = engine.url if settings.store.url else engine.url.database
    try:
        with engine.connect() as connection:
            if revision_of(connection) == _scripts().get_current_head():
                return engine
        with _writing(engine) as connection:
            if settings.store.url:
                connection.execute(_MIGRATION_LOCK)
            _back_up_if_old(settings, engine, revision_of(connection))
            migrate(connection)
    except CommandError as error:
        raise DragomanError(f"{path} was written by a later Dragoman: {error}") from error
    except DBAPIError as error:
        raise DatabaseUnavailable(f"can't open {path}: {error.orig}") from error
    return engine


def revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def migrate(connection: Connection, revision: str = "head") -> None:
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def sqlite_engine(file: Path) -> Engine:
    # Errors get logged, and a statement's parameters are what callers said.
    engine = create_engine(URL.create("sqlite", database=str(file)), hide_parameters=True)
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", "dragoman.store:migrations")
    return config


@cache
def _scripts() -> ScriptDirectory:
    return ScriptDirectory.from_config(_config())


def _back_up_if_old(settings: Settings, engine: Engine, revision: str | None) -> None:
    from dragoman.store.snapshot import back_up_before_migration

    if revision and not _scripts().get_revision(revision).is_head:
        back_up_before_migration(engine, settings.shared, revision)


def _writing(engine: Engine) -> AbstractContextManager[Connection]:
    """SQLite waits for another writer only if it is told of the writing before it reads."""
    return engine.execution_options(begin="BEGIN IMMEDIATE").begin()


def _engine(settings: Settings) -> Engine:
    if not settings.store.url:
        return sqlite_engine(settings.data / DATABASE_FILE)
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
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql(connection.get_execution_options().get("begin", "BEGIN"))
