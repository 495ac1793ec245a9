import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from dragoman.audio.files import read_audio
from dragoman.audio.samples import Audio
from dragoman.config import load_settings
from dragoman.errors import DragomanError
from dragoman.store.call_log import CallLog
from dragoman.store.callers import CallerKey
from dragoman.store.database import DATABASE_FILE, open_database
from dragoman.store.journal import Journal
from dragoman.store.records import CallRecord, TurnRecord
from dragoman.store.schema import metadata

CALL = CallRecord(id="a" * 32, started_at=datetime(2020, 1, 2, 23, 30, tzinfo=UTC))
TURN = TurnRecord(
    number=1,
    start_s=1,
    end_s=2,
    language="en",
    outcome="translated",
    delay_ms=500,
    stage_ms={"recognition": 100},
    models={"recognition": "a model"},
    heard="Robert'); DROP TABLE turns;\n--",
    translation="Příliš žluťoučký",
)
SPEECH = Audio((np.arange(-8000, 8000) / 32768).astype(np.float32))


def at(folder):
    return load_settings(options={"data": folder})


def test_the_migrations_build_the_schema(tmp_path):
    with open_database(at(tmp_path)).connect() as connection:
        options = {"include_name": lambda name, *_: not (name or "").startswith("turn_index")}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, metadata) == []


def test_a_later_releases_database_and_a_foreign_file_are_refused(tmp_path):
    with open_database(at(tmp_path)).begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(DragomanError, match="later Dragoman"):
        open_database(at(tmp_path))
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / DATABASE_FILE).write_text("not a database, " * 100)
    with pytest.raises(DragomanError, match="not a database"):
        open_database(at(tmp_path / "other"))


def test_a_journalled_turn_reads_back_whole(tmp_path):
    ended = CALL.model_copy(update={"ended_at": datetime.now(UTC), "end_reason": "hung_up"})
    with closing(Journal(at(tmp_path))) as journal:
        journal.write(CALL, TURN, SPEECH)
        journal.write(ended)
    [(call, [turn])] = CallLog(at(tmp_path)).latest(5)
    assert (call, turn.model_copy(update={"audio_path": None})) == (ended, TURN)
    assert np.allclose(read_audio(tmp_path / turn.audio_path).samples, SPEECH.samples, atol=1e-4)
    assert not list((tmp_path / "journal").iterdir())


def test_a_locked_database_loses_nothing_and_a_replay_adds_nothing(tmp_path, caplog):
    journal, folder = Journal(at(tmp_path)), tmp_path / "journal"
    with closing(sqlite3.connect(tmp_path / DATABASE_FILE)) as other:
        other.execute("BEGIN EXCLUSIVE")
        journal.write(CALL, TURN, SPEECH)
        journal.close()
    assert "locked" in caplog.text
    assert "Robert" not in caplog.text
    [entry] = folder.iterdir()
    shutil.copy(entry, folder / "000000000002.entry")
    (folder / "000000000000.entry").write_bytes(entry.read_bytes()[:40])
    Journal(at(tmp_path)).close()
    [(call, [turn])] = CallLog(at(tmp_path)).latest(5)
    assert (call.end_reason, turn.heard) == ("interrupted", TURN.heard)
    assert [path.suffix for path in folder.iterdir()] == [".damaged"]


def test_a_journal_that_cant_be_written_does_not_stop_the_call(tmp_path, caplog):
    with closing(Journal(at(tmp_path))) as journal:
        (tmp_path / "journal").rmdir()
        journal.write(CALL)
    assert "Can't write to the call log" in caplog.text


def test_one_number_has_one_hash_for_each_key(tmp_path):
    spellings = [
        "sip:+420777123456@a.example",
        "sip:00420777123456@b.example:5060;user=phone",
        "sip:%2B420777123456;npdi@a.example",
        "tel:+420-777-123-456;phone-context=a.example",
    ]
    [(digest, suffix)] = {CallerKey(tmp_path).disguise(uri) for uri in spellings}
    assert suffix == "456"
    assert CallerKey(tmp_path).disguise("sip:+420778123456@a.example")[0] != digest
    assert CallerKey(tmp_path).disguise("sip:anonymous@anonymous.invalid") == (None, None)
    (tmp_path / "caller.key").unlink()
    assert CallerKey(tmp_path).disguise(spellings[0])[0] != digest
