"""Taking words and recordings out of everything that holds them: on request, or in time."""

from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, func, or_, select

from dragoman.store import trained
from dragoman.store.database import Record, Store
from dragoman.store.ledger import Ledger
from dragoman.store.publishing import publish_phrases
from dragoman.store.records import CallRecord
from dragoman.store.schema import IN_CORPUS, LATEST_EDIT, calls, comparisons, edits, phrases, turns
from dragoman.store.word_index import purge_index

SPOKEN_COLUMNS = ("heard", "translation", "audio_path")

_AT_ONCE = 500
_WITH_WORDS = select(turns.c.id, turns.c.heard, turns.c.audio_path).where(
    or_(turns.c.words.is_not(None), turns.c.audio_path.is_not(None))
)


def recordings_of(call_id: str, started_at: datetime) -> str:
    """How their paths begin."""
    return f"recordings/{started_at:%Y-%m-%d}/{call_id}-"


def erase_call(store: Store, call_id: str) -> None:
    Ledger(store.shared).note_call(call_id)
    carry_out(store, [call_id])


def erase_caller(store: Store, caller_hash: str) -> int:
    """Returns how many calls there were."""
    Ledger(store.shared).note_caller(caller_hash)
    carry_out(store, ids := _note_calls_of(store, caller_hash))
    return len(ids)


def repeat_erasures(store: Store) -> None:
    """After a restore, or a crash between the ledger and the database."""
    ledger = Ledger(store.shared)
    for caller_hash in ledger.named("caller"):
        _note_calls_of(store, caller_hash)
    carry_out(store, list(ledger.named("words", "call")))


def carry_out(store: Store, call_ids: Sequence[str]) -> None:
    """What the ledger says of these calls. Their times and outcomes stay."""
    ledger, forgotten = Ledger(store.shared), 0
    for call_id in call_ids:
        with store.writing() as database:
            changes: dict[str, object] = {}
            if ledger.covers_number_of(call_id):
                changes = {"caller_hash": None, "caller_suffix": None}
            call = database.execute(select(calls).filter_by(id=call_id).with_for_update()).first()
            if not call:
                continue
            changes["erased_at"] = call.erased_at or datetime.now(UTC)
            database.execute(calls.update().filter_by(id=call_id).values(changes))
            spoken = database.execute(_WITH_WORDS.filter_by(call_id=call_id)).all()
            forgotten += _forget(store, database, spoken)
            trained.mark_as_holding_erased(database, call_id)
        # A crash may have left a recording that no row names.
        for recording in store.shared.glob(f"{recordings_of(call_id, call.started_at)}*"):
            recording.unlink(missing_ok=True)
    if call_ids:
        publish_phrases(store)
        trained.sweep(store)
    if forgotten:
        _wipe_traces(store)


def expire(store: Store, now: datetime) -> int:
    """Returns how many turns lost their words."""
    kept = store.settings.recording
    usual = now - timedelta(days=kept.keep_days)
    longer = min(usual, now - timedelta(days=kept.keep_corpus_days))
    since = func.coalesce(calls.c.kept_since, calls.c.started_at)
    is_in_corpus = edits.c.version.is_not(None) & IN_CORPUS
    old = (
        _WITH_WORDS.join(calls)
        .outerjoin(edits, LATEST_EDIT)
        .where(since < usual, or_(since < longer, ~is_in_corpus))
        .order_by(turns.c.id)
        .limit(_AT_ONCE)
    )
    count = done = 0
    while rows := store.rows(old.where(turns.c.id > done)):
        with store.writing() as database:
            count += _forget(store, database, rows)
        done = rows[-1].id
    if count:
        publish_phrases(store)
        _wipe_traces(store)
    return count


def _note_calls_of(store: Store, caller_hash: str) -> list[str]:
    ledger = Ledger(store.shared)
    theirs = store.rows(select(calls).filter_by(caller_hash=caller_hash))
    ids = [call.id for call in theirs if ledger.covers_caller(CallRecord(**call._asdict()))]
    for call_id in ids:
        ledger.note_call(call_id)
    return ids


def _forget(store: Store, database: Connection, spoken: Sequence[Record]) -> int:
    ids = [turn.id for turn in spoken]
    for turn in spoken:
        if turn.audio_path:
            (store.shared / turn.audio_path).unlink(missing_ok=True)
    wordless = dict.fromkeys([*SPOKEN_COLUMNS, "words", "lane"])
    database.execute(turns.update().where(turns.c.id.in_(ids)).values(wordless))
    corrected = select(edits.c.transcript).where(edits.c.turn_id.in_(ids))
    heard = [turn.heard for turn in spoken]
    quoted = or_(comparisons.c.source.in_(heard), comparisons.c.source.in_(corrected))
    database.execute(comparisons.delete().where(quoted))
    for table in (edits, phrases):
        database.execute(table.delete().where(table.c.turn_id.in_(ids)))
    return len(ids)


def _wipe_traces(store: Store) -> None:
    with store.writing() as database:
        purge_index(database)
    if store.engine.dialect.name == "sqlite":
        # The write-ahead log still has the old pages. A checkpoint can't run in a transaction.
        with closing(store.engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
