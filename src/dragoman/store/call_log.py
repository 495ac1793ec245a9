"""Reads and writes calls, turns and their recordings."""

import io
import os
from collections.abc import Iterator
from pathlib import Path

import soundfile
from sqlalchemy import select

from dragoman.audio.samples import Audio
from dragoman.store.database import open_database
from dragoman.store.records import CallRecord, TurnRecord
from dragoman.store.schema import calls, turns


class CallLog:
    def __init__(self, data: Path) -> None:
        self.data = data
        self.engine = open_database(data)

    def save(self, call: CallRecord, turn: TurnRecord | None, audio: Audio | None) -> None:
        """Saving the same thing twice changes nothing, so a journal can be replayed."""
        if turn and audio:
            path = f"recordings/{call.started_at:%Y-%m-%d}/{call.id}-{turn.number:03}.flac"
            self._write_recording(self.data / path, audio)
            turn = turn.model_copy(update={"audio_path": path})
        with self.engine.begin() as database:
            update = calls.update().where(calls.c.id == call.id)
            if not database.execute(update.values(call.model_dump(exclude_none=True))).rowcount:
                database.execute(calls.insert().values(call.model_dump()))
            if turn:
                same = select(turns.c.id).filter_by(call_id=call.id, number=turn.number)
                if database.scalar(same) is None:
                    database.execute(turns.insert().values(call_id=call.id, **turn.model_dump()))

    def close_interrupted(self) -> None:
        """For calls that were open when the service died. When they ended is not known."""
        with self.engine.begin() as database:
            open_calls = calls.update().where(calls.c.end_reason.is_(None))
            database.execute(open_calls.values(end_reason="interrupted"))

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


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
