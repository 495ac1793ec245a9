"""A folder of entries that the line writes at once, and that drain into the call log later.

An entry is a line of JSON, then the turn's audio, if it is kept, as 16 kHz 16-bit samples.
"""

import itertools
import logging
import threading
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy.exc import DBAPIError

from dragoman.audio.samples import Audio, from_pcm16, to_pcm16
from dragoman.config import Settings
from dragoman.errors import DragomanError
from dragoman.store.call_log import CallLog
from dragoman.store.callers import secret_in
from dragoman.store.database import DatabaseUnavailable, has_database
from dragoman.store.records import CallRecord, TurnRecord

log = logging.getLogger(__name__)

_RETRY_S = 5


class _Entry(BaseModel):
    call: CallRecord
    turn: TurnRecord | None


class Journal:
    """Takes over what the last run left, then drains in a thread of its own until it is closed."""

    def __init__(self, settings: Settings) -> None:
        # Why calls are not reaching the store, if they are not.
        self.write_fault: str | None = None
        self.drain_fault: str | None = None
        self.call_log: CallLog | None = None
        self._settings = settings
        self._started = datetime.now(UTC)
        self._folder = settings.data / "journal"
        self._folder.mkdir(exist_ok=True)
        self.node = secret_in(settings.data / "node.id")[:12].decode()
        last = max((int(path.stem) for path in self._folder.glob("[0-9]*.*")), default=0)
        self._numbers = itertools.count(last + 1)
        for unfinished in self._folder.glob("*.partial"):
            unfinished.unlink()
        self._drain()
        self._written = threading.Event()
        self._closing = False
        self._drainer = threading.Thread(target=self._keep_draining, daemon=True)
        self._drainer.start()

    def write(
        self, call: CallRecord, turn: TurnRecord | None = None, audio: Audio | None = None
    ) -> None:
        """Never raises: a full disk is no reason to stop interpreting."""
        header = _Entry(call=call, turn=turn).model_dump_json().encode()
        partial = self._folder / f"{next(self._numbers):012}.partial"
        try:
            partial.write_bytes(
                header + b"\n" + (to_pcm16(audio.resampled().samples) if audio else b"")
            )
            partial.replace(partial.with_suffix(".entry"))
            self.write_fault = None
        except OSError as error:
            self.write_fault = f"calls are not being logged: {error.strerror}"
            log.error("Can't write to the call log: %s", error)
            with suppress(OSError):
                partial.unlink()
        self._written.set()

    def close(self) -> None:
        self._closing = True
        self._written.set()
        self._drainer.join()
        self._drain()

    def _keep_draining(self) -> None:
        while not self._closing:
            self._written.wait(_RETRY_S)
            self._written.clear()
            try:
                self._drain()
            except DragomanError as error:
                self._note(error)

    def _drain(self) -> None:
        # SQLite would go on writing to a file that has been deleted.
        if self.call_log and not has_database(self._settings):
            self.call_log.engine.dispose()
            self.call_log = None
        try:
            call_log = self.call_log or CallLog(self._settings)
            for path in sorted(self._folder.glob("*.entry")):
                self._store(path, call_log)
            if not self.call_log:
                call_log.close_interrupted(self.node, self._started)
            call_log.engine.connect().close()
            self.call_log, self.drain_fault = call_log, None
        except (DatabaseUnavailable, DBAPIError, OSError) as error:
            self._note(getattr(error, "orig", error))

    def _note(self, cause: object) -> None:
        if not self.drain_fault:
            log.error("The call log waits in %s: %s", self._folder, cause)
        self.drain_fault = "the database or the recordings folder can't be written; calls wait"

    def _store(self, path: Path, call_log: CallLog) -> None:
        header, _, pcm = path.read_bytes().partition(b"\n")
        try:
            entry, audio = (
                _Entry.model_validate_json(header),
                Audio(from_pcm16(pcm)) if pcm else None,
            )
        except ValueError:
            log.error("Setting aside %s, which is damaged", path)
            path.replace(path.with_suffix(".damaged"))
            return
        call_log.save(entry.call, entry.turn, audio)
        path.unlink()
