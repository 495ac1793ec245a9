"""A folder of entries that the line writes at once, and that drain into the call log later.

An entry is a line of JSON, then the turn's audio, if it is kept, as 16 kHz 16-bit samples.
"""

import itertools
import logging
import threading
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy.exc import DBAPIError

from dragoman.audio.samples import Audio, from_pcm16, to_pcm16
from dragoman.store.call_log import CallLog
from dragoman.store.records import CallRecord, TurnRecord

log = logging.getLogger(__name__)

_RETRY_S = 5


class _Entry(BaseModel):
    call: CallRecord
    turn: TurnRecord | None


class Journal:
    """Takes over what the last run left, then drains in a thread of its own until it is closed."""

    def __init__(self, call_log: CallLog) -> None:
        self._call_log = call_log
        self._folder = call_log.data / "journal"
        self._folder.mkdir(exist_ok=True)
        last = max((int(path.stem) for path in self._folder.glob("[0-9]*.*")), default=0)
        self._numbers = itertools.count(last + 1)
        for unfinished in self._folder.glob("*.partial"):
            unfinished.unlink()
        if self._drain():
            call_log.close_interrupted()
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
        except OSError as error:
            log.error("Can't write to the call log: %s", error)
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
            self._drain()

    def _drain(self) -> bool:
        try:
            for path in sorted(self._folder.glob("*.entry")):
                self._store(path)
        except (DBAPIError, OSError) as error:
            log.error("The call log waits in %s: %s", self._folder, getattr(error, "orig", error))
            return False
        return True

    def _store(self, path: Path) -> None:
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
        self._call_log.save(entry.call, entry.turn, audio)
        path.unlink()
