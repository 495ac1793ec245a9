"""Opens the database in the data folder, and brings it up to date."""

from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError

from dragoman.errors import DragomanError

DATABASE_FILE = "dragoman.sqlite"


def open_database(data: Path) -> Engine:
    path = data / DATABASE_FILE
    # Errors get logged, and a statement's parameters are what callers said.
    engine = create_engine(URL.create("sqlite", database=str(path)), hide_parameters=True)
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    config = Config()
    config.set_main_option("script_location", "dragoman.store:migrations")
    try:
        with engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except CommandError as error:
        raise DragomanError(f"{path} was written by a later Dragoman: {error}") from error
    except DBAPIError as error:
        raise DragomanError(f"can't open {path}: {error.orig}") from error
    return engine


def _configure(connection: Any, _: object) -> None:
    # Python's driver would commit before each change of schema, so a migration could stop halfway.
    connection.isolation_level = None
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN")
