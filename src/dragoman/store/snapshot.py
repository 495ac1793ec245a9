"""One moment of the database as a SQLite file, whichever kind of database it is."""

import logging
import os
import sqlite3
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import Connection, Engine, MetaData, func, select

from dragoman.store.database import DATABASE_FILE, migrate, revision_of, sqlite_engine
from dragoman.store.schema import metadata

log = logging.getLogger(__name__)

_FOLDER = "backups"
_KEPT = timedelta(days=30)


@contextmanager
def archive_with_database(engine: Engine, path: Path) -> Iterator[tuple[tarfile.TarFile, Path]]:
    """The archive, to add more to, and the snapshot in it. It gets its name only when whole."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix="partial-") as scratch:
        snapshot, partial = Path(scratch, DATABASE_FILE), Path(scratch, "backup.tar")
        _take(engine, snapshot)
        partial.touch(0o600)
        with partial.open("wb") as file:
            with tarfile.open(fileobj=file, mode="w", dereference=True) as archive:
                archive.add(snapshot, DATABASE_FILE)
                yield archive, snapshot
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


def back_up_before_migration(engine: Engine, shared: Path, revision: str) -> None:
    path = shared / _FOLDER / f"before-upgrade-from-{revision}.tar"
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive_with_database(engine, path):
        log.info("Upgrading the database; it is backed up in %s", path)


def drop_old_backups(shared: Path, now: datetime) -> None:
    """They hold words that may have been erased since."""
    for path in (shared / _FOLDER).glob("before-upgrade-*.tar"):
        if datetime.fromtimestamp(path.stat().st_mtime, UTC) < now - _KEPT:
            path.unlink(missing_ok=True)


def copy_rows(source: Connection, target: Connection) -> None:
    """In place of the target's. Both are at one revision, which may be an old one."""
    theirs, ours = MetaData(), MetaData()
    for tables, database in ((theirs, source), (ours, target)):
        tables.reflect(database, only=lambda name, _: name in metadata.tables)
    for table in reversed(ours.sorted_tables):
        target.execute(table.delete())
    for table in ours.sorted_tables:
        everything = select(theirs.tables[table.name]).execution_options(yield_per=2000)
        for rows in source.execute(everything).partitions():
            target.execute(table.insert(), [row._asdict() for row in rows])
        counter = table.autoincrement_column
        if counter is not None and target.dialect.name == "postgresql":
            sequence = func.pg_get_serial_sequence(table.name, counter.name)
            target.execute(select(func.setval(sequence, func.max(counter))))


def _take(engine: Engine, file: Path) -> None:
    if engine.dialect.name == "sqlite":
        with closing(engine.raw_connection()) as live, closing(sqlite3.connect(file)) as copy:
            live.backup(copy)
        return
    portable = sqlite_engine(file)
    with (
        engine.connect().execution_options(isolation_level="REPEATABLE READ") as source,
        portable.begin() as target,
    ):
        migrate(target, revision_of(source) or "head")
        copy_rows(source, target)
    portable.dispose()
