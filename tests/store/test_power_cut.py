import os
from datetime import UTC, datetime

from sqlalchemy import event

from dragoman.audio.samples import silence
from dragoman.config import load_settings
from dragoman.store.call_log import CallLog
from dragoman.store.records import CallRecord, TurnRecord


def test_a_recording_and_its_folders_are_on_the_disk_before_its_row(tmp_path, monkeypatch):
    """A power cut keeps only what was synced, so this is the order that matters."""
    log, synced, at_commit = CallLog(load_settings(options={"data": tmp_path})), set(), []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    event.listen(log.engine, "commit", lambda _: at_commit.append(set(synced)))
    times = dict.fromkeys(("start_s", "end_s", "delay_ms"), 1)
    turn = TurnRecord(
        number=1, language="en", outcome="translated", stage_ms={}, models={}, **times
    )
    log.save(CallRecord(id="a" * 32, started_at=datetime.now(UTC)), turn, silence(1))
    [(_, [stored])] = log.latest(1)
    recording = tmp_path / stored.audio_path
    assert {path.stat().st_ino for path in (recording, *recording.parents[:2])} <= at_commit[0]
