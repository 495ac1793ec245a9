"""The language models that retraining has made, and which of them serve."""

import secrets
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import filelock
from sqlalchemy import Connection, select

from dragoman.errors import DragomanError
from dragoman.languages import Language
from dragoman.store.database import Record, Store
from dragoman.store.publishing import MODELS_FOLDER, publish_models
from dragoman.store.schema import calls, model_calls, models

RUNNING, READY, FAILED = "running", "ready", "failed"
# It has learned from a call that was erased since. It serves until it is replaced.
OUTDATED = "outdated"
DELETED = "deleted"

_ERASED = "It had learned from a call that has been erased."


class AlreadyRetraining(DragomanError):
    pass


def folder_of(store: Store, name: str) -> Path:
    return store.shared / MODELS_FOLDER / name


@contextmanager
def sole_run(store: Store, wait_s: float = 1) -> Iterator[None]:
    """The lock ends with its process, so whoever gets it knows that no run is alive."""
    try:
        lock = filelock.FileLock(folder_of(store, "retrain.lock")).acquire(wait_s)
    except filelock.Timeout:
        raise AlreadyRetraining("a retraining is running already") from None
    with lock:
        for dead in store.rows(select(models).filter_by(state=RUNNING)):
            fail(store, dead.name, "It was stopped before it finished.")
        yield


def is_running(store: Store) -> bool:
    with suppress(AlreadyRetraining), sole_run(store, wait_s=0):
        return False
    return True


def history(store: Store) -> Sequence[Record]:
    return store.rows(select(models).order_by(models.c.started_at.desc()))


def in_use(store: Store) -> dict[Language, Record]:
    promoted = select(models).where(models.c.promoted_at.is_not(None)).order_by("promoted_at")
    return {model.language: model for model in store.rows(promoted)}


def begin(store: Store, language: Language, author: str) -> str:
    now = datetime.now(UTC)
    name = f"{language}-{now:%Y%m%d-%H%M}-{secrets.token_hex(2)}"
    new = models.insert().values(name=name, language=language, author=author, started_at=now)
    with store.writing() as database:
        database.execute(new.values(state=RUNNING, progress=0, note="Starting"))
    folder_of(store, name).mkdir()
    return name


def report(store: Store, name: str, **changes: object) -> None:
    with store.writing() as database:
        database.execute(models.update().filter_by(name=name).values(changes))


def fail(store: Store, name: str, cause: str) -> None:
    shutil.rmtree(folder_of(store, name), ignore_errors=True)
    report(store, name, state=FAILED, note=cause)


def finish(store: Store, name: str, call_ids: Collection[str], figures: dict[str, object]) -> None:
    with store.writing() as database:
        database.execute(model_calls.insert(), [{"model": name, "call_id": c} for c in call_ids])
        erased = select(calls.c.id).join(model_calls).where(model_calls.c.model == name)
        if database.scalar(erased.where(calls.c.erased_at.is_not(None))):
            raise DragomanError("a call was erased meanwhile; retrain again")
        done = models.update().filter_by(name=name)
        database.execute(done.values(state=READY, progress=1, note="", figures=figures))


def promote(store: Store, name: str) -> None:
    with store.writing() as database:
        ready = models.update().filter_by(name=name, state=READY)
        is_whole = (folder_of(store, name) / "lm.arpa").is_file()
        if not (
            is_whole and database.execute(ready.values(promoted_at=datetime.now(UTC))).rowcount
        ):
            raise DragomanError(f"there is no finished model named {name}")
    publish_models(store)
    sweep(store)


def roll_back(store: Store, name: str) -> None:
    """The model that was promoted before it serves again, or else the configured one."""
    report(store, name, promoted_at=None)
    publish_models(store)
    sweep(store)


def discard(store: Store, name: str, cause: str = "") -> None:
    with store.writing() as database:
        made = models.update().filter_by(name=name).where(models.c.state.in_([READY, OUTDATED]))
        is_serving = any(model.name == name for model in in_use(store).values())
        gone = made.values(state=DELETED, note=cause, promoted_at=None, figures=None)
        if is_serving or not database.execute(gone).rowcount:
            raise DragomanError(f"{name} is in use, or is not a finished model")
        database.execute(model_calls.delete().filter_by(model=name))
    shutil.rmtree(folder_of(store, name), ignore_errors=True)


def mark_as_holding_erased(database: Connection, call_id: str) -> None:
    holding = models.c.name.in_(select(model_calls.c.model).filter_by(call_id=call_id))
    database.execute(models.update().where(holding).values(state=OUTDATED, note=_ERASED))


def sweep(store: Store) -> None:
    serving = [model.name for model in in_use(store).values()]
    outdated = select(models).filter_by(state=OUTDATED).where(models.c.name.not_in(serving))
    for model in store.rows(outdated):
        discard(store, model.name, _ERASED)
