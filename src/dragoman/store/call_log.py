"""Reads and writes calls, turns and their recordings."""

import io
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import soundfile
from sqlalchemy import Connection, func, or_, select

from dragoman.audio.samples import Audio
from dragoman.store.database import Store
from dragoman.store.erasure import SPOKEN_COLUMNS, carry_out, recordings_of
from dragoman.store.lanes import lane_of
from dragoman.store.ledger import Ledger
from dragoman.store.records import REFUSALS, CallRecord, TurnRecord
from dragoman.store.schema import calls, turns
from dragoman.store.word_index import indexed_words


class CallLog(Store):
    def save(self, call: CallRecord, turn: TurnRecord | None, audio: Audio | None) -> None:
        """Saving the same thing twice changes nothing, so a journal can be replayed.

        A turn replaces an earlier one of its number.
        """
        ledger = Ledger(self.shared)
        if call.erased_at:
            ledger.note_words(call.id)
        with self.writing() as database:
            update = calls.update().where(calls.c.id == call.id)
            if not database.execute(update.values(call.model_dump(exclude_none=True))).rowcount:
                database.execute(calls.insert().values(call.model_dump()))
            if ledger.covers_caller(call):
                ledger.note_call(call.id)
            state = database.execute(select(calls).filter_by(id=call.id)).one()
            is_erased = state.erased_at or ledger.covers(call.id)
            if turn:
                if is_erased:
                    turn = turn.model_copy(update=dict.fromkeys(SPOKEN_COLUMNS))
                elif audio:
                    path = f"{recordings_of(call.id, call.started_at)}{turn.number:03}.flac"
                    self._write_recording(self.shared / path, audio)
                    turn = turn.model_copy(update={"audio_path": path})
                _save_turn(database, call, turn, may_wait=not state.excluded_by)
        if is_erased:
            carry_out(self, [call.id])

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


def _save_turn(database: Connection, call: CallRecord, turn: TurnRecord, may_wait: bool) -> None:
    fields = turn.model_dump() | {"day": call.started_at.astimezone(UTC).date()}
    unreviewed = {
        "words": indexed_words(turn),
        "lane": lane_of(call.id, turn) if may_wait else None,
    }
    same = turns.update().filter_by(call_id=call.id, number=turn.number)
    if not (
        database.execute(same.filter_by(version=0).values(fields | unreviewed)).rowcount
        or database.execute(same.values(fields)).rowcount
    ):
        database.execute(turns.insert().values(call_id=call.id, **fields, **unreviewed))


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
