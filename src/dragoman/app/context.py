"""What every page needs: the store, the signed-in person, and small parts of a request."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess
from pathlib import Path

from flask import current_app, flash, g, redirect, request
from werkzeug import Response
from werkzeug.utils import secure_filename

from dragoman.app.status import LineStatus
from dragoman.config import Settings
from dragoman.errors import DragomanError
from dragoman.store import people
from dragoman.store.database import DATABASE_FILE, DatabaseUnavailable, Store, has_database

PAGE_SIZE = 50


class Context:
    def __init__(self, settings: Settings, status: LineStatus) -> None:
        self.settings = settings
        self.status = status
        self.retraining: BaseProcess | None = None
        self._opened: tuple[Store, int] | None = None
        self._lock = threading.Lock()

    def store(self) -> Store:
        """The line makes the database. SQLite would go on with a file that has been replaced."""
        if not has_database(self.settings):
            raise DatabaseUnavailable(f"there is no database in {self.settings.data}")
        file = 0 if self.settings.store.url else (self.settings.data / DATABASE_FILE).stat().st_ino
        with self._lock:
            if not self._opened or self._opened[1] != file:
                self._opened = Store(self.settings), file
            return self._opened[0]


def context() -> Context:
    found: Context = current_app.extensions["dragoman"]
    return found


def store() -> Store:
    return context().store()


def log_access(action: str, call_id: str | None = None) -> None:
    people.log_access(store(), g.user.name, action, call_id)


def skipped() -> int:
    return min(max(request.args.get("skip", 0, int), 0), 10**9)


def done(message: str, then: str) -> Response:
    flash(message)
    return redirect(then, 303)


@contextmanager
def uploaded() -> Iterator[Path]:
    """The form's file, on the disk. Errors name it as the operator knows it."""
    upload = request.files["file"]
    with tempfile.TemporaryDirectory() as folder:
        upload.save(path := Path(folder, secure_filename(upload.filename or "")[-100:] or "file"))
        try:
            yield path
        except DragomanError as error:
            raise DragomanError(str(error).replace(f"{folder}/", "")) from error
