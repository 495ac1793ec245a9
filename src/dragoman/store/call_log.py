"""Reads and writes calls, turns and their recordings."""

import io
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import soundfile
from sqlalchemy import func, or_, select

from dragoman.audio.samples import Audio
from dragoman.config import Settings
from dragoman.store.database import open_database
from dragoman.store.records import REFUSALS, CallRecord, TurnRecord
from dragoman.store.schema import calls, turns


class CallLog:
    def __init__(self, settings: Settings) -> None:
        self.shared = settings.shared
        self.engine = open_database(settings)

    def save(self, call: CallRecord, turn: TurnRecord | None, audio: Audio | None) -> None:
        """Saving the same thing twice changes nothing, so a journal can be replayed.

        A turn replaces an earlier one of its number.
        """
        with self.engine.begin() as database:
            update = calls.update().where(calls.c.id == call.id)
            if not database.execute(update.values(call.model_dump(exclude_none=True))).rowcount:
                database.execute(calls.insert().values(call.model_dump()))
            is_erased = database.scalar(select(calls.c.erased_at).filter_by(id=call.id))
            if turn:
                path = f"{_recordings_of(call)}-{turn.number:03}.flac"
                if audio and not is_erased:
                    self._write_recording(self.shared / path, audio)
                    turn = turn.model_copy(update={"audio_path": path})
                same = turns.update().filter_by(call_id=call.id, number=turn.number)
                if not database.execute(same.values(turn.model_dump())).rowcount:
                    database.execute(turns.insert().values(call_id=call.id, **turn.model_dump()))
            if is_erased:
                wordless = {"heard": None, "translation": None, "audio_path": None}
                database.execute(turns.update().filter_by(call_id=call.id).values(wordless))
        for recording in self.shared.glob(f"{_recordings_of(call)}-*") if is_erased else ():
            recording.unlink()

    def close_interrupted(self, node: str, before: datetime) -> None:
        """For calls that were open when this node died. When they ended is not known."""
        own = or_(calls.c.node == node, calls.c.node.is_(None))
        is_open = calls.c.end_reason.is_(None) & (calls.c.started_at < before)
        with self.engine.begin() as database:
            database.execute(calls.update().where(own, is_open).values(end_reason="interrupted"))

    def calls_from(self, caller_hash: str | None, since: datetime) -> set[str]:
        """The ids of those that were taken."""
        was_taken = func.coalesce(calls.c.end_reason, "").not_in(REFUSALS)
        ids = select(calls.c.id).filter_by(caller_hash=caller_hash)
        with self.engine.connect() as database:
            return set(database.scalars(ids.where(calls.c.started_at >= since, was_taken)))

    def latest(self, count: int) -> Iterator[tuple[CallRecord, list[TurnRecord]]]:
        """The oldest of them first."""
        with self.engine.connect() as database:
            newest = database.execute(
                select(calls).order_by(calls.c.started_at.desc()).limit(count)
            )
            for call in reversed(newest.mappings().all()):
                rows = database.execute(select(turns).filter_by(call_id=call.id).order_by("number"))
                yield CallRecord(**call), [TurnRecord(**row) for row in rows.mappings()]

    @staticmethod
    def _write_recording(path: Path, audio: Audio) -> None:
        """On the disk before any row names it."""
        encoded = io.BytesIO()
        soundfile.write(encoded, audio.samples, audio.rate_hz, format="FLAC")
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_bytes(encoded.getvalue())
        _flush(partial)
        partial.replace(path)
        for folder in path.parents[:2]:
            _flush(folder)


def _recordings_of(call: CallRecord) -> str:
    return f"recordings/{call.started_at:%Y-%m-%d}/{call.id}"


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
