"""Everything that a service has gathered, into one tar file and back."""

import shutil
import sqlite3
import tarfile
import tempfile
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

import filelock
from sqlalchemy import select

from dragoman.config import Settings, StoreSettings
from dragoman.errors import DragomanError
from dragoman.names.lists import OWN_LIST
from dragoman.store import ledger
from dragoman.store.database import DATABASE_FILE, Store, has_database
from dragoman.store.erasure import expire, repeat_erasures
from dragoman.store.publishing import MODELS_FOLDER, publish_models, publish_phrases
from dragoman.store.schema import calls, models, tokens, turns
from dragoman.store.snapshot import archive_with_database, copy_rows

_RECORDINGS = "SELECT audio_path FROM turns WHERE audio_path IS NOT NULL"
_MODELS = f"SELECT '{MODELS_FOLDER}/' || name FROM models WHERE figures IS NOT NULL"
_FILES = ("caller.key", OWN_LIST, ledger.FOLDER)


def back_up(store: Store, path: Path) -> None:
    """Calls may go on meanwhile: a recording is on the disk before any row names it."""
    if path.exists():
        raise DragomanError(f"{path} is there already; choose another name")
    with (
        archive_with_database(store.engine, path) as (archive, snapshot),
        closing(sqlite3.connect(snapshot)) as database,
    ):
        named = [name for (name,) in database.execute(f"{_RECORDINGS} UNION ALL {_MODELS}")]
        # What is erased meanwhile is missing, and the ledger, which comes last, says so.
        for name in [*named, *_FILES]:
            with suppress(FileNotFoundError):
                archive.add(store.shared / name, name)


def restore(settings: Settings, path: Path, replace: bool = False) -> None:
    for folder in (settings.data, settings.shared):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        lock = filelock.FileLock(settings.data / "serve.lock").acquire(blocking=False)
    except filelock.Timeout:
        raise DragomanError(f"stop the `dragoman serve` that uses {settings.data} first") from None
    with lock, tempfile.TemporaryDirectory(dir=settings.shared, prefix="partial-") as scratch:
        if not replace and has_database(settings) and Store(settings).row(select(calls).limit(1)):
            raise DragomanError("there are calls here already; --replace discards them")
        unpacked = Path(scratch)
        _unpack(path, unpacked)
        old = Store(settings.model_copy(update={"data": unpacked, "store": StoreSettings()}))
        _move_files(unpacked, settings.shared)
        store = _put_in_place(old, settings)
        with store.writing() as database:
            database.execute(tokens.delete())
        repeat_erasures(store)
        expire(store, datetime.now(UTC))
        publish_phrases(store)
        publish_models(store)
        _drop_unnamed_files(store)


def _unpack(path: Path, folder: Path) -> None:
    try:
        with tarfile.open(path) as archive:
            archive.extractall(folder, filter="data")
    except (tarfile.TarError, EOFError) as error:
        raise DragomanError(f"{path} is damaged, or is not from `dragoman backup`") from error
    if not (folder / DATABASE_FILE).is_file():
        raise DragomanError(f"{path} is not from `dragoman backup`: it holds no database")


def _move_files(unpacked: Path, shared: Path) -> None:
    for name in ("recordings", MODELS_FOLDER, *_FILES):
        for file in filter(Path.is_file, [unpacked / name, *(unpacked / name).rglob("*")]):
            target = shared / file.relative_to(unpacked)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)


def _put_in_place(old: Store, settings: Settings) -> Store:
    if settings.store.url:
        store = Store(settings)
        with old.engine.connect() as source, store.writing() as target:
            copy_rows(source, target)
        return store
    # The file that is there may be damaged, so it is not opened.
    old.engine.dispose()
    for stale in settings.data.glob(f"{DATABASE_FILE}-*"):
        stale.unlink()
    shutil.move(old.shared / DATABASE_FILE, settings.data / DATABASE_FILE)
    return Store(settings)


def _drop_unnamed_files(store: Store) -> None:
    """Those of calls after the backup, which nothing could erase or expire any more."""
    named = {path for (path,) in store.rows(select(turns.c.audio_path))}
    for recording in store.shared.glob("recordings/*/*"):
        if str(recording.relative_to(store.shared)) not in named:
            recording.unlink()
    known = {name for (name,) in store.rows(select(models.c.name))}
    for folder in filter(Path.is_dir, (store.shared / MODELS_FOLDER).glob("*")):
        if folder.name not in known:
            shutil.rmtree(folder)
